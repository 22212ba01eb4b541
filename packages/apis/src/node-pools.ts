import { defineResource, type StringMap } from '@yurt/kube';
import { APPS_GROUP, type CustomResource } from './custom-resource.ts';
import { NODE_POOL_LABEL } from './names.ts';
import type { nodeBucketV1alpha1 } from './schemas/node-bucket.ts';
import type { nodePoolV1alpha1, nodePoolV1beta1, nodePoolV1beta2 } from './schemas/node-pool.ts';

export type NodePoolV1alpha1 = CustomResource<typeof nodePoolV1alpha1>;
export type NodePoolV1beta1 = CustomResource<typeof nodePoolV1beta1>;
export type NodePool = CustomResource<typeof nodePoolV1beta2>;
export const NodePools = defineResource<NodePool>({
  apiVersion: `${APPS_GROUP}/v1beta2`,
  kind: 'NodePool',
  plural: 'nodepools',
  namespaced: false,
});

export type NodeBucket = CustomResource<typeof nodeBucketV1alpha1>;
export const NodeBuckets = defineResource<NodeBucket>({
  apiVersion: `${APPS_GROUP}/v1alpha1`,
  kind: 'NodeBucket',
  plural: 'nodebuckets',
  namespaced: false,
});

/** The pool that a node belongs to. Also an index. */
export function poolOf(node: { readonly metadata: { readonly labels?: StringMap } }): string | undefined {
  return node.metadata.labels?.[NODE_POOL_LABEL] || undefined;
}
