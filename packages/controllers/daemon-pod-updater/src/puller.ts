import {
  CachedNodes,
  CachedPods,
  daemonNodeOf,
  daemonSetUidOf,
  IMAGE_PREHEAT_CONTROLLER,
  isPulling,
  prePullOf,
  ROLLOUT_ANNOTATIONS,
  setPrePull,
  type CachedPod,
  type PrePull,
} from '@yurt/apis';
import { DaemonSets, ignoreNotFound, isConflict, isTerminating, keyOf, Pods, type DaemonSet } from '@yurt/kube';
import { attemptAll, type CacheReader, type Context } from '@yurt/runtime';
import { mayHaveHappened } from './deleter.ts';
import { policyOf } from './policy.ts';
import { isOnline } from './survey.ts';

const MAX_REQUESTS = 250;

/**
 * Requests that the cache has yet to show. Each version of a pod is its own object in a manager's cache, so this
 * empties itself. A write with no clear answer is `unsure`, since it may have happened all the same.
 */
const unshown = new WeakMap<CachedPod, { readonly version: string; readonly write: Write }>();

type Write = 'written' | 'unsure';

function unshownWrite(pod: CachedPod, version: string): Write | undefined {
  const request = unshown.get(pod);
  return request?.version === version ? request.write : undefined;
}

/** For each manager, the rollout that each DaemonSet was last warned about. */
const warned = new WeakMap<CacheReader, Map<string, string>>();

/** Asks the preheat controller to fetch the images of `version` to the nodes of these pods. */
export async function requestPulls(
  daemonSet: DaemonSet,
  pods: readonly CachedPod[],
  version: string | undefined,
  context: Context<unknown>,
): Promise<void> {
  if (pods.length === 0 || version === undefined) return;
  const { cache, client, enabled, log } = context;
  if (!enabled.has(IMAGE_PREHEAT_CONTROLLER)) return warnOnce(daemonSet, version, context);

  const room = policyOf(daemonSet).maxPulls - countInFlight(daemonSet, version, cache);
  const present = pods.filter((pod) => cache.of(CachedPods).get(keyOf(pod)) === pod);
  // These have their place already, and the precondition keeps a second write from repeating the first.
  const unsure = present.filter((pod) => unshownWrite(pod, version) === 'unsure');
  const fresh = present.filter((pod) => !unshownWrite(pod, version)).slice(0, Math.max(0, room));

  await attemptAll(
    [...fresh, ...unsure].slice(0, MAX_REQUESTS).map((pod) => async () => {
      const former = prePullOf(pod, version);
      const pull: PrePull = former ? { ...former, phase: 'retrying' } : { phase: 'pulling', startedAt: Date.now() };
      unshown.set(pod, { version, write: 'unsure' });
      try {
        await client.patch(Pods, pod, setPrePull(pod, version, pull), { subresource: 'status' }).catch(ignoreNotFound);
      } catch (error) {
        // A repeat conflicts with the first write, if that did happen.
        if (!mayHaveHappened(error) && !(isConflict(error) && unsure.includes(pod))) unshown.delete(pod);
        throw error;
      }
      unshown.set(pod, { version, write: 'written' });
      log.info({ pod: pod.metadata.name, node: daemonNodeOf(pod) }, 'asked for the new images');
    }),
  );
}

/** The plan counted too, but without the requests that the cache did not show then. */
function countInFlight(daemonSet: DaemonSet, version: string, cache: CacheReader): number {
  const { metadata } = daemonSet;
  return cache
    .of(CachedPods)
    .by(daemonSetUidOf, metadata.uid)
    .filter((pod) => {
      if (!unshownWrite(pod, version) && !isPulling(prePullOf(pod, version))) return false;
      if (pod.metadata.namespace !== metadata.namespace || isTerminating(pod)) return false;
      return isOnline(cache.of(CachedNodes).get(daemonNodeOf(pod) ?? ''), daemonSet);
    }).length;
}

function warnOnce(daemonSet: DaemonSet, version: string, { cache, events, log }: Context<unknown>): void {
  const rollouts = warned.get(cache) ?? new Map<string, string>();
  const rollout = `${daemonSet.metadata.uid}/${version}`;
  if (rollouts.get(keyOf(daemonSet)) === rollout) return;
  for (const key of rollouts.keys()) if (!cache.of(DaemonSets).get(key)) rollouts.delete(key);
  warned.set(cache, rollouts.set(keyOf(daemonSet), rollout));

  const message = `${ROLLOUT_ANNOTATIONS.prePull} needs the imagepreheat controller, which is off, so no pod is updated: enable it in --controllers, or remove the annotation`;
  log.warn({ problem: message }, 'an annotation needs attention');
  events.warning(DaemonSets, daemonSet, 'PrePullUnavailable', message);
}
