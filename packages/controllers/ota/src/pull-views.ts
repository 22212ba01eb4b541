import type { CachedPod } from '@yurt/apis';
import { defineView } from '@yurt/informer';
import { controllerOf, identityOf, isTerminating, Jobs, Pods, type KubeObject, type OwnerReference } from '@yurt/kube';
import { PULL_LABEL } from './pull-job.ts';

interface Owned extends KubeObject {
  readonly metadata: KubeObject['metadata'] & {
    readonly deletionTimestamp?: string;
    readonly ownerReferences?: readonly OwnerReference[];
  };
}

/** What is read of a pull's Job. A whole `Job` is one too. */
export interface PullJob extends Owned {
  readonly status?: {
    readonly succeeded?: number;
    readonly conditions?: readonly { readonly type: string; readonly status: string }[];
  };
}

/** What is read of such a Job's pod. */
export interface PullPod extends Owned {
  readonly status?: { readonly containerStatuses?: readonly PullStatus[] };
}

interface PullStatus {
  readonly imageID?: string;
  /** Only if the image cannot be had. */
  readonly state?: { readonly waiting?: { readonly reason?: string; readonly message?: string } };
}

const PULL_ERRORS: ReadonlySet<string | undefined> = new Set(['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName']);
const MAX_MESSAGE = 512;

function pullStatusOf({ imageID, state }: PullStatus): PullStatus {
  const { reason, message } = state?.waiting ?? {};
  if (imageID || !PULL_ERRORS.has(reason)) return { imageID };
  return { state: { waiting: { reason, message: message?.slice(0, MAX_MESSAGE) } } };
}

function ownedMetadataOf({ metadata }: Owned): Owned['metadata'] {
  const { deletionTimestamp, ownerReferences } = metadata;
  return { ...identityOf({ metadata }), deletionTimestamp, ownerReferences };
}

export const PullJobs = defineView(Jobs, {
  labelSelector: PULL_LABEL,
  subset: (job): PullJob => ({
    metadata: ownedMetadataOf(job),
    status: {
      succeeded: job.status?.succeeded,
      conditions: job.status?.conditions?.map(({ type, status }) => ({ type, status })),
    },
  }),
});

/** A watch of its own, so that the fleet's other pods need not carry their image IDs. */
export const PullPods = defineView(Pods, {
  labelSelector: PULL_LABEL,
  subset: (pod): PullPod => ({
    metadata: ownedMetadataOf(pod),
    status: { containerStatuses: pod.status?.containerStatuses?.map(pullStatusOf) },
  }),
});

/** An index. */
export function jobUidOf(pod: PullPod): string | undefined {
  return controllerOf(pod)?.uid;
}

/** The daemon pod that a Job pulls for. */
export function requesterOf(job: PullJob): OwnerReference | undefined {
  return job.metadata.ownerReferences?.find(({ kind }) => kind === 'Pod');
}

/** An index. */
export function requesterUidOf(job: PullJob): string | undefined {
  return requesterOf(job)?.uid;
}

/** Whether a Job works for this pod, and not for a former one of its name. */
export function isJobOf(job: PullJob, pod: CachedPod): boolean {
  return requesterUidOf(job) === pod.metadata.uid && !isTerminating(job);
}

/** An image without a `true` program fails its container, but has been fetched all the same. */
export function hasItsImages({ status }: PullPod): boolean {
  const containers = status?.containerStatuses ?? [];
  return containers.length > 0 && containers.every(({ imageID }) => imageID);
}
