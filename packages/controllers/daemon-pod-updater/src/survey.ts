import {
  daemonNodeOf,
  hasOutageTaint,
  isNodeReady,
  isPodReady,
  type CachedNode,
  type CachedPod,
  type NodeLease,
  type NodePool,
} from '@yurt/apis';
import { compareNames, conditionOf, isTerminating, matchesSelector, type DaemonSet } from '@yurt/kube';
import type { History, Verdict } from '@yurt/revisions';

/** What we know of a pod's deletion that the cache does not show. */
export type Deletion =
  /** It is under way or done. */
  | 'expected'
  /** It was asked for and no answer came, so it is time to ask again. */
  | 'unconfirmed'
  /** It was refused a moment ago. */
  | 'refused';

/** Everything that a rollout is decided from. */
export interface Fleet {
  readonly daemonSet: DaemonSet;
  readonly history: History;
  /** The pods that the DaemonSet controls. */
  readonly pods: readonly CachedPod[];
  readonly nodes: { get(name: string): CachedNode | undefined };
  /** By node name. A node without one is not waited for. */
  readonly leases?: { get(node: string): NodeLease | undefined };
  readonly pools?: { get(name: string): NodePool | undefined };
  readonly membersOf?: (pool: string) => readonly CachedNode[];
  readonly now: number;
  /** By pod uid. An onlooker has none. */
  readonly deletions?: ReadonlyMap<string, Deletion>;
  /** Nodes that are between two pods, and that the DaemonSet's status may not count. An onlooker knows of none. */
  readonly returning?: ReadonlySet<string>;
  /** Nodes that were seen to lose their pod and have none yet. An onlooker knows of none. */
  readonly emptied?: ReadonlySet<string>;
}

export type NodeState =
  /** Not ready, or not yet able to take a new pod. It holds nothing up. */
  | 'offline'
  /** Its Node object is gone. */
  | 'removed'
  /** Its pod is on the way out, or it has several. */
  | 'replacing'
  /** Its pod is not running properly. */
  | 'down'
  /** Its pod works but is not available: younger than `minReadySeconds`, or still marked from an outage. */
  | 'settling'
  | 'available';

/** Where one node stands. */
export interface NodeVerdict {
  readonly node: string;
  readonly state: NodeState;
  /** Its pod, if it has exactly one that is not terminating. */
  readonly pod?: CachedPod;
  /** An outdated pod that is terminating. */
  readonly leaving?: CachedPod;
  /** Whether `pod` runs the present template. */
  readonly revision?: Verdict;
  /** When time alone will make it available. */
  readonly availableAt?: number;
}

/** One verdict for each node that has a pod of the DaemonSet, by node name. */
export function surveyNodes(fleet: Fleet): NodeVerdict[] {
  const podsByNode = new Map<string, CachedPod[]>();
  const leaving = new Map<string, CachedPod>();
  for (const pod of fleet.pods) {
    const node = daemonNodeOf(pod);
    if (node === undefined) continue;
    const pods = podsByNode.get(node) ?? [];
    if (!isTerminating(pod)) pods.push(pod);
    else if (fleet.history.judge(pod) === 'outdated') leaving.set(node, pod);
    podsByNode.set(node, pods);
  }
  return [...podsByNode]
    .sort(([a], [b]) => compareNames(a, b))
    .map(([node, pods]) => {
      const pod = pods.length === 1 ? pods[0] : undefined;
      const { state, availableAt } = stateOf(fleet, fleet.nodes.get(node), pod);
      return { node, state, pod, leaving: leaving.get(node), revision: pod && fleet.history.judge(pod), availableAt };
    });
}

/** Whether a pod deleted on this node would be replaced. */
export function isOnline(node: CachedNode | undefined, daemonSet: DaemonSet): boolean {
  if (!node || !isNodeReady(node)) return false;
  // A node turns ready before its taint is lifted. Until then a deleted pod is neither replaced nor missed in the
  // DaemonSet's status. Where no pod counts as misscheduled, the taint is tolerated.
  return !(hasOutageTaint(node) && daemonSet.status?.numberMisscheduled);
}

/** By the `nodeSelector` alone: affinity and taints may still keep the pod off. */
export function isSelected(node: CachedNode | undefined, { spec }: DaemonSet): boolean {
  return (
    node !== undefined && matchesSelector({ matchLabels: spec?.template.spec?.nodeSelector }, node.metadata.labels)
  );
}

function stateOf(
  { daemonSet, deletions, now }: Fleet,
  node: CachedNode | undefined,
  pod: CachedPod | undefined,
): Pick<NodeVerdict, 'state' | 'availableAt'> {
  if (!node) return { state: 'removed' };
  if (!isOnline(node, daemonSet)) return { state: 'offline' };
  if (!pod || deletions?.get(pod.metadata.uid) === 'expected') return { state: 'replacing' };
  // The node controller clears Ready on the pods of a silent node, and only the kubelet clears ContainersReady.
  if (!isPodReady(pod)) return { state: conditionOf(pod, 'ContainersReady')?.status === 'True' ? 'settling' : 'down' };

  const minReadyMs = (daemonSet.spec?.minReadySeconds ?? 0) * 1000;
  if (minReadyMs === 0) return { state: 'available' };
  const availableAt = Date.parse(conditionOf(pod, 'Ready')?.lastTransitionTime ?? '') + minReadyMs + 1;
  if (Number.isNaN(availableAt)) return { state: 'settling' };
  return now >= availableAt ? { state: 'available' } : { state: 'settling', availableAt };
}
