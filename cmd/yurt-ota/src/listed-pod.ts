import { isPodReady, POD_IMAGE_READY } from '@yurt/apis';
import { conditionOf, controllerOf, identityOf, type KubeObject, type Pod } from '@yurt/kube';
import { otaStateOf, type OtaState } from '@yurt/ota';

/** A pod in an owner's terms. */
export interface PodSummary {
  readonly namespace: string;
  readonly name: string;
  /** Stays the same when the pod is replaced. */
  readonly workload: string;
  readonly kind: 'daemon' | 'static' | 'other';
  readonly images: readonly string[];
  readonly ready: boolean;
  readonly state: OtaState;
  readonly detail?: string;
}

/** Whole pods are only ever passed on, so they are kept as the bytes that are served and saved. */
export interface ListedPod extends KubeObject {
  readonly json: Buffer;
  readonly summary: PodSummary;
}

export function toListedPod(pod: Pod): ListedPod {
  return {
    metadata: identityOf(pod),
    json: Buffer.from(JSON.stringify(pod)),
    summary: summarize(pod),
  };
}

/** The kubelet names a static pod after its manifest's pod and its node. */
export function staticSetOf({ metadata: { name }, spec }: Pod): string | undefined {
  const suffix = `-${spec?.nodeName}`;
  return name.endsWith(suffix) ? name.slice(0, -suffix.length) : undefined;
}

function summarize(pod: Pod): PodSummary {
  const { name, namespace = '' } = pod.metadata;
  const state = otaStateOf(pod);
  return {
    namespace,
    name,
    ...workloadOf(pod),
    images: pod.spec?.containers.flatMap(({ image }) => image ?? []) ?? [],
    ready: isPodReady(pod),
    state,
    detail: state === 'download-failed' ? conditionOf(pod, POD_IMAGE_READY)?.message : waitingReasonOf(pod),
  };
}

function workloadOf(pod: Pod): Pick<PodSummary, 'workload' | 'kind'> {
  const { name, labels } = pod.metadata;
  const owner = controllerOf(pod);
  if (!owner) return { workload: name, kind: 'other' };
  if (owner.kind === 'DaemonSet') return { workload: owner.name, kind: 'daemon' };
  if (owner.kind === 'Node') return { workload: staticSetOf(pod) ?? name, kind: 'static' };
  // A Deployment has a ReplicaSet for each version, named after itself and this label.
  const version = `-${labels?.['pod-template-hash']}`;
  return { workload: owner.name.endsWith(version) ? owner.name.slice(0, -version.length) : owner.name, kind: 'other' };
}

function waitingReasonOf({ status }: Pod): string | undefined {
  const containers = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  return containers.map(({ state }) => state?.waiting?.reason).find(Boolean);
}
