import { strategyOf, type CachedPod } from '@yurt/apis';
import { toTime, type DaemonSet } from '@yurt/kube';
import { budgetOf, nodesAllowed } from './budget.ts';
import { policyOf, type Policy } from './policy.ts';
import { tallyFailures } from './rules/failures.ts';
import { judgeHalt, type Halt } from './rules/halt.ts';
import { assessNodes } from './rules/progress.ts';
import { choosePulls, retryAtOf } from './rules/pulls.ts';
import { isOutdated, measureRooms, spendRoom, type Outdated, type RoomFacts, type Rooms } from './rules/room.ts';
import { standingOf, type NodeStanding } from './rules/standing.ts';
import { presentState, type RolloutState } from './rules/state.ts';
import { completionAt, rollbackFrom, type Rollback } from './rules/transitions.ts';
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
  /** Nodes that should have a pod and have none at all. Only the DaemonSet's status tells of them. */
  readonly vacant: number;
  /** Why nothing may start, whatever the nodes' states. */
  readonly hold?: 'invalid-budget' | 'invalid-policy' | 'status-behind';
  readonly waves: Waves;
  readonly rooms: Rooms;
  readonly halt?: Halt;
  /** If it differs from the stored one, it must be stored before anything else is done. */
  readonly state: RolloutState;
}

export interface RolloutPlan extends Situation {
  readonly deletions: readonly CachedPod[];
  /** The pods for whose nodes a download is to be asked. */
  readonly pulls: readonly CachedPod[];
  readonly rollback?: Rollback;
  /** When time alone may change the plan. */
  readonly recheckAt?: number;
}

/** Decides what a rollout does now. In OTA mode it deletes nothing, and its standings say who is offered the update. */
export function planRollout(fleet: Fleet): RolloutPlan {
  const { daemonSet, history, now } = fleet;
  const { situation, facts, completesAt } = assess(fleet);
  const { policy, nodes, hold, halt, waves, rooms, state } = situation;
  const mayAct = !hold && !policy.paused;

  const waiting = nodes.filter(
    (node): node is NodeStanding & Outdated =>
      isOutdated(node) && node.state !== 'offline' && node.state !== 'replacing' && node.wave < waves.open,
  );
  const isRolling = mayAct && strategyOf(daemonSet) !== 'OTA';
  const due = waiting.filter(
    ({ pod, pull, window }) =>
      (!policy.prePull || pull?.phase === 'done') &&
      (window?.opensAt ?? now) <= now &&
      fleet.deletions?.get(pod.metadata.uid) !== 'refused',
  );
  const pullFacts = { nodes, maxPulls: policy.maxPulls, isHalted: halt !== undefined, now };

  const times = [completesAt, waves.wait?.kind === 'soaking' ? waves.wait.until : Infinity];
  for (const { availableAt = Infinity, dueAt = Infinity } of nodes) times.push(Math.min(availableAt, dueAt));
  for (const { window, pull } of waiting) times.push(window?.opensAt ?? Infinity, pull ? retryAtOf(pull) : Infinity);
  const soonest = times.reduce((best, time) => (time > now && time < best ? time : best), Infinity);
  return {
    ...situation,
    deletions: isRolling && !halt ? spendRoom(due, rooms, facts).slice(0, MAX_DELETIONS) : [],
    pulls: isRolling && policy.prePull ? choosePulls(waiting, pullFacts) : [],
    rollback: mayAct && halt && policy.rollsBack ? rollbackFrom(state, history, now) : undefined,
    recheckAt: soonest < Infinity ? soonest : undefined,
  };
}

function assess(fleet: Fleet): { situation: Situation; facts: RoomFacts; completesAt: number } {
  const { daemonSet, now } = fleet;
  const isOta = strategyOf(daemonSet) === 'OTA';
  const policy = { ...policyOf(daemonSet), ...(isOta && { prePull: false }) };
  const hold = holdOf(daemonSet, policy, isOta);
  const verdicts = surveyNodes(fleet);
  const before = presentState(daemonSet, verdicts, now);
  const nodes = assessNodes(fleet, policy, before, verdicts);

  // An offline node's taint moves it from the first count to the second.
  const expected = (daemonSet.status?.desiredNumberScheduled ?? 0) + (daemonSet.status?.numberMisscheduled ?? 0);
  // The status leaves out removed nodes, so their leftover pods must not pass for somebody's replacement.
  const vacant = Math.max(0, expected - nodes.length);
  const size = Math.max(expected, verdicts.length);
  const allowed = nodesAllowed(budgetOf(daemonSet), size);
  const tally = tallyFailures(nodes, policy, before, size);

  const total = policy.waves.length + 1;
  const opened = { open: before.completed ? total : Math.min(before.waves, total), total };
  const reachable = openWaves(opened.open, total, { nodes, tally, vacant, needsHalf: isOta, now });
  const roomFacts = (open: number): RoomFacts => ({ fleet, policy, nodes, tally, allowed, vacant, openWaves: open });
  const isOver = before.completed !== undefined && !nodes.some(isOutdated);
  const rooms = measureRooms(roomFacts(reachable.open));
  const halt =
    isOver || hold?.startsWith('invalid')
      ? undefined
      : judgeHalt({ nodes, tally, waves: reachable, rooms: isOta ? undefined : rooms });
  const isStopped = halt !== undefined || policy.paused || (hold !== undefined && hold !== 'status-behind');
  const waves = (isStopped || hold) && reachable.open > opened.open ? opened : reachable;

  const completesAt = before.completed || halt || hold ? Infinity : completionAt(nodes, tally, vacant);
  const state: RolloutState = hold
    ? before
    : {
        ...before,
        waves: before.began && !before.completed ? waves.open : before.waves,
        halted: halt?.reason,
        ...(now >= completesAt && { completed: toTime(now), lastCompleted: before.template }),
      };

  const windowOf = windowFinder(fleet);
  const standings = nodes.map((node): NodeStanding => {
    const window = isOutdated(node) && !isOta && !policy.ignoresWindows ? windowOf(node.node) : undefined;
    const standing = standingOf(node, window, { openWaves: waves.open, isStopped, isOta, now });
    return { ...node, window, standing, isAccepted: tally.isAccepted(node) };
  });
  const situation = { policy, nodes: standings, allowed, vacant, hold, waves, rooms, halt, state };
  return { situation, facts: roomFacts(waves.open), completesAt };
}

function holdOf(daemonSet: DaemonSet, { mistakes }: Policy, isOta: boolean): Situation['hold'] {
  if (!isOta && budgetOf(daemonSet).caveat === 'invalid') return 'invalid-budget';
  if (mistakes.length > 0) return 'invalid-policy';
  // Until Kubernetes has seen a spec, its counts are for the former one, and so would a replacement be.
  const { metadata, status } = daemonSet;
  return !isOta && (status?.observedGeneration ?? 0) < (metadata.generation ?? 0) ? 'status-behind' : undefined;
}
