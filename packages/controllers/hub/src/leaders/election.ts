import { isIP } from 'node:net';
import { isNodeReady, NODE_POOL_LABEL, type CachedNode, type NodePool } from '@yurt/apis';
import { compareNames, toTime } from '@yurt/kube';

export interface Leader {
  readonly nodeName: string;
  readonly address: string;
}

/** A merge patch of a pool's status. */
export interface LeaderStatus {
  readonly leaderEndpoints?: readonly Leader[] | null;
  readonly leaderNum: number | null;
  readonly leaderLastElectedTime?: string;
}

/** Where the other hubs would reach this node, if it is fit to lead. IPv4 comes first: YurtHub cannot dial IPv6. */
export function leaderAddressOf(node: CachedNode): string | undefined {
  if (!isNodeReady(node)) return undefined;
  const internal = (node.status?.addresses ?? []).filter(({ type }) => type === 'InternalIP');
  return (internal.find(({ address }) => isIP(address) === 4) ?? internal.find(({ address }) => isIP(address)))
    ?.address;
}

/** Sitting leaders stay for as long as they are fit, since a change makes every hub of the pool list again. */
export function planLeaders(pool: NodePool, members: readonly CachedNode[], now: number): LeaderStatus | undefined {
  const sitting = pool.status?.leaderEndpoints ?? [];
  const leaders = pool.spec?.enableLeaderElection ? elect(pool, sitting, members) : [];
  const leaderNum = leaders.length || null;
  if (leaders.length === sitting.length && leaders.every((leader, at) => leader === sitting[at])) {
    return (pool.status?.leaderNum ?? 0) === leaders.length ? undefined : { leaderNum };
  }
  return { leaderEndpoints: leaderNum ? leaders : null, leaderNum, leaderLastElectedTime: toTime(now) };
}

function elect(pool: NodePool, sitting: readonly Leader[], members: readonly CachedNode[]): Leader[] {
  const required = requiredLabels(pool);
  const candidates = new Map<string, string>();
  for (const node of members) {
    const { name, labels } = node.metadata;
    const address = leaderAddressOf(node);
    if (address && required.every(([key, value]) => labels?.[key] === value)) candidates.set(name, address);
  }
  const kept = sitting.filter(
    ({ nodeName, address }) => candidates.get(nodeName) === address && candidates.delete(nodeName),
  );
  const others = [...candidates]
    .map(([nodeName, address]) => ({ nodeName, address }))
    .toSorted((a, b) => compareNames(a.nodeName, b.nodeName));
  return [...kept, ...others].slice(0, Math.max(1, pool.spec?.leaderReplicas ?? 1));
}

/** A strategy that admission would have refused counts as `mark`, so that no node leads that was meant not to. */
function requiredLabels({ spec }: NodePool): [string, unknown][] {
  if ((spec?.leaderElectionStrategy || 'random') === 'random') return [];
  return Object.entries(spec?.leaderNodeLabelSelector ?? {}).filter(([key]) => key !== NODE_POOL_LABEL);
}
