import type { Policy } from '../policy.ts';
import { weigh, type Tally } from './failures.ts';
import type { Progress } from './progress.ts';
import type { Room, Rooms } from './room.ts';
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
  readonly policy: Policy;
  readonly wasHalted: boolean;
  readonly now: number;
}

export interface Judgement {
  readonly halt?: Halt;
  /** From when the failures can no longer pass for a hiccup. Nothing is rolled back before. */
  readonly certainAt: number;
}

export const NO_HALT: Judgement = { certainAt: Infinity };
const MAX_NAMED = 5;

const isRecovering = ({ failure, dueAt }: Progress): boolean => failure !== undefined && dueAt !== undefined;

export function judgeHalt(facts: HaltFacts): Judgement {
  const { nodes, tally, policy, wasHalted, now } = facts;
  const { limit } = tally;
  // A recovering node keeps a halt up until it is done, but never brings one about.
  const failed = wasHalted ? tally.failed : tally.failed.filter((node) => !isRecovering(node));
  if (failed.length === 0) return NO_HALT;
  const { among, isPattern } = weigh(failed, tally);
  const halt = (reason: Halt['reason'], why: string): Halt => ({
    reason,
    message: `${failed.length} of ${among} touched nodes failed (${namesOf(failed)}), ${why}`,
  });

  if (limit === undefined ? isPattern : failed.length > limit) {
    const why = limit === undefined ? 'which is at least half' : `and at most ${limit} may`;
    return { halt: halt('too-many-failures', why), certainAt: now };
  }
  const isFull = fillsBudget(facts);
  if (!isFull && !isStalled(facts)) return NO_HALT;

  // Nothing moves either way. Where the release works on most nodes, an outage or a failed download gets the deadline to pass.
  const blamed = failed.filter((node) => !tally.isExcused(node));
  const certainAt = (blamed.length > 0 ? blamed : failed).reduce(
    (time, { failure, touchedAt = 0 }) =>
      failure?.cause === 'deadline' ? time : Math.max(time, touchedAt + policy.progressDeadlineMs),
    0,
  );
  if (!wasHalted && now < certainAt && nodes.filter(isDone).length > blamed.length) return { certainAt };
  return {
    halt: isFull ? halt('budget-full', 'which fills the budget') : halt('wave-shut', 'and nothing else can go on'),
    certainAt: failed.every(isRecovering) ? Infinity : certainAt,
  };
}

function namesOf(nodes: readonly Progress[]): string {
  const names = nodes
    .slice(0, MAX_NAMED)
    .map(({ node }) => node)
    .join(', ');
  return nodes.length > MAX_NAMED ? `${names} and ${nodes.length - MAX_NAMED} more` : names;
}

function fillsBudget({ rooms, wasHalted }: HaltFacts): boolean {
  return rooms !== undefined && isBlocked(rooms.fleet, wasHalted);
}

function isBlocked({ allowed, failed, recovering }: Room, wasHalted: boolean): boolean {
  return failed - (wasHalted ? 0 : recovering) >= allowed;
}

/** Whether all that is left of the open waves waits for failed nodes. */
function isStalled({ nodes, tally, waves, rooms, wasHalted }: HaltFacts): boolean {
  if (waves.wait?.kind === 'soaking') return false;
  const open = nodes.filter(({ wave }) => wave < waves.open);
  const left = open.filter((node) => node.state !== 'offline' && !isDone(node) && !tally.isTolerated(node));
  if (left.length === 0) return !open.some(isDone);
  return left.every(({ failure, dueAt, pool, revision, touchedAt }) => {
    if (failure) return wasHalted || dueAt === undefined;
    const room = pool === undefined ? undefined : rooms?.pools.get(pool);
    return revision === 'outdated' && touchedAt === undefined && room !== undefined && isBlocked(room, wasHalted);
  });
}
