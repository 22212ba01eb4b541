import { defineView } from '@yurt/informer';
import { conditionOf, Nodes, type KubeObject, type NodeCondition, type StringMap, type Taint } from '@yurt/kube';
import {
  AUTONOMY_DURATION_ANNOTATION,
  LEGACY_AUTONOMY_ANNOTATIONS,
  NOT_READY_TAINT,
  PREVIOUS_ATTRIBUTES_ANNOTATION,
  ROLLOUT_ANNOTATIONS,
  UNREACHABLE_TAINT,
} from './names.ts';
import { pick } from './pick.ts';
import { recordedAttributes } from './pool-attributes.ts';

/** The fields of a node that some controller reads, in wire shape. A whole `Node` is one too. Never write it back. */
export interface CachedNode extends KubeObject {
  readonly metadata: KubeObject['metadata'] & {
    readonly creationTimestamp?: string;
    readonly labels?: StringMap;
    readonly annotations?: StringMap;
  };
  readonly spec?: { readonly taints?: readonly Taint[]; readonly unschedulable?: boolean };
  readonly status?: {
    readonly addresses?: readonly { readonly type: string; readonly address: string }[];
    readonly conditions?: readonly Pick<
      NodeCondition,
      'type' | 'status' | 'lastHeartbeatTime' | 'lastTransitionTime'
    >[];
  };
}

const ANNOTATIONS = [
  AUTONOMY_DURATION_ANNOTATION,
  ...LEGACY_AUTONOMY_ANNOTATIONS,
  ROLLOUT_ANNOTATIONS.window,
  PREVIOUS_ATTRIBUTES_ANNOTATION,
];

/** Ours, and those that the node got from its pool, so that an edit to one is noticed. */
function keptAnnotations(annotations: StringMap | undefined): StringMap | undefined {
  const fromPool = recordedAttributes(annotations)?.annotations;
  return pick(annotations, fromPool ? [...ANNOTATIONS, ...Object.keys(fromPool)] : ANNOTATIONS);
}

export const CachedNodes = defineView(Nodes, {
  subset: ({
    metadata: { name, uid, resourceVersion, creationTimestamp, labels, annotations },
    spec,
    status,
  }): CachedNode => ({
    metadata: { name, uid, resourceVersion, creationTimestamp, labels, annotations: keptAnnotations(annotations) },
    spec: { taints: spec?.taints, unschedulable: spec?.unschedulable },
    status: {
      addresses: status?.addresses,
      conditions: status?.conditions?.map(({ type, status, lastHeartbeatTime, lastTransitionTime }) => ({
        type,
        status,
        lastHeartbeatTime,
        lastTransitionTime,
      })),
    },
  }),
});

/** A node that does not exist is not ready. */
export function isNodeReady(node: CachedNode | undefined): boolean {
  return node !== undefined && conditionOf(node, 'Ready')?.status === 'True';
}

const OUTAGE_TAINTS: ReadonlySet<string> = new Set([UNREACHABLE_TAINT, NOT_READY_TAINT]);

/** Whether the node controller keeps new pods off a node because it is, or lately was, offline. */
export function hasOutageTaint(node: CachedNode): boolean {
  return node.spec?.taints?.some(({ key, effect }) => effect === 'NoSchedule' && OUTAGE_TAINTS.has(key)) ?? false;
}
