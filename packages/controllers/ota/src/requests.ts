import {
  POD_IMAGE_READY,
  POD_NEED_UPGRADE,
  setPodCondition,
  tokenOf,
  UPDATE_WITHHELD,
  versionMessage,
  type CachedPod,
} from '@yurt/apis';
import { conditionOf, controllerOf, isTerminating, keyOf, type Patch } from '@yurt/kube';

/** Why a request is refused, with the status code and the exact text that YurtHub's clients expect. */
export interface Objection {
  readonly kind: 'refused';
  readonly reason: 'terminating' | 'other-node' | 'no-update' | 'image-not-ready' | 'no-owner' | 'other-owner';
  readonly status: 400 | 403;
  readonly message: string;
}

export type UpdateVerdict = Objection | { readonly kind: 'daemon-pod' } | { readonly kind: 'static-pod' };

/** `patch` is for `pods/status`. It is absent if the request is already pending. */
export type PullVerdict = Objection | { readonly kind: 'pull'; readonly patch?: Patch };

const refuse = (reason: Objection['reason'], status: Objection['status'], message: string): Objection => ({
  kind: 'refused',
  reason,
  status,
  message,
});

/** Whether `node` may update this pod now, and how. The node's API and the kubectl plugin both ask this. */
export function judgeUpdate(pod: CachedPod, node: string): UpdateVerdict {
  const key = keyOf(pod);
  const preamble = `Pre check update pod failed, Failed to check pod ${key}`;
  const state = stateProblem(pod, node);
  if (state) return refuse(state.reason, 403, `${preamble} status, error: ${state.detail}`);

  const image = conditionOf(pod, POD_IMAGE_READY);
  if (image && (image.status !== 'True' || tokenOf(pod, POD_IMAGE_READY) !== tokenOf(pod, POD_NEED_UPGRADE))) {
    const detail = `Pod: ${key} image is not ready, reason: ${image.reason ?? ''}, message: ${image.message ?? ''}`;
    return refuse('image-not-ready', 403, `${preamble} image ready, error: ${detail}`);
  }

  const kind = controllerOf(pod)?.kind;
  if (kind === 'DaemonSet') return { kind: 'daemon-pod' };
  return kind === 'Node' ? { kind: 'static-pod' } : ownerObjection(pod);
}

/** Whether `node` may have the images of this pod's update fetched ahead of it. */
export function judgePull(pod: CachedPod, node: string, now: number): PullVerdict {
  const state = stateProblem(pod, node);
  if (state) return refuse(state.reason, 403, `Failed to check pod status ${keyOf(pod)}, error: ${state.detail}`);
  if (controllerOf(pod)?.kind !== 'DaemonSet') return ownerObjection(pod);
  const message = versionMessage(tokenOf(pod, POD_NEED_UPGRADE));
  return { kind: 'pull', patch: setPodCondition(pod, { type: POD_IMAGE_READY, status: 'False', message }, now) };
}

function stateProblem(pod: CachedPod, node: string): { reason: Objection['reason']; detail: string } | undefined {
  const key = keyOf(pod);
  const home = pod.spec?.nodeName ?? '';
  if (isTerminating(pod)) return { reason: 'terminating', detail: `Pod ${key} is deleting, can not be updated` };
  if (home !== node) return { reason: 'other-node', detail: `Pod: ${key} is running on ${home}, can not be updated` };
  if (conditionOf(pod, POD_NEED_UPGRADE)?.status === 'True') return undefined;
  return { reason: 'no-update', detail: `Pod: ${key} update status is False, can not be updated` };
}

function ownerObjection(pod: CachedPod): Objection {
  const owner = controllerOf(pod) ?? pod.metadata.ownerReferences?.[0];
  if (!owner) return refuse('no-owner', 400, 'Pod has no owner references');
  return refuse('other-owner', 400, `Not support ota upgrade pod type ${owner.kind}`);
}

/** Where a pod stands, in an owner's terms. */
export type OtaState =
  /** Nothing offers it updates. */
  | 'unmanaged'
  | 'current'
  /** There is an update, but a pause, a wave or a halt keeps it from being offered. */
  | 'held'
  /** An update is offered. It may be downloaded first, or started at once. */
  | 'available'
  | 'downloading'
  | 'downloaded'
  | 'download-failed'
  /** What was downloaded is not the update now on offer, so it must be downloaded again. */
  | 'download-outdated'
  | 'updating';

export function otaStateOf(pod: CachedPod): OtaState {
  const offer = conditionOf(pod, POD_NEED_UPGRADE);
  if (!offer) return 'unmanaged';
  if (isTerminating(pod)) return 'updating';
  if (offer.status !== 'True') return offer.reason === UPDATE_WITHHELD ? 'held' : 'current';
  const image = conditionOf(pod, POD_IMAGE_READY);
  if (!image) return 'available';
  if (image.reason === PULL_FAILED) return 'download-failed';
  if (tokenOf(pod, POD_IMAGE_READY) !== tokenOf(pod, POD_NEED_UPGRADE)) return 'download-outdated';
  return image.status === 'True' ? 'downloaded' : 'downloading';
}

/** The reasons of `PodImageReady`. */
export const PULL_SUCCEEDED = 'PullImageSuccess';
export const PULL_FAILED = 'PullImageFail';
