import { isNodeReady, isProtected, type CachedNode, type NodePool } from '@yurt/apis';
import type { StringMap } from '@yurt/kube';
import { describeAutonomy } from '../node/table.ts';
import { formatAge, printable, type Column } from '../output.ts';

export interface Site {
  readonly pool: NodePool;
  readonly members: readonly CachedNode[];
}

export interface MemberReport {
  readonly name: string;
  readonly ready: boolean;
  readonly leader: boolean;
  readonly autonomy: string;
}

export function poolColumns(now: number): Column<Site>[] {
  return [
    { title: 'NAME', cell: ({ pool }) => pool.metadata.name },
    { title: 'TYPE', cell: ({ pool }) => pool.spec?.type },
    { title: 'READY', cell: ({ members }) => share(members, isNodeReady) },
    { title: 'AUTONOMOUS', cell: ({ members }) => share(members, isProtected) },
    { title: 'LEADERS', cell: ({ pool }) => leaderCount(pool) },
    { title: 'AGE', cell: ({ pool }) => formatAge(pool.metadata.creationTimestamp, now) },
    { title: 'HOST-NETWORK', wide: true, cell: ({ pool }) => String(pool.spec?.hostNetwork ?? false) },
    { title: 'LEADER-NODES', wide: true, cell: ({ pool }) => leadersOf(pool).join(',') },
  ];
}

export function leaderColumn(pool: NodePool): Column<CachedNode> {
  return { title: 'LEADER', cell: (node) => String(isLeader(node, pool)) };
}

export function memberReport(node: CachedNode, pool: NodePool): MemberReport {
  const { name } = node.metadata;
  return { name, ready: isNodeReady(node), leader: isLeader(node, pool), autonomy: describeAutonomy(node) };
}

/** Laid out as by `kubectl describe`. */
export function formatFacts({ pool, members }: Site): string {
  const { metadata, spec = {}, status = {} } = pool;
  const facts: Record<string, string | boolean | readonly string[] | undefined> = {
    Name: metadata.name,
    Type: spec.type,
    'Host network': spec.hostNetwork ?? false,
    Interconnected: spec.interConnectivity ?? false,
    Ready: share(members, isNodeReady),
    Autonomous: share(members, isProtected),
    'Leader election': describeElection(pool),
    Leaders: status.leaderEndpoints?.map(({ nodeName, address }) => `${nodeName} (${address})`),
    'Member labels': pairs(spec.labels),
    'Member annotations': pairs(spec.annotations),
    'Member taints': spec.taints?.map(({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`),
  };
  const width = Math.max(...Object.keys(facts).map(({ length }) => length)) + 3;
  const lines = Object.entries(facts).map(([title, fact]) => {
    const values = [fact ?? []].flat().map((value) => printable(String(value)));
    return `${title}:`.padEnd(width) + (values.join(`\n${' '.repeat(width)}`) || '<none>');
  });
  return lines.join('\n');
}

function describeElection(pool: NodePool): string {
  const { enableLeaderElection, leaderElectionStrategy, leaderNodeLabelSelector } = pool.spec ?? {};
  if (!enableLeaderElection) return 'off';
  const marks = leaderElectionStrategy === 'mark' ? pairs(leaderNodeLabelSelector).join(',') : '';
  return `${leaderCount(pool)} elected among ${marks ? `members with ${marks}` : 'all members'}`;
}

function leaderCount(pool: NodePool): string {
  const { enableLeaderElection, leaderReplicas = 1 } = pool.spec ?? {};
  return enableLeaderElection ? `${leadersOf(pool).length}/${Math.max(leaderReplicas, 1)}` : 'off';
}

function leadersOf({ status }: NodePool): string[] {
  return status?.leaderEndpoints?.map(({ nodeName }) => nodeName) ?? [];
}

function isLeader({ metadata }: CachedNode, pool: NodePool): boolean {
  return leadersOf(pool).includes(metadata.name);
}

function share(members: readonly CachedNode[], counts: (node: CachedNode) => boolean): string {
  return `${members.filter(counts).length}/${members.length}`;
}

function pairs(map: StringMap = {}): string[] {
  return Object.entries(map).map(([key, value]) => `${key}=${value}`);
}
