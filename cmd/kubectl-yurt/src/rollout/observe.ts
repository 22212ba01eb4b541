import { CachedNodes, NodeLeases, NodePools, poolOf } from '@yurt/apis';
import type { Fleet } from '@yurt/daemon-pod-updater';
import { defineView, type InformerStatus, type View } from '@yurt/informer';
import { DaemonSets, isNotFound, keyOf, type DaemonSet, type KubeClient, type KubeObject } from '@yurt/kube';
import { historyOf } from '@yurt/revisions';
import { groupBy, listView } from '../lists.ts';
import { follow, isDenial, stillThere, viewOfOne, type Frame } from './follow.ts';
import { controlledBy, podsOf, readHistory, readPods, revisionsOf } from './sources.ts';

/** Why a kind that only refines the picture is missing from it. */
type Gap = 'denied' | 'absent';

/** The fleet as far as the user may see it. */
export interface Sighting extends Fleet {
  readonly gaps?: { readonly leases?: Gap; readonly pools?: Gap };
}

const Pools = defineView(NodePools, {});

export async function observeOnce(client: KubeClient, daemonSet: DaemonSet): Promise<Sighting> {
  stillThere(DaemonSets, daemonSet, daemonSet);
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
export function observe(client: KubeClient, first: DaemonSet, signal: AbortSignal): AsyncIterable<Frame<Sighting>> {
  return follow(client, signal, (cache) => {
    const daemonSets = cache.informer(viewOfOne(DaemonSets, first));
    const revisions = cache.informer(revisionsOf(first));
    const pods = cache.informer(podsOf(first));
    const nodes = cache.informer(CachedNodes);
    const leases = cache.informer(NodeLeases);
    const pools = cache.informer(Pools);
    return {
      needs: () => [daemonSets, revisions, pods, nodes, ...[leases, pools].filter((each) => !gapOf(each))],
      read() {
        const gaps = { leases: gapOf(leases), pools: gapOf(pools) };
        const daemonSet = stillThere(DaemonSets, first, daemonSets.store.get(keyOf(first)));
        return {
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
      },
    };
  });
}
