import { defineView } from '@yurt/informer';
import { controllerOf, Jobs, Pods, type KubeObject, type OwnerReference } from '@yurt/kube';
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
  readonly status?: { readonly containerStatuses?: readonly { readonly imageID?: string }[] };
}

function identityOf({ metadata }: Owned): Owned['metadata'] {
  const { name, namespace, uid, resourceVersion, deletionTimestamp, ownerReferences } = metadata;
  return { name, namespace, uid, resourceVersion, deletionTimestamp, ownerReferences };
}

export const PullJobs = defineView(Jobs, {
  labelSelector: PULL_LABEL,
  subset: (job): PullJob => ({
    metadata: identityOf(job),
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
    metadata: identityOf(pod),
    status: { containerStatuses: pod.status?.containerStatuses?.map(({ imageID }) => ({ imageID })) },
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
