import { defineView } from '@yurt/informer';
import { conditionOf, Nodes, type KubeObject, type NodeCondition, type StringMap, type Taint } from '@yurt/kube';

/** The fields of a node that some controller reads, in wire shape. A whole `Node` is one too. Never write it back. */
export interface CachedNode extends KubeObject {
  readonly metadata: KubeObject['metadata'] & { readonly labels?: StringMap };
  readonly spec?: { readonly taints?: readonly Taint[] };
  readonly status?: {
    readonly conditions?: readonly Pick<NodeCondition, 'type' | 'status' | 'lastTransitionTime'>[];
  };
}

export const CachedNodes = defineView(Nodes, {
  subset: ({ metadata: { name, uid, resourceVersion, labels }, spec, status }): CachedNode => ({
    metadata: { name, uid, resourceVersion, labels },
    spec: { taints: spec?.taints },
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

const OUTAGE_TAINTS: ReadonlySet<string> = new Set(['node.kubernetes.io/unreachable', 'node.kubernetes.io/not-ready']);

/** Whether the node controller keeps new pods off a node because it is, or lately was, offline. */
export function hasOutageTaint(node: CachedNode): boolean {
  return node.spec?.taints?.some(({ key, effect }) => effect === 'NoSchedule' && OUTAGE_TAINTS.has(key)) ?? false;
}
