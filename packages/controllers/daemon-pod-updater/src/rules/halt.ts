import type { Tally } from './failures.ts';
import type { Progress } from './progress.ts';
import type { Rooms } from './room.ts';
import { isDone, type Waves } from './waves.ts';

export interface Halt {
  readonly reason: 'too-many-failures' | 'budget-full' | 'wave-shut';
  readonly message: string;
}

export interface HaltFacts {
  readonly nodes: readonly Progress[];
  readonly tally: Tally;
  readonly waves: Waves;
  /** Absent in OTA mode. */
  readonly rooms?: Rooms;
}

/** Fewer could be chance: links drop at random too. */
const MIN_FAILURES = 3;
const MAX_NAMED = 5;

export function judgeHalt(facts: HaltFacts): Halt | undefined {
  const { tally, rooms } = facts;
  const { failed, touched, limit } = tally;
  if (failed.length === 0) return undefined;
  const names = failed.slice(0, MAX_NAMED).map(({ node }) => node);
  const more = failed.length > MAX_NAMED ? ` and ${failed.length - MAX_NAMED} more` : '';
  const halt = (reason: Halt['reason'], why: string): Halt => ({
    reason,
    message: `${failed.length} of ${touched} touched nodes failed (${names.join(', ')}${more}), ${why}`,
  });

  if (limit !== undefined && failed.length > limit) return halt('too-many-failures', `and at most ${limit} may`);
  if (limit === undefined && failed.length >= MIN_FAILURES && failed.length * 2 >= touched) {
    return halt('too-many-failures', 'which is at least half');
  }
  if (rooms && rooms.fleet.failed >= rooms.fleet.allowed) return halt('budget-full', 'which fills the budget');
  return isStalled(facts) ? halt('wave-shut', 'and nothing else can go on') : undefined;
}

/** Whether all that is left of the open waves waits for failed nodes. */
function isStalled({ nodes, tally, waves, rooms }: HaltFacts): boolean {
  if (waves.wait?.kind === 'soaking') return false;
  const open = nodes.filter(({ wave }) => wave < waves.open);
  const left = open.filter((node) => node.state !== 'offline' && !isDone(node) && !tally.isTolerated(node));
  if (left.length === 0) return !open.some(isDone);
  return left.every(({ failure, dueAt, pool, revision, touchedAt }) => {
    // One that is just back from an outage may yet come right.
    if (failure) return dueAt === undefined;
    const room = pool === undefined ? undefined : rooms?.pools.get(pool);
    return revision === 'outdated' && touchedAt === undefined && room !== undefined && room.failed >= room.allowed;
  });
}
