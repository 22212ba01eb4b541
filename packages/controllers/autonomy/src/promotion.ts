import {
  CachedNodes,
  CachedPods,
  isCrashLooping,
  isNodeReady,
  isPodReady,
  isProtected,
  type CachedNode,
  type CachedPod,
} from '@yurt/apis';
import type { WebhookContext } from '@yurt/admission';
import { conditionOf, objectKey, sleep } from '@yurt/kube';

/** What an address of an Endpoints object and an endpoint of an EndpointSlice have in common. */
export interface Backend {
  readonly nodeName?: string;
  readonly targetRef?: { readonly namespace?: string; readonly name?: string; readonly uid?: string };
}

/** `unsure`: the cache has yet to see why the pod is not ready. */
export type Standing = 'promote' | 'leave' | 'unsure';

const MAX_WAIT_MS = 1000;
const POLL_MS = 10;
const JUST_RETURNED_MS = 30_000;

/** Whether a backend that is about to be written as not ready has nothing against it but its node's silence. */
export function standingOf(backend: Backend, node: CachedNode | undefined, pod: CachedPod | undefined): Standing {
  if (!isProtected(node) || !pod) return 'leave';
  const { uid = pod.metadata.uid } = backend.targetRef ?? {};
  if (uid !== pod.metadata.uid || hasOwnFault(pod)) return 'leave';
  if (isPodReady(pod)) return 'unsure';
  return isMarked(pod) ? 'promote' : 'leave';
}

/** Whether a pod is not ready only because a node controller says so. One that has never reported is not. */
export function isMarked(pod: CachedPod): boolean {
  return conditionOf(pod, 'Ready')?.status === 'False' && !hasOwnFault(pod);
}

/** A node controller turns `Ready` false and touches none of these, so they are the kubelet's own word. */
function hasOwnFault(pod: CachedPod): boolean {
  return (
    isCrashLooping(pod) ||
    conditionOf(pod, 'ContainersReady')?.status === 'False' ||
    conditionOf(pod, 'Ready')?.reason === 'ReadinessGatesNotReady'
  );
}

/** Those of these not-ready backends that are to stay ready. It waits for a lagging cache for a second in all. */
export async function choosePromoted<T extends Backend>(
  backends: readonly T[],
  namespace: string | undefined,
  { cache, signal }: Pick<WebhookContext, 'cache' | 'signal'>,
): Promise<ReadonlySet<T>> {
  const nodeOf = ({ nodeName = '' }: T): CachedNode | undefined => cache.of(CachedNodes).get(nodeName);
  const podOf = ({ targetRef }: T): CachedPod | undefined =>
    cache.of(CachedPods).get(objectKey(targetRef?.name ?? '', targetRef?.namespace || namespace));

  const promoted = new Set<T>();
  /** Gives those that cannot be decided yet. */
  const decide = (candidates: readonly T[]): T[] =>
    candidates.filter((backend) => {
      const standing = standingOf(backend, nodeOf(backend), podOf(backend));
      if (standing === 'promote') promoted.add(backend);
      return standing === 'unsure';
    });

  const deadline = performance.now() + MAX_WAIT_MS;
  let unsure = decide(backends);
  while (unsure.length > 0 && performance.now() < deadline) {
    await sleep(POLL_MS, signal);
    unsure = decide(unsure);
  }
  // With no word on the pod, the likelier cause is the node if that is down, and a probe if it is up.
  for (const backend of unsure) if (isOrWasJustDown(nodeOf(backend))) promoted.add(backend);
  return promoted;
}

/** Just after a node's return it may be the writer that is behind, still acting on the outage. */
function isOrWasJustDown(node: CachedNode | undefined): boolean {
  if (!node || !isNodeReady(node)) return true;
  return Math.abs(Date.now() - Date.parse(conditionOf(node, 'Ready')?.lastTransitionTime ?? '')) < JUST_RETURNED_MS;
}
