import { CachedNodes } from '@yurt/apis';
import type { Fleet } from '@yurt/daemon-pod-updater';
import { Cache, defineView } from '@yurt/informer';
import {
  ApiError,
  DaemonSets,
  isTerminating,
  keyOf,
  messageOf,
  onAbort,
  pause,
  type DaemonSet,
  type KubeClient,
} from '@yurt/kube';
import { historyOf } from '@yurt/revisions';
import { CliError } from '../errors.ts';
import { listView } from '../lists.ts';
import { controlledBy, podsOf, readHistory, readPods, revisionsOf } from './sources.ts';

export interface Observation {
  readonly fleet: Fleet;
  /** Set while changes may be missing, when no conclusion must be drawn. */
  readonly trouble?: string;
}

/** A steady pace bounds the work and the output however busy the fleet is, and lets `minReadySeconds` run out. */
const FRAME_MS = 250;

export async function observeOnce(client: KubeClient, daemonSet: DaemonSet): Promise<Fleet> {
  if (isTerminating(daemonSet)) throw deleted(daemonSet);
  const [history, pods, nodes] = await Promise.all([
    readHistory(client, daemonSet),
    readPods(client, daemonSet),
    listView(client, CachedNodes),
  ]);
  return { daemonSet, history, pods, nodes: new Map(nodes.map((node) => [keyOf(node), node])), now: Date.now() };
}

/** Follows a DaemonSet through lost connections until the signal aborts. Throws if it is deleted or access is denied. */
export async function* observe(client: KubeClient, first: DaemonSet, signal: AbortSignal): AsyncGenerator<Observation> {
  const { name, namespace, uid } = first.metadata;
  const cache = new Cache(client, { maxBackoffMs: 2000 });
  const daemonSets = cache.informer(defineView(DaemonSets, { namespace, fieldSelector: `metadata.name=${name}` }));
  const revisions = cache.informer(revisionsOf(first));
  const pods = cache.informer(podsOf(first));
  const nodes = cache.informer(CachedNodes);
  const stopping = new AbortController();
  const forget = onAbort(signal, () => stopping.abort());
  const running = cache.run(stopping.signal);

  try {
    for (; !signal.aborted; await pause(FRAME_MS, signal)) {
      const { informers } = cache;
      const errors = informers.map(({ lastError }) => lastError).filter((error) => error !== undefined);
      const denial = errors.find(isDenial);
      if (denial) throw denial;
      if (informers.some(({ state }) => state === 'syncing')) {
        if (errors.length === 0) continue;
        throw new CliError(messageOf(errors[0]), { cause: errors[0] });
      }

      const daemonSet = daemonSets.store.get(keyOf(first));
      if (daemonSet?.metadata.uid !== uid || isTerminating(daemonSet)) throw deleted(first);
      const fleet = {
        daemonSet,
        history: historyOf(daemonSet, [...revisions.store.values()]),
        pods: controlledBy(daemonSet, pods.store.values()),
        nodes: nodes.store,
        now: Date.now(),
      };
      const isFresh = informers.every(({ state }) => state === 'fresh');
      yield { fleet, trouble: isFresh ? undefined : 'lost touch with the API server' };
    }
  } finally {
    forget();
    stopping.abort();
    await running;
  }
}

function isDenial(error: unknown): error is ApiError {
  return error instanceof ApiError && (error.status === 401 || error.status === 403);
}

function deleted({ metadata }: DaemonSet): CliError {
  return new CliError(`daemonset "${metadata.name}" has been deleted`);
}
