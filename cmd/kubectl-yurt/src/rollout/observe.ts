import { CachedNodes, NodeLeases, NodePools, poolOf } from '@yurt/apis';
import type { Fleet } from '@yurt/daemon-pod-updater';
import { Cache, defineView, type InformerStatus, type View } from '@yurt/informer';
import {
  ApiError,
  DaemonSets,
  isNotFound,
  isTerminating,
  keyOf,
  messageOf,
  onAbort,
  pause,
  type DaemonSet,
  type KubeClient,
  type KubeObject,
} from '@yurt/kube';
import { historyOf } from '@yurt/revisions';
import { CliError } from '../errors.ts';
import { groupBy, listView } from '../lists.ts';
import { controlledBy, podsOf, readHistory, readPods, revisionsOf } from './sources.ts';

/** Why a kind that only refines the picture is missing from it. */
type Gap = 'denied' | 'absent';

/** The fleet as far as the user may see it. */
export interface Sighting extends Fleet {
  readonly gaps?: { readonly leases?: Gap; readonly pools?: Gap };
}

export interface Observation {
  readonly fleet: Sighting;
  /** Set while changes may be missing, when no conclusion must be drawn. */
  readonly trouble?: string;
}

/** A steady pace bounds the work and the output however busy the fleet is, and lets `minReadySeconds` run out. */
const FRAME_MS = 250;

const Pools = defineView(NodePools, {});

export async function observeOnce(client: KubeClient, daemonSet: DaemonSet): Promise<Sighting> {
  if (isTerminating(daemonSet)) throw deleted(daemonSet);
  const [history, pods, nodes, leases, pools] = await Promise.all([
    readHistory(client, daemonSet),
    readPods(client, daemonSet),
    listView(client, CachedNodes),
    listIfAble(client, NodeLeases),
    listIfAble(client, Pools),
  ]);
  const members = groupBy(nodes, poolOf);
  return {
    daemonSet,
    history,
    pods,
    nodes: byName(nodes),
    leases: byName(leases.objects),
    pools: byName(pools.objects),
    membersOf: (pool) => members.get(pool) ?? [],
    gaps: { leases: leases.gap, pools: pools.gap },
    now: Date.now(),
  };
}

function byName<T extends KubeObject>(objects: readonly T[]): Map<string, T> {
  return new Map(objects.map((object) => [object.metadata.name, object]));
}

async function listIfAble<T extends KubeObject>(
  client: KubeClient,
  view: View<T>,
): Promise<{ objects: T[]; gap?: Gap }> {
  try {
    return { objects: await listView(client, view) };
  } catch (error) {
    if (isNotFound(error)) return { objects: [], gap: 'absent' };
    if (isDenial(error)) return { objects: [], gap: 'denied' };
    throw error;
  }
}

function gapOf({ state, lastError }: InformerStatus): Gap | undefined {
  if (state === 'absent') return 'absent';
  return isDenial(lastError) ? 'denied' : undefined;
}

/** Follows a DaemonSet through lost connections until the signal aborts. Throws if it is deleted or access is denied. */
export async function* observe(client: KubeClient, first: DaemonSet, signal: AbortSignal): AsyncGenerator<Observation> {
  const { name, namespace, uid } = first.metadata;
  const cache = new Cache(client, { maxBackoffMs: 2000 });
  const daemonSets = cache.informer(defineView(DaemonSets, { namespace, fieldSelector: `metadata.name=${name}` }));
  const revisions = cache.informer(revisionsOf(first));
  const pods = cache.informer(podsOf(first));
  const nodes = cache.informer(CachedNodes);
  const leases = cache.informer(NodeLeases);
  const pools = cache.informer(Pools);
  const stopping = new AbortController();
  const forget = onAbort(signal, () => stopping.abort());
  const running = cache.run(stopping.signal);

  try {
    for (; !signal.aborted; await pause(FRAME_MS, signal)) {
      const gaps = { leases: gapOf(leases), pools: gapOf(pools) };
      const informers = [daemonSets, revisions, pods, nodes, ...[leases, pools].filter((each) => !gapOf(each))];
      const errors = informers.map(({ lastError }) => lastError).filter((error) => error !== undefined);
      const denial = errors.find(isDenial);
      if (denial) throw denial;
      if (informers.some(({ state }) => state === 'syncing')) {
        if (errors.length === 0) continue;
        throw new CliError(messageOf(errors[0]), { cause: errors[0] });
      }

      const daemonSet = daemonSets.store.get(keyOf(first));
      if (daemonSet?.metadata.uid !== uid || isTerminating(daemonSet)) throw deleted(first);
      const fleet: Sighting = {
        daemonSet,
        history: historyOf(daemonSet, [...revisions.store.values()]),
        pods: controlledBy(daemonSet, pods.store.values()),
        nodes: nodes.store,
        // Someone who may list them but not watch has a store that never changes.
        leases: gaps.leases ? undefined : { get: (node) => leases.store.get(`${NodeLeases.namespace}/${node}`) },
        pools: gaps.pools ? undefined : pools.store,
        membersOf: (pool) => nodes.store.by(poolOf, pool),
        gaps,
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

export function isDenial(error: unknown): error is ApiError {
  return error instanceof ApiError && (error.status === 401 || error.status === 403);
}

function deleted({ metadata }: DaemonSet): CliError {
  return new CliError(`daemonset "${metadata.name}" has been deleted`);
}
