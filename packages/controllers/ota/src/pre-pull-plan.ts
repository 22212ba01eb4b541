import { daemonSetUidOf, isPulling, PRE_PULLED, prePullOf, tokenOf, type CachedPod } from '@yurt/apis';
import { conditionOf, isTerminating } from '@yurt/kube';
import { pullJob } from './pull-job.ts';
import { hasItsImages, isJobOf, type PullJob, type PullPod } from './pull-views.ts';
import type { Situation, Step } from './preheat-plan.ts';

export type Answer =
  | { readonly phase: 'done' }
  | { readonly phase: 'failed'; readonly cause: string }
  /** The template has changed, so nobody wants these images. */
  | { readonly phase: 'withdrawn' };

export type PrePullStep =
  | Exclude<Step, { kind: 'finish' }>
  /** Record the answer, then delete the Job, which would go on pulling outside `max-pulls`. */
  | { readonly kind: 'answer'; readonly answer?: Answer; readonly discard?: PullJob };

/** Whether the pod updater awaits an answer on this pod. */
export function awaitsPrePull(pod: CachedPod): boolean {
  const isAsked = isPulling(prePullOf(pod, tokenOf(pod, PRE_PULLED)));
  return isAsked && !isTerminating(pod) && daemonSetUidOf(pod) !== undefined;
}

/** Serves a rolling update's request. It is retried by the updater, so the first sign of failure is the answer. */
export function planPrePull({ pod, daemonSet, version, job, jobPods }: Situation): PrePullStep {
  const asked = tokenOf(pod, PRE_PULLED);
  const discard = job && isJobOf(job, pod) ? job : undefined;
  if (!awaitsPrePull(pod)) {
    return discard && prePullOf(pod, asked)?.phase === 'failed' ? { kind: 'answer', discard } : { kind: 'none' };
  }
  if (!daemonSet?.spec || daemonSet.metadata.uid !== daemonSetUidOf(pod) || !version) return { kind: 'wait' };
  if (isTerminating(daemonSet)) return { kind: 'none' };
  if (asked !== version) return { kind: 'answer', answer: { phase: 'withdrawn' }, discard };
  if (!job) return { kind: 'start', job: pullJob(pod, daemonSet.spec.template, version) };
  if (!discard) return { kind: 'wait' };

  if (job.status?.succeeded || jobPods.some(hasItsImages)) {
    return { kind: 'answer', answer: { phase: 'done' }, discard: hasGivenUp(job) ? job : undefined };
  }
  const cause = pullErrorOf(jobPods) ?? (hasGivenUp(job) ? `the Job ${job.metadata.name} gave up` : undefined);
  return cause ? { kind: 'answer', answer: { phase: 'failed', cause }, discard } : { kind: 'none' };
}

/** A Job turns `Failed` only when its pods have ended. */
function hasGivenUp(job: PullJob): boolean {
  return ['Failed', 'FailureTarget'].some((type) => conditionOf(job, type)?.status === 'True');
}

function pullErrorOf(pods: readonly PullPod[]): string | undefined {
  const waiting = pods.flatMap(({ status }) => status?.containerStatuses ?? []).find(({ state }) => state?.waiting)
    ?.state?.waiting;
  return waiting && [waiting.reason, waiting.message].filter(Boolean).join(': ');
}
