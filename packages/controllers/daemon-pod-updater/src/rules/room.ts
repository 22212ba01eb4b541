import type { CachedPod } from '@yurt/apis';
import { nodesAllowed } from '../budget.ts';
import type { Policy } from '../policy.ts';
import { isOnline, type Fleet } from '../survey.ts';
import { PATIENCE_MS } from '../waitlist.ts';
import type { Tally } from './failures.ts';
import { renewalOf } from './outcome.ts';
import type { Progress } from './progress.ts';

export type Outdated = Progress & { readonly pod: CachedPod };

/** One budget: the fleet's, or a pool's. */
export interface Room {
  readonly allowed: number;
  readonly used: number;
  /** The part of `used` that failed nodes hold. */
  readonly failed: number;
  /** The part of `failed` that is recovering and may yet come right. */
  readonly recovering: number;
}

export interface Rooms {
  readonly fleet: Room;
  /** Empty without a budget per pool. */
  readonly pools: ReadonlyMap<string, Room>;
}

export interface RoomFacts {
  readonly fleet: Fleet;
  readonly policy: Policy;
  readonly nodes: readonly Progress[];
  readonly tally: Tally;
  readonly allowed: number;
  readonly vacant: number;
  readonly openWaves: number;
}

/** A kubelet renews its Lease every ten seconds. */
const LEASE_OVERDUE_MS = 15_000;

export function isOutdated(node: Progress): node is Outdated {
  return node.revision === 'outdated';
}

/**
 * A node that returns in mid-update can look offline while its pods already move. They then bear the time of its
 * return, which hides that it was lost after it was touched. So it keeps its place for a while after they last moved.
 */
export function heldUntil({ state, revision, failure, touchedAt }: Progress): number | undefined {
  const mayBeBack = state === 'offline' && revision !== 'outdated' && !failure && touchedAt !== undefined;
  return mayBeBack ? touchedAt + PATIENCE_MS : undefined;
}

/** Whether a node is, or may be, without a working pod on this rollout's account. */
function usesBudget(node: Progress, { fleet, tally, openWaves }: RoomFacts): boolean {
  if (tally.isAccepted(node)) return false;
  if (fleet.now < (heldUntil(node) ?? 0)) return true;
  // A release that knocks nodes offline must not free its own budget.
  if (node.state === 'offline') return node.failure !== undefined && !tally.isTolerated(node) && !tally.isExcused(node);
  // Or the broken pods of a later wave would keep the fix from the first one.
  if (node.wave >= openWaves && fleet.now >= (node.brokenAt ?? Infinity)) return false;
  const isInDoubt = node.pod && fleet.deletions?.get(node.pod.metadata.uid) === 'unconfirmed';
  return node.state !== 'available' || Boolean(node.awaitsHeartbeat || isInDoubt);
}

export function measureRooms(facts: RoomFacts): Rooms {
  const { fleet, policy, nodes, allowed, vacant } = facts;
  const roomOf = (members: readonly Progress[], size: number, missing: number): Room => {
    const users = members.filter((node) => usesBudget(node, facts));
    const failed = users.filter(({ failure }) => failure);
    const recovering = failed.filter(({ dueAt }) => dueAt !== undefined).length;
    return { allowed: size, used: users.length + missing, failed: failed.length, recovering };
  };

  const pools = new Map<string, Room>();
  const { maxUnavailablePerPool: budget } = policy;
  if (budget) {
    const byPool = new Map<string, Progress[]>();
    for (const node of nodes) {
      if (node.pool === undefined) continue;
      const members = byPool.get(node.pool) ?? [];
      members.push(node);
      byPool.set(node.pool, members);
    }
    for (const [pool, members] of byPool) {
      // Only the count of nodes between two pods is known, so any member without a pod may be one.
      const names = new Set(members.map(({ node }) => node));
      const suspects = (vacant > 0 ? fleet.membersOf?.(pool) : [])?.filter(
        (node) =>
          !names.has(node.metadata.name) &&
          (isOnline(node, fleet.daemonSet) || fleet.returning?.has(node.metadata.name)),
      );
      const missing = Math.min(vacant, suspects?.length ?? vacant);
      pools.set(pool, roomOf(members, nodesAllowed(budget, members.length + missing), missing));
    }
  }
  return { fleet: roomOf(nodes, allowed, vacant), pools };
}

/** Which of the pods whose turn it may be go now, in order. */
export function spendRoom(candidates: readonly Outdated[], rooms: Rooms, facts: RoomFacts): CachedPod[] {
  const left = new Map([rooms.fleet, ...rooms.pools.values()].map((room) => [room, room.allowed - room.used]));
  const roomsOf = ({ pool }: Progress): Room[] => {
    const own = pool === undefined ? undefined : rooms.pools.get(pool);
    return own ? [rooms.fleet, own] : [rooms.fleet];
  };
  const change = (node: Progress, by: number): void =>
    roomsOf(node).forEach((room) => left.set(room, (left.get(room) ?? 0) + by));

  // Nothing is lost by replacing a broken pod, so it needs no room. It still takes some from the healthy.
  const broken = candidates.filter(({ state }) => state === 'down');
  const working = candidates.filter(({ state }) => state !== 'down');
  // Those that may be unavailable already go first, and an available pod only when all of them fit.
  const doubtful = working.filter((node) => usesBudget(node, facts));
  const isInDoubt = ({ pod }: Outdated): number =>
    Number(facts.fleet.deletions?.get(pod.metadata.uid) === 'unconfirmed');
  doubtful.sort((a, b) => isInDoubt(b) - isInDoubt(a));
  for (const node of doubtful) change(node, 1);

  const fits = (node: Progress): boolean => roomsOf(node).every((room) => (left.get(room) ?? 0) > 0);
  const isSpent = (): boolean => (left.get(rooms.fleet) ?? 0) <= 0;

  const chosen = [...broken];
  for (const node of doubtful) {
    if (fits(node)) chosen.push(node);
    change(node, -1);
  }
  const available = isSpent() ? [] : working.filter((node) => !usesBudget(node, facts));
  for (const node of silentLast(available, facts.fleet)) {
    if (isSpent()) break;
    if (!fits(node)) continue;
    chosen.push(node);
    change(node, -1);
  }
  return chosen.map(({ pod }) => pod);
}

/** A node with an overdue Lease is probably gone. It is not left out, since its clock may merely be behind. */
function* silentLast(nodes: readonly Outdated[], fleet: Fleet): Generator<Outdated> {
  const silent: Outdated[] = [];
  for (const node of nodes) {
    if (fleet.now - renewalOf(fleet, node.node) > LEASE_OVERDUE_MS) silent.push(node);
    else yield node;
  }
  yield* silent;
}
