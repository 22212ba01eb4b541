import {
  daemonSetUidOf,
  POD_IMAGE_READY,
  POD_NEED_UPGRADE,
  tokenOf,
  versionMessage,
  type CachedPod,
  type WantedCondition,
} from '@yurt/apis';
import { conditionOf, isTerminating, type DaemonSet, type Draft, type Job } from '@yurt/kube';
import { pullJob } from './pull-job.ts';
import { hasItsImages, isJobOf, type PullJob, type PullPod } from './pull-views.ts';
import { otaStateOf, PULL_FAILED, PULL_SUCCEEDED } from './requests.ts';

export interface Situation {
  readonly pod: CachedPod;
  readonly daemonSet?: DaemonSet;
  /** The version of the DaemonSet's present template, once it has one. */
  readonly version?: string;
  /** The Job named for this pod and the version that is wanted, and its pods. */
  readonly job?: PullJob;
  readonly jobPods: readonly PullPod[];
}

export type Step =
  | { readonly kind: 'none' }
  /** For something that may not wake the controller. */
  | { readonly kind: 'wait' }
  | { readonly kind: 'start'; readonly job: Draft<Job> }
  /** Record the result, then delete the Job that would fail the next request at once. */
  | { readonly kind: 'finish'; readonly result?: WantedCondition; readonly discard?: PullJob };

export function hasPendingRequest(pod: CachedPod): boolean {
  return otaStateOf(pod) === 'downloading' && daemonSetUidOf(pod) !== undefined;
}

export function planPreheat({ pod, daemonSet, version, job, jobPods }: Situation): Step {
  const ownJob = job && isJobOf(job, pod) ? job : undefined;
  const discard = ownJob && conditionOf(ownJob, 'Failed')?.status === 'True' ? ownJob : undefined;
  if (!hasPendingRequest(pod)) return discard ? { kind: 'finish', discard } : { kind: 'none' };
  if (!daemonSet?.spec || daemonSet.metadata.uid !== daemonSetUidOf(pod)) return { kind: 'wait' };
  if (isTerminating(daemonSet)) return { kind: 'none' };

  const token = tokenOf(pod, POD_NEED_UPGRADE);
  // Under another version's name, the Job would vouch for images that it never fetched.
  if (!job && token === version) return { kind: 'start', job: pullJob(pod, daemonSet.spec.template, token) };
  if (!ownJob) return { kind: 'wait' };

  const type = POD_IMAGE_READY;
  if (ownJob.status?.succeeded || jobPods.some(hasItsImages)) {
    const message = versionMessage(token);
    return { kind: 'finish', result: { type, status: 'True', reason: PULL_SUCCEEDED, message }, discard };
  }
  if (!discard) return { kind: 'none' };
  const message = `pull image job ${discard.metadata.name} failed`;
  return { kind: 'finish', result: { type, status: 'False', reason: PULL_FAILED, message }, discard };
}
