import { conditionOf, ifUnchanged, strategicPatch, toTime, type Patch } from '@yurt/kube';
import type { CachedPod } from './pods.ts';

const TOKEN_PREFIX = 'controllerrevision: ';

/** The message by which an OTA condition names the DaemonSet version that it is about. */
export function versionMessage(version: string): string {
  return TOKEN_PREFIX + version;
}

/** The version that an OTA condition is about. A missing condition has the empty token. */
export function tokenOf(pod: CachedPod, type: string): string {
  const message = conditionOf(pod, type)?.message ?? '';
  return message.startsWith(TOKEN_PREFIX) ? message.slice(TOKEN_PREFIX.length) : message;
}

export interface WantedCondition {
  readonly type: string;
  readonly status: 'True' | 'False';
  readonly reason?: string;
  readonly message?: string;
}

/** A patch for `pods/status` that sets one condition, or undefined if the pod already has it. */
export function setPodCondition(pod: CachedPod, wanted: WantedCondition, now: number): Patch | undefined {
  const { type, status, reason = '', message = '' } = wanted;
  const present = conditionOf(pod, type);
  const sameStatus = present?.status === status;
  if (sameStatus && (present.reason ?? '') === reason && (present.message ?? '') === message) return undefined;
  const lastTransitionTime = (sameStatus && present.lastTransitionTime) || toTime(now);
  return conditionsPatch(pod, [{ type, status, reason: reason || null, message: message || null, lastTransitionTime }]);
}

/** A patch for `pods/status` that removes these conditions, or undefined if the pod has none of them. */
export function removePodConditions(pod: CachedPod, types: readonly string[]): Patch | undefined {
  const removals = types.filter((type) => conditionOf(pod, type)).map((type) => ({ type, $patch: 'delete' }));
  return removals.length > 0 ? conditionsPatch(pod, removals) : undefined;
}

// Conditions merge by type, so the kubelet's are left alone. No other pod of this name has this resource version.
export function conditionsPatch(pod: CachedPod, conditions: readonly object[]): Patch {
  return strategicPatch(ifUnchanged(pod, { status: { conditions } }));
}
