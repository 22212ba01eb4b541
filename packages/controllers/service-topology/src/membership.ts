import { hash } from 'node:crypto';
import { POOL_NAME_LABEL, type NodeBucket, type NodePool } from '@yurt/apis';
import { compareNames } from '@yurt/kube';

type Roster = NodePool | NodeBucket;

/** Long enough for the hubs to see the new members before the slices come, and longer than a busy pool's 4 s between writes. */
const QUIET_MS = 5000;
const MAX_WAIT_MS = 30_000;

const digests = new WeakMap<Roster, bigint>();

/** Stands for what a hub learns from a pool or a bucket, which it finds only by the label. */
function digestOf(roster: Roster): bigint {
  let digest = digests.get(roster);
  if (digest === undefined) {
    const pool = roster.metadata.labels?.[POOL_NAME_LABEL];
    const { status, nodes }: Partial<NodePool & NodeBucket> = roster;
    const names = status?.nodes ?? nodes?.map(({ name = '' }) => name) ?? [];
    const text = JSON.stringify([roster.kind, pool, names.toSorted(compareNames)]);
    digest = pool && names.length > 0 ? BigInt(`0x${hash('sha256', text).slice(0, 16)}`) : 0n;
    digests.set(roster, digest);
  }
  return digest;
}

export const membersChanged = (before: Roster, after: Roster): boolean => digestOf(before) !== digestOf(after);

/** A digest of who is in which pool, in any order. Empty if no pool has members. */
export function membershipOf(rosters: readonly Roster[]): string {
  const sum = rosters.reduce((total, roster) => total + digestOf(roster), 0n);
  return sum === 0n ? '' : sum.toString(16);
}

/** Changes of membership that are signalled together. */
export interface Batch {
  readonly membership: string;
  readonly openedAt?: number;
  readonly dueAt: number;
}

/** Each change puts the batch off, up to a limit. The same membership gives the same batch. */
export function extendBatch(batch: Batch | undefined, membership: string, now: number): Batch {
  if (batch?.membership === membership) return batch;
  const openedAt = batch?.openedAt ?? now;
  return { membership, openedAt, dueAt: Math.min(now + QUIET_MS, openedAt + MAX_WAIT_MS) };
}
