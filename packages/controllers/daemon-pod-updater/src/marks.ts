import {
  OTA_CONDITIONS,
  POD_NEED_UPGRADE,
  removePodConditions,
  setPodCondition,
  strategyOf,
  versionMessage,
  type CachedPod,
} from '@yurt/apis';
import type { Patch } from '@yurt/kube';
import type { Fleet } from './survey.ts';

/** A change to one pod's conditions. */
export interface Mark {
  readonly pod: CachedPod;
  readonly patch: Patch;
}

/** In OTA mode, tells each pod whether an upgrade is waiting. In any other, takes the offer back. */
export function planMarks({ daemonSet, history, pods, now }: Fleet): Mark[] {
  const isOta = strategyOf(daemonSet) === 'OTA';
  const patchFor = (pod: CachedPod): Patch | undefined => {
    if (!isOta) return removePodConditions(pod, OTA_CONDITIONS);
    // With a version, no pod is undecided.
    if (history.version === undefined) return undefined;
    const status = history.judge(pod) === 'outdated' ? 'True' : 'False';
    return setPodCondition(pod, { type: POD_NEED_UPGRADE, status, message: versionMessage(history.version) }, now);
  };
  return pods.flatMap((pod) => {
    const patch = patchFor(pod);
    return patch ? [{ pod, patch }] : [];
  });
}
