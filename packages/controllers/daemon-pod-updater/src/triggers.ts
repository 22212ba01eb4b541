import {
  CachedNodes,
  CachedPods,
  daemonNodeOf,
  daemonSetUidOf,
  hasOutageTaint,
  isNodeReady,
  OTA_CONDITIONS,
  strategyOf,
  type CachedNode,
  type CachedPod,
  type UpdateStrategy,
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
  return !sameIntent(before, after) || (strategyOf(after) === 'AdvancedRollingUpdate' && countsChanged(before, after));
}

const nodeChanged = changes((node: CachedNode) => [isNodeReady(node), hasOutageTaint(node)]);

function lineageOf(pod: CachedPod): unknown[] {
  return [daemonSetUidOf(pod), hashOf(pod), pod.metadata.labels?.[TEMPLATE_GENERATION_LABEL]];
}

const progressChanged = changes((pod: CachedPod) => [
  ...lineageOf(pod),
  daemonNodeOf(pod),
  pod.metadata.deletionTimestamp,
  conditionOf(pod, 'Ready')?.status,
  conditionOf(pod, 'Ready')?.lastTransitionTime,
  conditionOf(pod, 'ContainersReady')?.status,
]);

const marksChanged = changes((pod: CachedPod) => [
  ...lineageOf(pod),
  ...OTA_CONDITIONS.flatMap((type) => {
    const condition = conditionOf(pod, type);
    return [condition?.status, condition?.reason, condition?.message];
  }),
]);

/** The key of the DaemonSet that controls an object, if its strategy is of interest. */
function ownerKey(
  object: CachedPod | ControllerRevision,
  cache: CacheReader,
  wanted: (strategy: UpdateStrategy | undefined) => boolean,
): string | undefined {
  const owner = controllerOf<{ kind: string; name: string; uid: string; controller?: boolean }>(object);
  if (owner?.kind !== 'DaemonSet') return undefined;
  const daemonSet = cache.of(DaemonSets).get(objectKey(owner.name, object.metadata.namespace));
  return daemonSet?.metadata.uid === owner.uid && wanted(strategyOf(daemonSet)) ? keyOf(daemonSet) : undefined;
}

function rollingOwnerKey(pod: CachedPod, cache: CacheReader): string | undefined {
  return ownerKey(pod, cache, (strategy) => strategy === 'AdvancedRollingUpdate');
}

/** A pod that still carries a condition leads to its DaemonSet even if that left OTA mode while nobody watched. */
function markingOwnerKey(pod: CachedPod, cache: CacheReader): string | undefined {
  return ownerKey(
    pod,
    cache,
    (strategy) => strategy === 'OTA' || OTA_CONDITIONS.some((type) => conditionOf(pod, type)),
  );
}

function rollingKeysOn(node: CachedNode, cache: CacheReader): string[] {
  return cache
    .of(CachedPods)
    .by(daemonNodeOf, node.metadata.name)
    .flatMap((pod) => rollingOwnerKey(pod, cache) ?? []);
}

export const watches: readonly Watch[] = [
  watch(CachedPods, rollingOwnerKey, { when: progressChanged }),
  watch(CachedPods, markingOwnerKey, { when: marksChanged }),
  watch(CachedNodes, rollingKeysOn, { when: nodeChanged }),
  watch(ControllerRevisions, (revision, cache) => ownerKey(revision, cache, (strategy) => strategy !== undefined)),
];
