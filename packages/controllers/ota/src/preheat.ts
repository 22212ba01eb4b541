import {
  CachedPods,
  IMAGE_PREHEAT_CONTROLLER,
  POD_IMAGE_READY,
  POD_NEED_UPGRADE,
  PRE_PULLED,
  prePullOf,
  removePodConditions,
  setPodCondition,
  setPrePull,
  tokenOf,
  type CachedPod,
  type WantedCondition,
} from '@yurt/apis';
import {
  conditionOf,
  controllerOf,
  ControllerRevisions,
  DaemonSets,
  ignoreNotFound,
  isForbidden,
  isInvalid,
  Jobs,
  keyOf,
  messageOf,
  objectKey,
  Pods,
  ref,
  type ControllerRevision,
  type Draft,
  type Job,
  type ObjectRef,
} from '@yurt/kube';
import { historyOf } from '@yurt/revisions';
import { allow, defineController, read, watch, type CacheReader, type Context, type Requeue } from '@yurt/runtime';
import { awaitsPrePull, planPrePull, type Answer, type PrePullStep } from './pre-pull-plan.ts';
import { hasPendingRequest, planPreheat, type Situation, type Step } from './preheat-plan.ts';
import { pullJobName } from './pull-job.ts';
import {
  isJobOf,
  jobUidOf,
  PullJobs,
  PullPods,
  requesterOf,
  requesterUidOf,
  type PullJob,
  type PullPod,
} from './pull-views.ts';
import { PULL_FAILED } from './requests.ts';

const LATER: Requeue = { afterMs: 3000 };

export const imagePreheat = defineController({
  name: IMAGE_PREHEAT_CONTROLLER,
  aliases: ['imagepreheat'],
  summary: "Fetches the images of a daemon pod's update to its node, when the node or the rollout asks",
  rbac: [
    allow(Pods, ['get']),
    allow(Pods, ['patch'], { subresource: 'status' }),
    // Where owner references are policed, this lets the Job block its pod's deletion.
    allow(Pods, ['update'], { subresource: 'finalizers' }),
    allow(Jobs, ['get', 'create', 'delete']),
  ],

  for: CachedPods,
  only: awaitsAnswer,
  watches: [watch(PullJobs, requesterKey), watch(PullPods, requesterKeyOfPod)],
  reads: [read(DaemonSets), read(ControllerRevisions)],
  reconcile,
});

async function reconcile(cached: CachedPod, context: Context): Promise<Requeue | void> {
  const { cache, client } = context;
  const jobRef = jobRefOf(cached);
  const cachedJob = cache.of(PullJobs).get(keyOf(jobRef));
  const situation = survey(cached, cachedJob, cache);
  const { kind } = plan(situation);
  if (kind === 'none') return;
  if (kind === 'wait') return LATER;

  // Pods and Jobs come by separate watches, so one may show our last write while the other does not yet.
  const [pod, job] = await Promise.all([client.find(Pods, cached), client.find(Jobs, jobRef)]);
  if (pod?.metadata.uid !== cached.metadata.uid || keyOf(jobRefOf(pod)) !== keyOf(jobRef)) return;
  const jobPods = job?.metadata.uid === cachedJob?.metadata.uid ? situation.jobPods : [];
  const step = plan({ ...situation, pod, job, jobPods });
  await apply(step, pod, context);
  // A Job that OpenYurt's manager left behind lacks our label, so no watch reports on it.
  if (step.kind === 'wait' || (step.kind === 'none' && hasPendingRequest(pod))) return LATER;
}

function awaitsAnswer(pod: CachedPod): boolean {
  return hasPendingRequest(pod) || awaitsPrePull(pod);
}

/** A pod whose DaemonSet has changed modes can carry the conditions of both. */
function isForRollout(pod: CachedPod): boolean {
  return awaitsAnswer(pod) ? !hasPendingRequest(pod) : !conditionOf(pod, POD_NEED_UPGRADE);
}

function plan(situation: Situation): Step | PrePullStep {
  return isForRollout(situation.pod) ? planPrePull(situation) : planPreheat(situation);
}

async function apply(step: Step | PrePullStep, pod: CachedPod, context: Context): Promise<void> {
  if (step.kind === 'none' || step.kind === 'wait') return;
  if (step.kind === 'start') return start(step.job, pod, context);
  if (step.kind === 'finish' && step.result) await recordResult(step.result, pod, context);
  if (step.kind === 'answer' && step.answer) await recordAnswer(step.answer, pod, context);
  if (step.discard) await discard(step.discard, context);
}

async function start(job: Draft<Job>, pod: CachedPod, context: Context): Promise<void> {
  const { cache, client, log } = context;
  // The download of a former version would share the link with this one, and count against no limit.
  for (const former of isForRollout(pod) ? cache.of(PullJobs).by(requesterUidOf, pod.metadata.uid) : []) {
    if (isJobOf(former, pod) && former.metadata.namespace === pod.metadata.namespace) await discard(former, context);
  }
  try {
    await client.create(Jobs, job);
  } catch (err) {
    if (!isForbidden(err) && !isInvalid(err)) throw err;
    // A quota or a policy will not give way by itself, and a request left pending would look like a download.
    log.warn({ err }, 'the pull was refused');
    const message = messageOf(err);
    return isForRollout(pod)
      ? recordAnswer({ phase: 'failed', cause: message }, pod, context)
      : recordResult({ type: POD_IMAGE_READY, status: 'False', reason: PULL_FAILED, message }, pod, context);
  }
  log.info({ job: job.metadata.name, node: pod.spec?.nodeName }, 'started to pull images');
}

async function recordResult(result: WantedCondition, pod: CachedPod, { client, log }: Context): Promise<void> {
  const patch = setPodCondition(pod, result, Date.now());
  if (!patch) return;
  await client.patch(Pods, pod, patch, { subresource: 'status' }).catch(ignoreNotFound);
  log.info({ result: result.reason }, 'the pull has ended');
}

async function recordAnswer(answer: Answer, pod: CachedPod, { client, events, log }: Context): Promise<void> {
  const version = tokenOf(pod, PRE_PULLED);
  const request = prePullOf(pod, version);
  const patch =
    answer.phase === 'withdrawn'
      ? removePodConditions(pod, [PRE_PULLED])
      : request && setPrePull(pod, version, { ...request, phase: answer.phase, endedAt: Date.now() });
  if (!patch) return;
  await client.patch(Pods, pod, patch, { subresource: 'status' }).catch(ignoreNotFound);
  log.info({ result: answer.phase }, 'the pull has ended');
  // The condition's message names the version, and the Job is about to go, so only this tells why.
  if (answer.phase === 'failed') events.warning(Pods, pod, 'PrePullFailed', answer.cause);
}

async function discard(job: PullJob, { client }: Context): Promise<void> {
  // By default a Job's pods would be orphaned.
  await client
    .delete(Jobs, job, { preconditions: { uid: job.metadata.uid }, propagationPolicy: 'Background' })
    .catch(ignoreNotFound);
}

function survey(pod: CachedPod, job: PullJob | undefined, cache: CacheReader): Situation {
  const daemonSet = cache.of(DaemonSets).get(objectKey(controllerOf(pod)?.name ?? '', pod.metadata.namespace));
  const history =
    daemonSet && historyOf(daemonSet, cache.of(ControllerRevisions).by(daemonSetUidOfRevision, daemonSet.metadata.uid));
  const jobPods = (job ? cache.of(PullPods).by(jobUidOf, job.metadata.uid) : [])
    // Anyone can name an owner in another namespace.
    .filter(({ metadata }) => metadata.namespace === pod.metadata.namespace);
  return { pod, daemonSet, version: history?.version, job, jobPods };
}

function jobRefOf(pod: CachedPod): ObjectRef {
  return ref(pullJobName(pod, tokenOf(pod, isForRollout(pod) ? PRE_PULLED : POD_NEED_UPGRADE)), pod.metadata.namespace);
}

function requesterKey(job: PullJob): string | undefined {
  const requester = requesterOf(job);
  return requester && objectKey(requester.name, job.metadata.namespace);
}

function requesterKeyOfPod(pod: PullPod, cache: CacheReader): string | undefined {
  const job = cache.of(PullJobs).get(objectKey(controllerOf(pod)?.name ?? '', pod.metadata.namespace));
  return job && requesterKey(job);
}

/** An index. */
function daemonSetUidOfRevision(revision: ControllerRevision): string | undefined {
  return controllerOf(revision)?.uid;
}
