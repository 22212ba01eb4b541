import { defineView } from '@yurt/informer';
import {
  conditionOf,
  controllerOf,
  Pods,
  type KubeObject,
  type OwnerReference,
  type Pod,
  type PodCondition,
  type StringMap,
} from '@yurt/kube';
import {
  CONFIG_SOURCE_ANNOTATION,
  MIRROR_POD_ANNOTATION,
  ORIGINAL_TOLERATION_ANNOTATIONS,
  POD_IMAGE_READY,
  POD_NEED_UPGRADE,
  PRE_PULLED,
  STATIC_POD_HASH_ANNOTATION,
} from './names.ts';
import { pick } from './pick.ts';
import { POD_FIELDS } from './pod-fields.ts';
import { share } from './share.ts';

/** The fields of a pod that some controller reads, in wire shape. A whole `Pod` is one too. Never write it back. */
export interface CachedPod extends KubeObject {
  readonly metadata: KubeObject['metadata'] & {
    readonly creationTimestamp?: string;
    readonly deletionTimestamp?: string;
    readonly deletionGracePeriodSeconds?: number;
    readonly labels?: StringMap;
    readonly annotations?: StringMap;
    readonly ownerReferences?: readonly Pick<OwnerReference, 'kind' | 'name' | 'uid' | 'controller'>[];
  };
  readonly spec?: Pick<NonNullable<Pod['spec']>, 'nodeName' | 'affinity' | 'tolerations'>;
  readonly status?: {
    /** Only of a YurtStaticSet's workers. */
    readonly phase?: string;
    readonly conditions?: readonly Pick<
      PodCondition,
      'type' | 'status' | 'reason' | 'message' | 'lastTransitionTime' | 'lastProbeTime'
    >[];
    /** Only enough to tell a crash loop. */
    readonly containerStatuses?: readonly ContainerStatus[];
    /** Not on the wire: what is kept of the containers' last states. Read it with `hasCrashed`. */
    readonly crashed?: true;
  };
}

interface ContainerStatus {
  readonly state?: { readonly waiting?: { readonly reason?: string } };
  readonly lastState?: { readonly terminated?: { readonly exitCode?: number; readonly reason?: string } };
}

const CRASH_LOOP = 'CrashLoopBackOff';
/** How a container ends when its node reboots. */
const UNSEEN_ENDS: ReadonlySet<string | undefined> = new Set(['Unknown', 'ContainerStatusUnknown']);
const ANNOTATIONS = [
  MIRROR_POD_ANNOTATION,
  CONFIG_SOURCE_ANNOTATION,
  STATIC_POD_HASH_ANNOTATION,
  ...Object.values(ORIGINAL_TOLERATION_ANNOTATIONS),
];
const LABELS = ['controller-revision-hash', 'pod-template-generation'];
const CONDITIONS: ReadonlySet<string> = new Set([
  'Ready',
  'ContainersReady',
  POD_NEED_UPGRADE,
  POD_IMAGE_READY,
  PRE_PULLED,
]);

export const CachedPods = defineView(Pods, {
  listFromWatchCache: true,
  protobuf: POD_FIELDS,
  subset: ({ metadata, spec, status }): CachedPod => ({
    metadata: {
      name: metadata.name,
      namespace: metadata.namespace,
      uid: metadata.uid,
      resourceVersion: metadata.resourceVersion,
      creationTimestamp: metadata.creationTimestamp,
      deletionTimestamp: metadata.deletionTimestamp,
      deletionGracePeriodSeconds: metadata.deletionGracePeriodSeconds,
      labels: share(pick(metadata.labels, LABELS)),
      annotations: share(pick(metadata.annotations, ANNOTATIONS)),
      ownerReferences: share(
        metadata.ownerReferences?.map(({ kind, name, uid, controller }) => ({
          kind,
          name,
          uid,
          controller,
        })),
      ),
    },
    spec: {
      nodeName: spec?.nodeName,
      tolerations: share(spec?.tolerations),
      // Until a daemon pod is bound, only its affinity tells which node it is for.
      affinity: spec?.nodeName ? undefined : { nodeAffinity: spec?.affinity?.nodeAffinity },
    },
    status: {
      conditions: status?.conditions
        ?.filter(({ type }) => CONDITIONS.has(type))
        .map(({ type, status, reason, message, lastTransitionTime, lastProbeTime }) => ({
          type,
          status,
          reason,
          message,
          lastTransitionTime,
          ...(type === PRE_PULLED && { lastProbeTime }),
        })),
      containerStatuses: isCrashLooping({ status }) ? [{ state: { waiting: { reason: CRASH_LOOP } } }] : undefined,
      ...(hasCrashed({ status }) && { crashed: true }),
      ...(controllerOf({ metadata })?.kind === 'YurtStaticSet' && { phase: status?.phase }),
    },
  }),
});

/** An index: the node that a pod is bound to. */
export function boundNodeOf(pod: CachedPod): string | undefined {
  return pod.spec?.nodeName || undefined;
}

/** An index: the uid of the DaemonSet that controls a pod. */
export function daemonSetUidOf(pod: CachedPod): string | undefined {
  const owner = controllerOf(pod);
  return owner?.kind === 'DaemonSet' ? owner.uid : undefined;
}

/** An index: the node that a daemon pod is for, even before it is bound. */
export function daemonNodeOf(pod: CachedPod): string | undefined {
  if (daemonSetUidOf(pod) === undefined) return undefined;
  if (pod.spec?.nodeName) return pod.spec.nodeName;
  const names = pod.spec?.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms
    .flatMap(({ matchFields = [] }) => matchFields)
    .find(({ key, operator }) => key === 'metadata.name' && operator === 'In')?.values;
  return names?.length === 1 ? names[0] : undefined;
}

export function isPodReady(pod: CachedPod): boolean {
  return conditionOf(pod, 'Ready')?.status === 'True';
}

/** Whether a container was restarted after it failed. Unlike `isCrashLooping`, this holds all through a crash loop. */
export function hasCrashed({ status }: Pick<CachedPod, 'status'>): boolean {
  const failed = ({ lastState }: ContainerStatus): boolean =>
    Boolean(lastState?.terminated?.exitCode) && !UNSEEN_ENDS.has(lastState?.terminated?.reason);
  return status?.crashed ?? status?.containerStatuses?.some(failed) ?? false;
}

export function isCrashLooping({ status }: Pick<CachedPod, 'status'>): boolean {
  return status?.containerStatuses?.some(({ state }) => state?.waiting?.reason === CRASH_LOOP) ?? false;
}
