import { defineView } from '@yurt/informer';
import { conditionOf, Nodes, type KubeObject, type NodeCondition, type StringMap } from '@yurt/kube';

/** The fields of a node that some controller reads, in wire shape. A whole `Node` is one too. Never write it back. */
export interface CachedNode extends KubeObject {
  readonly metadata: KubeObject['metadata'] & { readonly labels?: StringMap };
  readonly status?: {
    readonly conditions?: readonly Pick<NodeCondition, 'type' | 'status' | 'lastTransitionTime'>[];
  };
}

export const CachedNodes = defineView(Nodes, {
  subset: ({ metadata: { name, uid, resourceVersion, labels }, status }): CachedNode => ({
    metadata: { name, uid, resourceVersion, labels },
    status: {
      conditions: status?.conditions?.map(({ type, status, lastTransitionTime }) => ({
        type,
        status,
        lastTransitionTime,
      })),
    },
  }),
});

/** A node that does not exist is not ready. */
export function isNodeReady(node: CachedNode | undefined): boolean {
  return node !== undefined && conditionOf(node, 'Ready')?.status === 'True';
}
