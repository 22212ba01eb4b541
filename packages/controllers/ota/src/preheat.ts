import { CachedPods, POD_IMAGE_READY, POD_NEED_UPGRADE, setPodCondition, tokenOf, type CachedPod } from '@yurt/apis';
import {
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
  type ObjectRef,
} from '@yurt/kube';
import { historyOf } from '@yurt/revisions';
import { allow, defineController, read, watch, type CacheReader, type Context, type Requeue } from '@yurt/runtime';
import { hasPendingRequest, planPreheat, type Situation, type Step } from './preheat-plan.ts';
import { pullJobName } from './pull-job.ts';
import { jobUidOf, PullJobs, PullPods, requesterOf, type PullJob, type PullPod } from './pull-views.ts';
import { PULL_FAILED } from './requests.ts';

const LATER: Requeue = { afterMs: 3000 };

export const imagePreheat = defineController({
  name: 'image-preheat-controller',
  aliases: ['imagepreheat'],
  summary: "Fetches the images of a daemon pod's OTA update to its node, when the node asks",
  rbac: [
    allow(Pods, ['get']),
    allow(Pods, ['patch'], { subresource: 'status' }),
    // Where owner references are policed, this lets the Job block its pod's deletion.
    allow(Pods, ['update'], { subresource: 'finalizers' }),
    allow(Jobs, ['get', 'create', 'delete']),
  ],

  for: CachedPods,
  only: hasPendingRequest,
  watches: [watch(PullJobs, requesterKey), watch(PullPods, requesterKeyOfPod)],
  reads: [read(DaemonSets), read(ControllerRevisions)],
  reconcile,
});

async function reconcile(cached: CachedPod, context: Context): Promise<Requeue | void> {
  const { cache, client } = context;
  const jobRef = jobRefOf(cached);
  const cachedJob = cache.of(PullJobs).get(keyOf(jobRef));
  const situation = survey(cached, cachedJob, cache);
  const { kind } = planPreheat(situation);
  if (kind === 'none') return;
  if (kind === 'wait') return LATER;

  // Pods and Jobs come by separate watches, so one may show our last write while the other does not yet.
  const [pod, job] = await Promise.all([client.find(Pods, cached), client.find(Jobs, jobRef)]);
  if (pod?.metadata.uid !== cached.metadata.uid || keyOf(jobRefOf(pod)) !== keyOf(jobRef)) return;
  const jobPods = job?.metadata.uid === cachedJob?.metadata.uid ? situation.jobPods : [];
  const step = planPreheat({ ...situation, pod, job, jobPods });
  await apply(step, pod, context);
  // A Job that OpenYurt's manager left behind lacks our label, so no watch reports on it.
  if (step.kind === 'wait' || (step.kind === 'none' && hasPendingRequest(pod))) return LATER;
}

async function apply(step: Step, pod: CachedPod, context: Context): Promise<void> {
  const { client, log } = context;
  if (step.kind === 'start') {
    try {
      await client.create(Jobs, step.job);
    } catch (err) {
      if (!isForbidden(err) && !isInvalid(err)) throw err;
      // A quota or a policy will not give way by itself, and a request left pending would look like a download.
      log.warn({ err }, 'the pull was refused');
      const result = { type: POD_IMAGE_READY, status: 'False', reason: PULL_FAILED, message: messageOf(err) } as const;
      return apply({ kind: 'finish', result }, pod, context);
    }
    log.info({ job: step.job.metadata.name, node: pod.spec?.nodeName }, 'started to pull images');
  }
  if (step.kind !== 'finish') return;
  const { result, discard } = step;
  const patch = result && setPodCondition(pod, result, Date.now());
  if (patch) {
    await client.patch(Pods, pod, patch, { subresource: 'status' }).catch(ignoreNotFound);
    log.info({ result: result.reason }, 'the pull has ended');
  }
  if (!discard) return;
  // By default a Job's pods would be orphaned.
  await client
    .delete(Jobs, discard, { preconditions: { uid: discard.metadata.uid }, propagationPolicy: 'Background' })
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
  return ref(pullJobName(pod, tokenOf(pod, POD_NEED_UPGRADE)), pod.metadata.namespace);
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
