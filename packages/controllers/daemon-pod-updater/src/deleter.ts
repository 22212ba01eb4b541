import { CachedNodes, CachedPods, daemonNodeOf, daemonSetUidOf, type CachedPod } from '@yurt/apis';
import {
  ApiError,
  DaemonSets,
  formatSelector,
  isConflict,
  isNotFound,
  isTerminating,
  messageOf,
  pause,
  Pods,
  TransportError,
  type DaemonSet,
} from '@yurt/kube';
import { attemptAll, StaleCacheError, type Context } from '@yurt/runtime';
import type { Ledger, Outcome } from './ledger.ts';
import { MAX_DELETIONS } from './plan.ts';
import { isOnline } from './survey.ts';

/** How long a pass waits for its deletions. Slower ones go on behind it, counted in the ledger. */
const PATIENCE_MS = 1000;

/** A former leader's last deletions may not have reached our cache, so they are taken from the API server. */
export async function inheritDeletions(daemonSet: DaemonSet, ledger: Ledger, context: Context<unknown>): Promise<void> {
  const { uid, namespace } = daemonSet.metadata;
  const cached = context.cache.of(CachedPods).by(daemonSetUidOf, uid);
  const labelSelector = formatSelector(daemonSet.spec?.selector ?? {});
  const living = new Set<string>();
  for await (const { items } of context.client.listPages(Pods, { namespace, labelSelector, pageSize: 250 })) {
    for (const pod of items) if (!isTerminating(pod)) living.add(pod.metadata.uid);
  }
  for (const pod of cached) if (!living.has(pod.metadata.uid)) ledger.record(pod, 'deleted', Date.now());
}

export async function deletePods(
  daemonSet: DaemonSet,
  pods: readonly CachedPod[],
  ledger: Ledger,
  context: Context<unknown>,
): Promise<void> {
  const batch = pods.slice(0, MAX_DELETIONS - ledger.sending);
  if (batch.length === 0) return;
  for (const pod of batch) ledger.begin(pod);
  const tasks = batch.map(
    (pod) => async () => ledger.record(pod, await deletePod(daemonSet, pod, context), Date.now()),
  );
  const finished = new AbortController();
  context.inBackground(attemptAll(tasks).finally(() => finished.abort()));
  await pause(PATIENCE_MS, finished.signal);
}

async function deletePod(daemonSet: DaemonSet, pod: CachedPod, context: Context<unknown>): Promise<Outcome> {
  const { cache, client, events, log, signal } = context;
  const { name, uid, resourceVersion } = pod.metadata;
  const node = daemonNodeOf(pod) ?? '';
  // A request can wait its turn for seconds: long enough for the node to drop off.
  const fence = (): void => {
    if (!isOnline(cache.of(CachedNodes).get(node), daemonSet)) throw new StaleCacheError([CachedNodes.resource.plural]);
  };

  try {
    await client.with({ fence }).delete(Pods, pod, { preconditions: { uid, resourceVersion } });
  } catch (err) {
    if (isNotFound(err)) return 'deleted';
    if (isConflict(err)) return 'conflict';
    if (err instanceof StaleCacheError || signal.aborted) return 'withheld';
    log.error({ err, pod: name, node }, 'cannot delete an outdated pod; trying again');
    events.warning(DaemonSets, daemonSet, 'FailedDelete', `Error deleting: ${messageOf(err)}`);
    return mayHaveHappened(err) ? 'unknown' : 'refused';
  }
  log.info({ pod: name, node }, 'deleted an outdated pod');
  events.normal(DaemonSets, daemonSet, 'SuccessfulDelete', `Deleted pod: ${name}`);
  return 'deleted';
}

export function mayHaveHappened(error: unknown): boolean {
  return (
    error instanceof TransportError || (error instanceof ApiError && (error.status >= 500 || error.status === 408))
  );
}
