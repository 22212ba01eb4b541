import { isProtected, NOT_READY_TAINT, UNREACHABLE_TAINT, type CachedNode, type CachedPod } from '@yurt/apis';
import { conditionOf, toTime, type Taint } from '@yurt/kube';

// What to write. Each plan gives undefined when the object is already right. `now` is the time of day.

function readinessOf(node: CachedNode): string | undefined {
  return conditionOf(node, 'Ready')?.status;
}

/** `NetworkUnavailable` is not the kubelet's to report, so its silence says nothing about it. */
const KUBELET_CONDITIONS = ['Ready', 'MemoryPressure', 'DiskPressure', 'PIDPressure'];

/** The conditions to merge into the status of a node that has been silent for too long. */
export function planExpiry(node: CachedNode, now: number): object[] | undefined {
  if (readinessOf(node) === 'Unknown') return undefined;
  const unknown = { status: 'Unknown', lastTransitionTime: toTime(now) };
  // In the node's own order, because the API server sorts the merged list as the patch has it.
  const changed = (node.status?.conditions ?? [])
    .filter(({ type, status }) => KUBELET_CONDITIONS.includes(type) && status !== 'Unknown')
    .map(({ type }) => ({
      type,
      ...unknown,
      reason: 'NodeStatusUnknown',
      message: 'The kubelet has stopped reporting.',
    }));
  const added = KUBELET_CONDITIONS.filter((type) => !conditionOf(node, type)).map((type) => ({
    type,
    ...unknown,
    reason: 'NodeStatusNeverUpdated',
    message: 'The kubelet has never reported this.',
    lastHeartbeatTime: node.metadata.creationTimestamp,
  }));
  return [...changed, ...added];
}

const hasCondition = (type: string, status: string) => (node: CachedNode) => conditionOf(node, type)?.status === status;

const NO_SCHEDULE_CAUSES: Readonly<Record<string, (node: CachedNode) => boolean>> = {
  [NOT_READY_TAINT]: hasCondition('Ready', 'False'),
  [UNREACHABLE_TAINT]: hasCondition('Ready', 'Unknown'),
  'node.kubernetes.io/memory-pressure': hasCondition('MemoryPressure', 'True'),
  'node.kubernetes.io/disk-pressure': hasCondition('DiskPressure', 'True'),
  'node.kubernetes.io/pid-pressure': hasCondition('PIDPressure', 'True'),
  'node.kubernetes.io/network-unavailable': hasCondition('NetworkUnavailable', 'True'),
  'node.kubernetes.io/unschedulable': (node) => node.spec?.unschedulable === true,
};
const NO_SCHEDULE_KEYS = Object.keys(NO_SCHEDULE_CAUSES);
const NO_EXECUTE_KEYS = [NOT_READY_TAINT, UNREACHABLE_TAINT];

/** The whole list, with exactly the `wanted` ones of the `owned` keys. Taints that stay keep their `timeAdded`. */
function planTaints(
  node: CachedNode,
  { effect, owned, wanted }: { effect: string; owned: readonly string[]; wanted: readonly string[] },
  now: number,
): Taint[] | undefined {
  const present = node.spec?.taints ?? [];
  const kept = present.filter((it) => it.effect !== effect || !owned.includes(it.key) || wanted.includes(it.key));
  const added = wanted
    .filter((key) => !present.some((it) => it.key === key && it.effect === effect))
    .map((key) => ({ key, effect, timeAdded: toTime(now) }));
  return kept.length === present.length && added.length === 0 ? undefined : [...kept, ...added];
}

export function planNoSchedule(node: CachedNode, now: number): Taint[] | undefined {
  const wanted = NO_SCHEDULE_KEYS.filter((key) => NO_SCHEDULE_CAUSES[key]?.(node));
  return planTaints(node, { effect: 'NoSchedule', owned: NO_SCHEDULE_KEYS, wanted }, now);
}

/** Leaves the node with the `NoExecute` taint that has this key, or with neither. */
export function planNoExecute(node: CachedNode, key: string | undefined, now: number): Taint[] | undefined {
  return planTaints(node, { effect: 'NoExecute', owned: NO_EXECUTE_KEYS, wanted: key ? [key] : [] }, now);
}

/** The key of the `NoExecute` taint that the node's condition calls for. */
export function outageKeyOf(node: CachedNode): string | undefined {
  const readiness = readinessOf(node);
  if (readiness === 'False') return NOT_READY_TAINT;
  return readiness === 'Unknown' ? UNREACHABLE_TAINT : undefined;
}

export function isEvicting(node: CachedNode): boolean {
  return node.spec?.taints?.some(({ key, effect }) => effect === 'NoExecute' && NO_EXECUTE_KEYS.includes(key)) ?? false;
}

/** The changes to `NoExecute` taints that need no turn in a queue: lifting them, and swapping one for the other. */
export function planCorrection(node: CachedNode, isAllDown: boolean, now: number): Taint[] | undefined {
  if (!isEvicting(node)) return undefined;
  if (isAllDown || readinessOf(node) === 'True') return planNoExecute(node, undefined, now);
  const key = outageKeyOf(node);
  return key ? planNoExecute(node, key, now) : undefined;
}

const MIRRORED_LABELS = ['kubernetes.io/os', 'kubernetes.io/arch'];

/** The beta labels to set. Old workloads still select on them. */
export function planLabels({ metadata: { labels = {} } }: CachedNode): Record<string, string> | undefined {
  let planned: Record<string, string> | undefined;
  for (const name of MIRRORED_LABELS) {
    const value = labels[name];
    if (value !== undefined && labels[`beta.${name}`] !== value) (planned ??= {})[`beta.${name}`] = value;
  }
  return planned;
}

/** Whether nobody is left to say that the node's pods are down, and they are not to be spared. */
export function losesItsPods(node: CachedNode): boolean {
  return readinessOf(node) === 'Unknown' && !isProtected(node);
}

/** Whether pods that turn up on the node are marked, although those that were there are the kubelet's business. */
export function distrustsNewPods(node: CachedNode): boolean {
  return readinessOf(node) === 'False' && !isProtected(node);
}

export function needsMark(pod: CachedPod): boolean {
  return (conditionOf(pod, 'Ready')?.status ?? 'False') !== 'False';
}

/** Whether `pod` is unready only because of the mark that `before` was given at `markedAt`. */
export function bearsMark(pod: CachedPod, before: CachedPod, markedAt: string): boolean {
  const ready = conditionOf(pod, 'Ready');
  return (
    pod.metadata.uid === before.metadata.uid &&
    ready?.status === 'False' &&
    ready.lastTransitionTime === markedAt &&
    ready.reason === conditionOf(before, 'Ready')?.reason &&
    conditionOf(pod, 'ContainersReady')?.status !== 'False'
  );
}
