import { isDeepStrictEqual } from 'node:util';
import {
  CachedNodes,
  CachedPods,
  daemonNodeOf,
  daemonSetUidOf,
  hasCrashed,
  hasOutageTaint,
  isCrashLooping,
  isNodeReady,
  NodeLeases,
  NodePools,
  OTA_CONDITIONS,
  poolOf,
  PRE_PULLED,
  ROLLOUT_ANNOTATIONS,
  strategyOf,
  type CachedNode,
  type CachedPod,
  type NodeLease,
  type NodePool,
} from '@yurt/apis';
import {
  conditionOf,
  controllerOf,
  ControllerRevisions,
  DaemonSets,
  keyOf,
  objectKey,
  type ControllerRevision,
  type DaemonSet,
} from '@yurt/kube';
import { hashOf, TEMPLATE_GENERATION_LABEL } from '@yurt/revisions';
import { watch, type CacheReader, type UpdateFilter, type Watch } from '@yurt/runtime';
import { sameIntent } from './intent.ts';
import { proofOfLifeAt } from './rules/progress.ts';
import { storedState } from './rules/state.ts';
import { timeOf } from './rules/time.ts';

/** An update matters when it changes one of the facts that a plan reads. */
function changes<T>(factsOf: (object: T) => readonly unknown[]): UpdateFilter<T> {
  return (before, after) => {
    const former = factsOf(before);
    return factsOf(after).some((fact, index) => fact !== former[index]);
  };
}

const countsChanged = changes(({ status }: DaemonSet) => [
  status?.observedGeneration,
  status?.desiredNumberScheduled,
  status?.numberMisscheduled,
]);

export function daemonSetChanged(before: DaemonSet, after: DaemonSet): boolean {
  return !sameIntent(before, after) || (isManaged(after) && countsChanged(before, after));
}

const nodeChanged = changes((node: CachedNode) => [
  isNodeReady(node),
  conditionOf(node, 'Ready')?.lastTransitionTime,
  hasOutageTaint(node),
  poolOf(node),
]);

function labelsChanged(before: CachedNode, after: CachedNode): boolean {
  return !isDeepStrictEqual(before.metadata.labels, after.metadata.labels);
}

function windowOf({ metadata }: CachedNode | NodePool): string | undefined {
  return metadata.annotations?.[ROLLOUT_ANNOTATIONS.window];
}

const windowChanged = changes((holder: CachedNode | NodePool) => [windowOf(holder)]);

function lineageOf(pod: CachedPod): unknown[] {
  return [daemonSetUidOf(pod), hashOf(pod), pod.metadata.labels?.[TEMPLATE_GENERATION_LABEL]];
}

const progressChanged = changes((pod: CachedPod) => [
  ...lineageOf(pod),
  daemonNodeOf(pod),
  pod.metadata.deletionTimestamp,
  isCrashLooping(pod),
  hasCrashed(pod),
  ...['Ready', 'ContainersReady', PRE_PULLED].flatMap((type) => {
    const condition = conditionOf(pod, type);
    return [condition?.status, condition?.lastTransitionTime];
  }),
  conditionOf(pod, PRE_PULLED)?.reason,
  conditionOf(pod, PRE_PULLED)?.message,
  conditionOf(pod, PRE_PULLED)?.lastProbeTime,
]);

const marksChanged = changes((pod: CachedPod) => [
  ...lineageOf(pod),
  ...OTA_CONDITIONS.flatMap((type) => {
    const condition = conditionOf(pod, type);
    return [condition?.status, condition?.reason, condition?.message];
  }),
]);

type Wanted = (daemonSet: DaemonSet) => boolean;

const isManaged: Wanted = (daemonSet) => strategyOf(daemonSet) !== undefined;
const isRolling: Wanted = (daemonSet) => strategyOf(daemonSet) === 'AdvancedRollingUpdate';

function sets(annotation: string): Wanted {
  return (daemonSet) => daemonSet.metadata.annotations?.[annotation] !== undefined && isManaged(daemonSet);
}

const hasWaves = sets(ROLLOUT_ANNOTATIONS.waves);
const hasPoolBudget = sets(ROLLOUT_ANNOTATIONS.maxUnavailablePerPool);

/** The key of the DaemonSet that controls an object, if it is of interest. */
function ownerKey(object: CachedPod | ControllerRevision, cache: CacheReader, wanted: Wanted): string | undefined {
  const owner = controllerOf<{ kind: string; name: string; uid: string; controller?: boolean }>(object);
  if (owner?.kind !== 'DaemonSet') return undefined;
  const daemonSet = cache.of(DaemonSets).get(objectKey(owner.name, object.metadata.namespace));
  return daemonSet?.metadata.uid === owner.uid && wanted(daemonSet) ? keyOf(daemonSet) : undefined;
}

/** A pod that still carries a condition leads to its DaemonSet even if that left OTA mode while nobody watched. */
function markingOwnerKey(pod: CachedPod, cache: CacheReader): string | undefined {
  return ownerKey(
    pod,
    cache,
    (daemonSet) => strategyOf(daemonSet) === 'OTA' || OTA_CONDITIONS.some((type) => conditionOf(pod, type)),
  );
}

function keysOn(node: CachedNode, cache: CacheReader, wanted: Wanted): string[] {
  const pods = cache.of(CachedPods).by(daemonNodeOf, node.metadata.name);
  return pods.flatMap((pod) => ownerKey(pod, cache, wanted) ?? []);
}

/** `strategyOf` serves as an index. */
function rollingDaemonSets(cache: CacheReader): DaemonSet[] {
  return cache.of(DaemonSets).by(strategyOf, 'AdvancedRollingUpdate');
}

/** A node that is between two pods has none to lead to its DaemonSet, and yet counts against its pool's budget. */
function keysOfNode(node: CachedNode, cache: CacheReader): string[] {
  const counting = poolOf(node) === undefined ? [] : rollingDaemonSets(cache).filter(hasPoolBudget);
  return [...keysOn(node, cache, isManaged), ...counting.map(keyOf)];
}

function keysOfPool(pool: NodePool, cache: CacheReader): string[] {
  return windowOf(pool) === undefined ? [] : rollingDaemonSets(cache).map(keyOf);
}

/** Given the Lease as it was before a change: the rollouts for which that change is the awaited proof of life. */
function keysAwaiting(former: NodeLease, cache: CacheReader): string[] {
  const present = cache.of(NodeLeases).get(keyOf(former));
  if (present === former) return [];
  const from = timeOf(former.spec?.renewTime);
  // A node without a Lease is not waited for.
  const to = timeOf(present?.spec?.renewTime) || Infinity;
  const awaits = (pod: CachedPod, daemonSet: DaemonSet): boolean => {
    if (!isManaged(daemonSet)) return false;
    const proofAt = proofOfLifeAt(pod, daemonSet.spec?.minReadySeconds);
    return from < proofAt && proofAt <= to && storedState(daemonSet)?.began !== undefined;
  };
  const pods = cache.of(CachedPods).by(daemonNodeOf, former.metadata.name);
  return pods.flatMap((pod) => ownerKey(pod, cache, (daemonSet) => awaits(pod, daemonSet)) ?? []);
}

export const watches: readonly Watch[] = [
  watch(CachedPods, (pod, cache) => ownerKey(pod, cache, isManaged), { when: progressChanged }),
  watch(CachedPods, markingOwnerKey, { when: marksChanged }),
  watch(CachedNodes, keysOfNode, { when: nodeChanged }),
  watch(CachedNodes, (node, cache) => keysOn(node, cache, hasWaves), { when: labelsChanged }),
  watch(CachedNodes, (node, cache) => keysOn(node, cache, isRolling), { when: windowChanged }),
  watch(NodePools, keysOfPool, { when: windowChanged, optional: true }),
  watch(NodeLeases, keysAwaiting),
  watch(ControllerRevisions, (revision, cache) => ownerKey(revision, cache, isManaged)),
];
