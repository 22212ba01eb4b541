import { isDeepStrictEqual } from 'node:util';
import { NodePools, type NodePool } from '@yurt/apis';
import type { KubeObject, OwnerReference, PatchBody, StringMap } from '@yurt/kube';
import { entriesOf, formatEntry, isWellFormed } from './pool-scope.ts';

export const NAME_PREFIX = 'leader-hub-';
/** YurtHub finds its ConfigMap by this label, whose value is the name. */
export const NAME_LABEL = 'openyurt.io/configmap-name';

/** The part of a ConfigMap that is ours to keep. */
export interface LeaderConfig {
  readonly metadata: {
    readonly name: string;
    readonly labels?: StringMap;
    readonly ownerReferences?: readonly OwnerReference[];
  };
  readonly data?: Readonly<Record<string, string>>;
}

export type StoredLeaderConfig = LeaderConfig & KubeObject;

export function configOf(pool: NodePool): LeaderConfig {
  const { apiVersion, kind } = NodePools;
  const name = NAME_PREFIX + pool.metadata.name;
  const leaders = (pool.status?.leaderEndpoints ?? []).map(({ nodeName, address }) => `${nodeName}/${address}`);
  return {
    metadata: {
      name,
      labels: { [NAME_LABEL]: name },
      ownerReferences: [{ apiVersion, kind, name: pool.metadata.name, uid: pool.metadata.uid }],
    },
    data: {
      leaders: leaders.toSorted().join(','),
      'pool-scoped-metadata': entriesOf(pool).filter(isWellFormed).map(formatEntry).toSorted().join(','),
      interconnectivity: String(pool.spec?.interConnectivity ?? false),
      'enable-leader-election': String(pool.spec?.enableLeaderElection ?? false),
    },
  };
}

/** The merge patch that makes `found` what is wanted, or nothing if it is. Other labels stay. */
export function planRepair(found: LeaderConfig, wanted: LeaderConfig): PatchBody | undefined {
  const { name, labels, ownerReferences } = wanted.metadata;
  const isRight =
    found.metadata.labels?.[NAME_LABEL] === name &&
    isDeepStrictEqual(found.metadata.ownerReferences, ownerReferences) &&
    isDeepStrictEqual(found.data, wanted.data);
  if (isRight) return undefined;
  const cleared = Object.fromEntries(Object.keys(found.data ?? {}).map((key) => [key, null]));
  return { metadata: { labels, ownerReferences }, data: { ...cleared, ...wanted.data } };
}
