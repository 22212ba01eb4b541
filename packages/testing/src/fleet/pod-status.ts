import { createHash } from 'node:crypto';
import { conditionOf, toTime, type Pod, type PodCondition } from '@yurt/kube';

export interface PodBehaviour {
  readonly kind: 'ready' | 'never-ready' | 'crash-loop' | 'pulling' | 'image-pull-failure' | 'succeed' | 'fail';
  /** Until then the pod runs without being ready. Counted from when its kubelet first saw it. */
  readonly afterMs?: number;
  /** How long it takes to stop once it is deleted. `Infinity` leaves it terminating. */
  readonly terminationMs?: number;
}

export interface PodFacts {
  readonly kind: PodBehaviour['kind'];
  readonly podIP: string;
  readonly hostIP: string;
  readonly now: number;
}

type PodStatus = NonNullable<Pod['status']>;
type ContainerStatus = NonNullable<PodStatus['containerStatuses']>[number];
type Container = NonNullable<Pod['spec']>['containers'][number];

const PHASES: Readonly<Record<PodBehaviour['kind'], string>> = {
  ready: 'Running',
  'never-ready': 'Running',
  'crash-loop': 'Running',
  pulling: 'Pending',
  'image-pull-failure': 'Pending',
  succeed: 'Succeeded',
  fail: 'Failed',
};

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** The kubelet's part of the status, as a strategic patch; undefined if the pod already says as much. */
export function statusPatch(pod: Pod, facts: PodFacts): object | undefined {
  const { kind, hostIP } = facts;
  const now = toTime(facts.now);
  const podIP = pod.status?.podIP ?? (pod.spec?.hostNetwork ? hostIP : facts.podIP);
  const startTime = pod.status?.startTime ?? now;
  const statusOf = (container: Container, as: PodBehaviour['kind']): ContainerStatus =>
    containerStatus(container, as, pod.metadata.uid, startTime);
  const status = {
    phase: PHASES[kind],
    conditions: conditions(pod, kind, now),
    startTime,
    hostIP,
    hostIPs: [{ ip: hostIP }],
    podIP,
    podIPs: [{ ip: podIP }],
    initContainerStatuses: pod.spec?.initContainers?.map((container) =>
      container.restartPolicy === 'Always'
        ? statusOf(container, kind)
        : { ...statusOf(container, 'succeed'), ready: true },
    ),
    containerStatuses: pod.spec?.containers.map((container) => statusOf(container, kind)),
  };

  const gist = ({ phase, containerStatuses = [] }: PodStatus = {}): string =>
    JSON.stringify([phase, containerStatuses.map((it) => [it.image, it.ready, it.state?.waiting?.reason])]);
  const isCurrent =
    gist(status) === gist(pod.status) &&
    status.conditions.every((condition) => conditionOf(pod, condition.type)?.status === condition.status);
  if (isCurrent) return undefined;
  // A merge would keep the reason of an earlier failure.
  return {
    ...status,
    conditions: status.conditions.map((condition) => ({
      ...condition,
      reason: condition.reason ?? null,
      message: null,
    })),
  };
}

function conditions(pod: Pod, kind: PodBehaviour['kind'], now: string): PodCondition[] {
  const condition = (type: string, holds: boolean, reason?: string, since = now): PodCondition => {
    const status = holds ? 'True' : 'False';
    const before = conditionOf(pod, type);
    const lastTransitionTime = before?.status === status ? (before.lastTransitionTime ?? since) : since;
    return { type, status, lastTransitionTime, reason: holds ? undefined : reason };
  };
  const ending = kind === 'succeed' ? 'PodCompleted' : kind === 'fail' ? 'PodFailed' : undefined;
  const containers = condition('ContainersReady', kind === 'ready', ending ?? 'ContainersNotReady');
  const gates = pod.spec?.readinessGates ?? [];
  const areGatesOpen = gates.every(({ conditionType }) => conditionOf(pod, conditionType)?.status === 'True');
  return [
    condition('PodReadyToStartContainers', !ending),
    condition('Initialized', true),
    // A kubelet never knew that the node controller cleared Ready, so it brings back the original time.
    condition(
      'Ready',
      kind === 'ready' && areGatesOpen,
      containers.reason ?? 'ReadinessGatesNotReady',
      gates.length > 0 ? now : containers.lastTransitionTime,
    ),
    containers,
    condition('PodScheduled', true),
  ];
}

function containerStatus(
  { name, image = '' }: Container,
  kind: PodBehaviour['kind'],
  uid: string,
  startedAt: string,
): ContainerStatus {
  const base = { name, image, imageID: '', ready: false, started: false, restartCount: 0 };
  const created = {
    ...base,
    imageID: image.includes('@') ? image : `${image.replace(/:[^/:]*$/, '')}@sha256:${sha256(image)}`,
    containerID: `containerd://${sha256(uid + name)}`,
  };
  const ended = (exitCode: number): ContainerStatus['state'] => ({
    terminated: { exitCode, reason: exitCode ? 'Error' : 'Completed', startedAt, finishedAt: startedAt },
  });
  switch (kind) {
    case 'ready':
    case 'never-ready':
      return { ...created, ready: kind === 'ready', started: true, state: { running: { startedAt } } };
    case 'crash-loop':
      return { ...created, restartCount: 3, state: { waiting: { reason: 'CrashLoopBackOff' } }, lastState: ended(1) };
    case 'pulling':
      return { ...base, state: { waiting: { reason: 'ContainerCreating' } } };
    case 'image-pull-failure':
      return {
        ...base,
        state: { waiting: { reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}"` } },
      };
    case 'succeed':
    case 'fail':
      return { ...created, state: ended(kind === 'fail' ? 1 : 0) };
  }
}
