import {
  CONFIG_SOURCE_ANNOTATION,
  daemonSetUidOf,
  isNodeReady,
  isPodReady,
  YurtStaticSets,
  type CachedNode,
  type CachedPod,
  type YurtStaticSet,
} from '@yurt/apis';
import { compareNames, controllerOf, isTerminating, keyOf, objectKey } from '@yurt/kube';
import { hashOn } from './names.ts';
import { isUpstreamHash } from './record.ts';
import { runsTemplate } from './template.ts';

export interface Mirror {
  readonly node: string;
  readonly pod: CachedPod;
  readonly upToDate: boolean;
  readonly ready: boolean;
  readonly nodeReady: boolean;
}

export interface Worker {
  readonly node: string;
  readonly pod: CachedPod;
  /** `failed` halts the rollout. `spent` has succeeded or is for another template, and `leaving` is being deleted. */
  readonly state: 'running' | 'failed' | 'spent' | 'leaving';
  readonly nodeReady: boolean;
}

/** Both lists are in the order of their nodes' names. */
export interface Survey {
  readonly mirrors: readonly Mirror[];
  readonly workers: readonly Worker[];
  readonly counts: { readonly totalNumber: number; readonly readyNumber: number; readonly upgradedNumber: number };
}

/**
 * Picks out a set's mirror pods and workers, and says where each stands. `matches` judges a mirror pod that has no
 * hash; the default needs whole pods.
 */
export function surveyStaticPods(
  set: YurtStaticSet,
  hash: string,
  pods: readonly CachedPod[],
  nodes: { get(name: string): CachedNode | undefined },
  matches: (pod: CachedPod) => boolean = (pod) => runsTemplate(set, pod),
): Survey {
  const place = (pod: CachedPod): Pick<Mirror, 'node' | 'pod' | 'nodeReady'> => {
    const node = pod.spec?.nodeName ?? '';
    return { node, pod, nodeReady: isNodeReady(nodes.get(node)) };
  };
  const byNode = (a: { node: string }, b: { node: string }): number => compareNames(a.node, b.node);

  const mirrors = mirrorPodsOf(set, pods).map((pod): Mirror => {
    const upToDate = hashOn(pod) === undefined ? matches(pod) : hashOn(pod) === hash;
    return { ...place(pod), upToDate, ready: isPodReady(pod) };
  });
  const workers = pods
    .filter((pod) => isWorkerOf(set, pod))
    .map((pod): Worker => ({ ...place(pod), state: stateOf(pod, hash) }));
  const present = [...mirrors, ...workers.filter(({ state }) => state !== 'leaving')];
  return {
    mirrors: mirrors.sort(byNode),
    workers: workers.sort(byNode),
    counts: {
      totalNumber: new Set(present.map(({ node }) => node)).size,
      readyNumber: mirrors.filter(({ ready }) => ready).length,
      upgradedNumber: mirrors.filter(({ upToDate }) => upToDate).length,
    },
  };
}

export function mirrorPodsOf(set: YurtStaticSet, pods: readonly CachedPod[]): CachedPod[] {
  const key = keyOf(set);
  return pods.filter((pod) => mirroredKeyOf(pod) === key && !isTerminating(pod));
}

// By owner, because the name of one set's worker may begin like another's.
export function isWorkerOf({ metadata }: YurtStaticSet, pod: CachedPod): boolean {
  return (
    controllerOf(pod)?.uid === metadata.uid && pod.metadata.namespace === metadata.namespace && !!pod.spec?.nodeName
  );
}

/** An index: the key of the set that a pod would be a worker or a mirror pod of. */
export function setKeyOfPod(pod: CachedPod): string | undefined {
  const owner = controllerOf(pod);
  return owner?.kind === YurtStaticSets.kind ? objectKey(owner.name, pod.metadata.namespace) : mirroredKeyOf(pod);
}

function mirroredKeyOf(pod: CachedPod): string | undefined {
  const { name, namespace, annotations } = pod.metadata;
  const source = annotations?.[CONFIG_SOURCE_ANNOTATION];
  if (source === undefined || source === 'api' || !pod.spec?.nodeName) return undefined;
  // Whatever a daemon pod claims to be, its conditions belong to the DaemonSet updater.
  if (daemonSetUidOf(pod) !== undefined) return undefined;
  const suffix = `-${pod.spec.nodeName}`;
  return name.endsWith(suffix) ? objectKey(name.slice(0, -suffix.length), namespace) : undefined;
}

function stateOf(worker: CachedPod, hash: string): Worker['state'] {
  if (isTerminating(worker)) return 'leaving';
  const phase = worker.status?.phase;
  const its = hashOn(worker);
  // The Go manager halts at any failed worker, and a take-over must not release what it had halted.
  if (phase === 'Failed' && (its === hash || (isUpstreamHash(its) && isUpstreamHash(hash)))) return 'failed';
  return phase === 'Succeeded' || its !== hash ? 'spent' : 'running';
}
