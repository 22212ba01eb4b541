import { hasOutageTaint, isNodeReady, type CachedNode, type CachedPod } from '@yurt/apis';
import { judgeUpdate, otaStateOf, type Objection, type OtaState } from '@yurt/ota';
import { nodeOf } from './selection.ts';

export const HELD_BACK = 'held back by a pause, a wave or a halt; see kubectl yurt rollout status';

const IMAGE_PROBLEMS: Partial<Record<OtaState, string>> = {
  downloading: 'its images are still downloading',
  'download-failed': 'the download of its images failed; download them again on the node',
  'download-outdated': 'the images of an earlier update were downloaded; download them again on the node',
};

/** While an outage's taint is on a node, a deleted pod may not be replaced. */
export function isReachable(node: CachedNode | undefined): boolean {
  return node !== undefined && isNodeReady(node) && !hasOutageTaint(node);
}

/** Why a pod cannot be updated from the cloud now, if anything. The checks and their order are the node's API's. */
export function refusalOf(pod: CachedPod, node: CachedNode | undefined): string | undefined {
  const home = nodeOf(pod);
  if (!home) return 'it is not on a node yet';
  if (!node) return `node ${home} does not exist`;
  if (!isReachable(node)) return `node ${home} is offline`;
  const verdict = judgeUpdate(pod, home);
  switch (verdict.kind) {
    case 'daemon-pod':
      return undefined;
    case 'static-pod':
      return `a static pod can only be updated on its node, ${home}`;
    case 'refused':
      return inPlainWords(verdict, pod);
  }
}

function inPlainWords({ reason, message }: Objection, pod: CachedPod): string {
  switch (reason) {
    case 'terminating':
      return 'it is already being replaced';
    case 'no-update':
      return isHeld(pod) ? `it is ${HELD_BACK}` : 'no update is on offer';
    case 'image-not-ready':
      return IMAGE_PROBLEMS[otaStateOf(pod)] ?? message;
    case 'no-owner':
    case 'other-owner':
      return 'it does not belong to a DaemonSet';
    case 'other-node':
      return message;
  }
}

/** Whether an update waits for this pod, be it ready to start or not. */
export function hasOffer(pod: CachedPod): boolean {
  return !['unmanaged', 'current', 'held', 'updating'].includes(otaStateOf(pod));
}

export function isHeld(pod: CachedPod): boolean {
  return otaStateOf(pod) === 'held';
}
