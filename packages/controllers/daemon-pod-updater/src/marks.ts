import {
  daemonNodeOf,
  OTA_CONDITIONS,
  POD_NEED_UPGRADE,
  removePodConditions,
  setPodCondition,
  strategyOf,
  UPDATE_WITHHELD,
  versionMessage,
  type CachedPod,
} from '@yurt/apis';
import type { Patch } from '@yurt/kube';
import type { RolloutPlan } from './plan.ts';
import type { Fleet } from './survey.ts';

/** A change to one pod's conditions. */
export interface Mark {
  readonly pod: CachedPod;
  readonly patch: Patch;
}

/** In OTA mode, tells each pod whether an upgrade is waiting. In any other, takes the offer back. */
export function planMarks({ daemonSet, history, pods, now }: Fleet, plan?: RolloutPlan): Mark[] {
  const isOta = strategyOf(daemonSet) === 'OTA';
  const mayOffer = isOta && plan ? offerRule(plan) : () => true;
  const patchFor = (pod: CachedPod): Patch | undefined => {
    if (!isOta) return removePodConditions(pod, OTA_CONDITIONS);
    // With a version, no pod is undecided.
    if (history.version === undefined) return undefined;
    const isOutdated = history.judge(pod) === 'outdated';
    const status = isOutdated && mayOffer(pod) ? 'True' : 'False';
    const reason = isOutdated && status === 'False' ? UPDATE_WITHHELD : undefined;
    const message = versionMessage(history.version);
    return setPodCondition(pod, { type: POD_NEED_UPGRADE, status, reason, message }, now);
  };
  return pods.flatMap((pod) => {
    const patch = patchFor(pod);
    return patch ? [{ pod, patch }] : [];
  });
}

/** An offline node gets the offer with its wave too, so that it finds it on return. */
function offerRule({ policy, halt, hold, waves, nodes }: RolloutPlan): (pod: CachedPod) => boolean {
  if (policy.paused || halt || hold) return () => false;
  if (waves.open >= waves.total) return () => true;
  const open = new Set<string | undefined>(nodes.filter(({ wave }) => wave < waves.open).map(({ node }) => node));
  return (pod) => open.has(daemonNodeOf(pod));
}
