import type { Resource } from '@yurt/kube';
import type { z } from 'zod';
import { NodeBuckets, NodePools } from '../node-pools.ts';
import { YurtAppSets, YurtStaticSets } from '../pool-workloads.ts';
import { nodeBucketV1alpha1 } from './node-bucket.ts';
import { nodePoolV1alpha1, nodePoolV1beta1, nodePoolV1beta2 } from './node-pool.ts';
import { yurtAppSetV1alpha1, yurtAppSetV1beta1 } from './yurt-app-set.ts';
import { yurtStaticSetV1alpha1 } from './yurt-static-set.ts';

export interface Column {
  readonly name: string;
  readonly type: 'string' | 'integer' | 'date';
  readonly jsonPath: string;
}

export interface Version {
  readonly name: string;
  /** Without `apiVersion`, `kind` and `metadata`. */
  readonly schema: z.ZodObject;
  readonly columns: readonly Column[];
  readonly deprecationWarning?: string;
}

/** All that a CustomResourceDefinition is generated from. One with several versions is converted by our webhook. */
export interface CustomKind {
  /** The version that is stored. */
  readonly resource: Resource;
  readonly shortNames: readonly string[];
  readonly categories?: readonly string[];
  readonly versions: readonly Version[];
}

const column = (name: string, jsonPath: string, type: Column['type'] = 'integer'): Column => ({ name, type, jsonPath });
const age = (name: string): Column => column(name, '.metadata.creationTimestamp', 'date');

const POOL_COLUMNS = [
  column('Type', '.spec.type', 'string'),
  column('ReadyNodes', '.status.readyNodeNum'),
  column('NotReadyNodes', '.status.unreadyNodeNum'),
];

export const CUSTOM_KINDS: readonly CustomKind[] = [
  {
    resource: NodePools,
    shortNames: ['np'],
    categories: ['yurt'],
    versions: [
      {
        name: 'v1alpha1',
        schema: nodePoolV1alpha1,
        columns: [...POOL_COLUMNS, age('Age')],
        deprecationWarning: 'NodePool v1alpha1 is deprecated: use apps.openyurt.io/v1beta1, or better v1beta2',
      },
      { name: 'v1beta1', schema: nodePoolV1beta1, columns: [...POOL_COLUMNS, age('Age')] },
      {
        name: 'v1beta2',
        schema: nodePoolV1beta2,
        columns: [
          ...POOL_COLUMNS,
          column('LeaderNodes', '.status.leaderNum'),
          column('LeaderElectionAge', '.status.leaderLastElectedTime', 'date'),
          age('Age'),
        ],
      },
    ],
  },
  {
    resource: NodeBuckets,
    shortNames: ['nb'],
    categories: ['yurt'],
    versions: [
      { name: 'v1alpha1', schema: nodeBucketV1alpha1, columns: [column('NUM-NODES', '.numNodes'), age('AGE')] },
    ],
  },
  {
    resource: YurtAppSets,
    shortNames: ['yas'],
    categories: ['yurt'],
    versions: [
      {
        name: 'v1alpha1',
        schema: yurtAppSetV1alpha1,
        columns: [
          column('READY', '.status.readyReplicas'),
          column('WorkloadTemplate', '.status.templateType', 'string'),
          age('AGE'),
          column('OverriderRef', '.status.overriderRef', 'string'),
        ],
        deprecationWarning: 'YurtAppSet v1alpha1 is deprecated: use apps.openyurt.io/v1beta1',
      },
      {
        name: 'v1beta1',
        schema: yurtAppSetV1beta1,
        columns: [
          column('TOTAL', '.status.totalWorkloads'),
          column('READY', '.status.readyWorkloads'),
          column('UPDATED', '.status.updatedWorkloads'),
          age('AGE'),
        ],
      },
    ],
  },
  {
    resource: YurtStaticSets,
    shortNames: ['yss'],
    versions: [
      {
        name: 'v1alpha1',
        schema: yurtStaticSetV1alpha1,
        columns: [
          age('AGE'),
          column('Total', '.status.totalNumber'),
          column('Ready', '.status.readyNumber'),
          column('Upgraded', '.status.upgradedNumber'),
        ],
      },
    ],
  },
];
