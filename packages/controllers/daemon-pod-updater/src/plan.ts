import { strategyOf, type CachedPod } from '@yurt/apis';
import type { DaemonSet } from '@yurt/kube';
import { budgetOf, nodesAllowed } from './budget.ts';
import { policyOf, type Policy } from './policy.ts';
import { tallyFailures } from './rules/failures.ts';
import { judgeHalt, NO_HALT, type Halt, type Judgement } from './rules/halt.ts';
import { assessNodes } from './rules/progress.ts';
import { choosePulls, retryAtOf } from './rules/pulls.ts';
import {
  heldUntil,
  isOutdated,
  measureRooms,
  spendRoom,
  type Outdated,
  type RoomFacts,
  type Rooms,
} from './rules/room.ts';
import { standingOf, type NodeStanding } from './rules/standing.ts';
import { presentState, type RolloutState } from './rules/state.ts';
import { advanceState, completionAt, rollbackFrom, type Rollback } from './rules/transitions.ts';
import { openWaves, type Waves } from './rules/waves.ts';
import { windowFinder } from './rules/windows.ts';
import { surveyNodes, type Fleet } from './survey.ts';

export const MAX_DELETIONS = 250;

/** Where a rollout stands. */
interface Situation {
  readonly policy: Policy;
  /** By name. A node whose Node object is gone is left out. */
  readonly nodes: readonly NodeStanding[];
  /** The budget, in nodes. */
  readonly allowed: number;
  /** Nodes that should have a pod and have none at all. Only their number is known. */
  readonly vacant: number;
  /** Why nothing may start, whatever the nodes' states. */
  readonly hold?: 'invalid-budget' | 'invalid-policy' | 'status-behind';
  readonly waves: Waves;
  readonly rooms: Rooms;
  readonly halt?: Halt;
  /** Set while a halt is held back: when it comes, unless the failed nodes recover. */
  readonly haltsAt?: number;
  /** If it differs from the stored one, it must be stored before anything else is done. */
  readonly state: RolloutState;
}

export interface RolloutPlan extends Situation {
  readonly deletions: readonly CachedPod[];
  /** The pods for whose nodes a download is to be asked. */
  readonly pulls: readonly CachedPod[];
  readonly rollback?: Rollback;
  /** Whether the halt, found or stored, ends in a rollback if it lasts. */
  readonly willRollBack: boolean;
  /** When time alone may change the plan. */
  readonly recheckAt?: number;
}

/** What the cluster shows, before anything is decided. */
interface Reading extends Omit<RoomFacts, 'openWaves'> {
  readonly isOta: boolean;
  readonly hold: Situation['hold'];
  readonly before: RolloutState;
}

/** How far the rollout may go. */
interface Course extends Judgement {
  readonly waves: Waves;
  readonly rooms: Rooms;
  /** By a pause, a halt or a malformed annotation. */
  readonly isStopped: boolean;
}

type Waiting = NodeStanding & Outdated;

/** Decides what a rollout does now. In OTA mode it deletes nothing, and its standings say who is offered the update. */
export function planRollout(fleet: Fleet): RolloutPlan {
  const { history, now } = fleet;
  const reading = read(fleet);
  const { policy, tally, allowed, vacant, hold, before, isOta } = reading;
  const course = setCourse(reading);
  const { waves, rooms, halt, certainAt } = course;
  const completesAt = before.completed || halt || hold ? Infinity : completionAt(reading.nodes, tally, vacant);
  const state = hold ? before : advanceState(before, { waves, halt, completesAt, now });

  const nodes = standingsOf(reading, course);
  const waiting = nodes.filter(
    (node): node is Waiting =>
      isOutdated(node) && node.state !== 'offline' && node.state !== 'replacing' && node.wave < waves.open,
  );
  const mayAct = !hold && !policy.paused;
  const isRolling = mayAct && !isOta;
  const pullFacts = { nodes, maxPulls: policy.maxPulls, isHalted: halt !== undefined, now };
  const soakEndsAt = waves.wait?.kind === 'soaking' ? waves.wait.until : Infinity;
  // An onlooker sees a status that is behind for a moment. It only puts the rollback off.
  const mayRollBack = policy.rollsBack && !policy.paused && (!hold || hold === 'status-behind');
  const wayBack = mayRollBack && (halt || before.halted) ? rollbackFrom(state, history, now) : undefined;
  return {
    policy,
    nodes,
    allowed,
    vacant,
    hold,
    waves,
    rooms,
    halt,
    haltsAt: !halt && certainAt < Infinity ? certainAt : undefined,
    state,
    deletions: isRolling && !halt ? chooseDeletions(waiting, reading, course) : [],
    pulls: isRolling && policy.prePull ? choosePulls(waiting, pullFacts) : [],
    rollback: mayAct && halt && now >= certainAt ? wayBack : undefined,
    willRollBack: wayBack !== undefined,
    recheckAt: nextChangeAt(nodes, waiting, [completesAt, certainAt, soakEndsAt], now),
  };
}

function read(fleet: Fleet): Reading {
  const { daemonSet, now } = fleet;
  const isOta = strategyOf(daemonSet) === 'OTA';
  const policy = isOta ? { ...policyOf(daemonSet), prePull: false } : policyOf(daemonSet);
  const verdicts = surveyNodes(fleet);
  const before = presentState(daemonSet, verdicts, now);
  const nodes = assessNodes(fleet, policy, before, verdicts);

  // An offline node's taint moves it from the first count to the second.
  const expected = (daemonSet.status?.desiredNumberScheduled ?? 0) + (daemonSet.status?.numberMisscheduled ?? 0);
  const size = Math.max(expected, verdicts.length);
  return {
    fleet,
    isOta,
    policy,
    before,
    nodes,
    hold: holdOf(daemonSet, policy, isOta),
    // The status leaves out removed nodes, so their leftover pods must not pass for somebody's replacement.
    vacant: countVacant(fleet, expected - nodes.length),
    allowed: nodesAllowed(budgetOf(daemonSet), size),
    tally: tallyFailures(nodes, policy, before, size),
  };
}

/** The status may count the emptied nodes, so they only set a floor. It leaves out the returning ones. */
function countVacant({ emptied = new Set(), returning = new Set() }: Fleet, byStatus: number): number {
  const known = [...emptied].filter((node) => !returning.has(node));
  return Math.max(known.length, byStatus) + returning.size;
}

/** A halt is judged as if the waves that are due were open. They do open only if nothing stops the rollout. */
function setCourse(reading: Reading): Course {
  const { fleet, policy, nodes, tally, vacant, hold, before, isOta } = reading;
  const { now } = fleet;
  const total = policy.waves.length + 1;
  const open = before.completed ? total : Math.min(before.waves, total);
  const waveFacts = { nodes, tally, vacant, needsHalf: isOta, now };
  const due = openWaves(open, total, waveFacts);
  // A node between two pods keeps the next wave shut, which must not be blamed on the failed ones.
  const unhindered = vacant > 0 ? openWaves(open, total, { ...waveFacts, vacant: 0 }) : due;
  const rooms = measureRooms({ ...reading, openWaves: due.open });

  const isInvalid = hold === 'invalid-budget' || hold === 'invalid-policy';
  const isOver = before.completed !== undefined && !nodes.some(isOutdated);
  const wasHalted = before.halted !== undefined;
  const { halt, certainAt } =
    isOver || isInvalid
      ? NO_HALT
      : judgeHalt({ nodes, tally, policy, waves: unhindered, rooms: isOta ? undefined : rooms, wasHalted, now });
  const isStopped = halt !== undefined || policy.paused || isInvalid;
  const waves = (isStopped || hold) && due.open > open ? { open, total } : due;
  return { waves, rooms, halt, certainAt, isStopped };
}

function standingsOf({ fleet, policy, nodes, tally, isOta }: Reading, { waves, isStopped }: Course): NodeStanding[] {
  const windowOf = isOta || policy.ignoresWindows ? undefined : windowFinder(fleet);
  const facts = { openWaves: waves.open, isStopped, isOta, now: fleet.now };
  return nodes.map((node) => {
    const window = isOutdated(node) ? windowOf?.(node.node) : undefined;
    // This pass made the object, so adding to it is safe, and much cheaper than a copy.
    return Object.assign(node, {
      window,
      standing: standingOf(node, window, facts),
      isAccepted: tally.isAccepted(node),
    });
  });
}

function chooseDeletions(waiting: readonly Waiting[], reading: Reading, { waves, rooms }: Course): CachedPod[] {
  const { now, deletions } = reading.fleet;
  const due = waiting.filter(
    ({ pod, pull, window }) =>
      (!reading.policy.prePull || pull?.phase === 'done') &&
      (window?.opensAt ?? now) <= now &&
      deletions?.get(pod.metadata.uid) !== 'refused',
  );
  return spendRoom(due, rooms, { ...reading, openWaves: waves.open }).slice(0, MAX_DELETIONS);
}

function nextChangeAt(
  nodes: readonly NodeStanding[],
  waiting: readonly Waiting[],
  milestones: readonly number[],
  now: number,
): number | undefined {
  let soonest = Infinity;
  const consider = (time: number = Infinity): void => {
    if (time > now && time < soonest) soonest = time;
  };
  for (const time of milestones) consider(time);
  for (const { availableAt, dueAt, presumedAliveAt } of nodes) consider(availableAt ?? dueAt ?? presumedAliveAt);
  for (const node of nodes) consider(node.brokenAt ?? heldUntil(node));
  for (const { window, pull } of waiting) {
    consider(window?.opensAt);
    consider(pull && retryAtOf(pull));
  }
  return soonest < Infinity ? soonest : undefined;
}

function holdOf(daemonSet: DaemonSet, { mistakes }: Policy, isOta: boolean): Situation['hold'] {
  if (!isOta && budgetOf(daemonSet).caveat === 'invalid') return 'invalid-budget';
  if (mistakes.length > 0) return 'invalid-policy';
  // Until Kubernetes has seen a spec, its counts are for the former one, and so would a replacement be.
  const { metadata, status } = daemonSet;
  return !isOta && (status?.observedGeneration ?? 0) < (metadata.generation ?? 0) ? 'status-behind' : undefined;
}
