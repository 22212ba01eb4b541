import { strategyOf } from '@yurt/apis';
import {
  planRollout,
  problemOf,
  STANDINGS,
  storedState,
  type NodeStanding,
  type RolloutPlan,
  type Standing,
} from '@yurt/daemon-pod-updater';
import { compareNames, type DaemonSet } from '@yurt/kube';
import { hashOf } from '@yurt/revisions';
import { groupBy } from '../lists.ts';
import { counted, formatMoment } from '../output.ts';
import { blockersOf, notesOf, windowMistakesOf } from './caveats.ts';
import { modeOf, type Mode } from './mode.ts';
import type { Sighting } from './observe.ts';
import { reasonFinder, whyShut } from './reasons.ts';
import { progressing } from './tally.ts';

export type Progress =
  /** It runs the present template, is available, and has been heard from since. */
  | 'updated'
  /** Its pod is being replaced, or the new one has yet to prove itself. */
  | 'updating'
  /** It still has an old pod. */
  | 'waiting'
  /** It is offline. */
  | 'deferred';

export interface NodeReport {
  readonly node: string;
  readonly state: Progress;
  /** The finer state that the manager and its metrics use. Only in a rollout of theirs, as is the wave. */
  readonly standing?: Standing;
  readonly wave?: number;
  readonly pool?: string;
  readonly reason?: string;
  readonly pod?: string;
  readonly revision?: number;
}

export interface PoolReport {
  /** Absent for the nodes that are in no pool. */
  readonly pool?: string;
  readonly total: number;
  readonly standings: Readonly<Record<Standing, number>>;
}

/** What `rollout status` knows of any kind. Each kind's report adds to it, and is also the JSON output. */
export interface Outcome {
  readonly name: string;
  readonly namespace?: string;
  readonly phase: 'finished' | 'progressing' | 'blocked';
  readonly blockedBy?: 'annotation' | 'halt' | 'rollback' | 'spec' | 'failure';
  readonly message: string;
  /** A mistake that does not stop the rollout. */
  readonly warning?: string;
  /** What could not be read or found, and what follows from that. */
  readonly notes?: readonly string[];
  readonly paused?: boolean;
  readonly waves?: { readonly open: number; readonly total: number; readonly reason?: string };
  readonly counts: Readonly<Record<Progress | 'total', number>> & { readonly failed?: number };
  readonly standings?: PoolReport['standings'];
  readonly pools?: readonly unknown[];
}

export interface RolloutReport extends Outcome {
  readonly mode: Mode;
  readonly revision?: number;
  readonly maxUnavailable?: number;
  /** Whether the manager restored the present template. */
  readonly rollback?: boolean;
  readonly pools?: readonly PoolReport[];
  readonly nodes: readonly NodeReport[];
}

/** What counts as finished. */
export interface Demands {
  readonly requireAll?: boolean;
  readonly requireSoak?: boolean;
  readonly allowRollback?: boolean;
}

export type Verdict = Pick<Outcome, 'phase' | 'message' | 'blockedBy'>;

/** Puts the updater's own plan into an operator's words. */
export function reportRollout(sighting: Sighting, demands: Demands = {}): RolloutReport {
  const { daemonSet, history } = sighting;
  const mode = modeOf(daemonSet);
  const isManaged = strategyOf(daemonSet) !== undefined;
  // Kubernetes waits for no heartbeat in its own rollouts.
  const plan = planRollout(isManaged ? sighting : { ...sighting, leases: undefined });
  const blockers = blockersOf(daemonSet);
  const halt = isManaged ? haltOf(sighting, plan) : undefined;
  const paused = isManaged && plan.policy.paused;
  const stop = (blockers.length > 0 && 'blocked') || (halt && 'halted') || (paused && 'paused');
  const reasonOf = reasonFinder(sighting, plan, stop ? `the rollout is ${stop}` : undefined);
  const numbers = new Map(history.owned.map((revision) => [hashOf(revision), revision.revision]));

  const nodes = plan.nodes.map((each): NodeReport => {
    const { node, pod, revision, standing, wave, pool } = each;
    return {
      node,
      state: progressOf(each),
      ...(isManaged && { standing, wave: wave + 1 }),
      pool,
      reason: reasonOf(each),
      pod: pod?.metadata.name,
      revision: revision === 'current' ? history.current?.revision : pod && numbers.get(hashOf(pod)),
    };
  });
  const count = (state: Progress): number => nodes.filter((node) => node.state === state).length;
  const counts = {
    total: nodes.length + plan.vacant,
    updated: count('updated'),
    updating: count('updating') + plan.vacant,
    waiting: count('waiting'),
    deferred: count('deferred'),
  };

  const online = isManaged ? plan.nodes.filter(({ state }) => state !== 'offline') : [];
  const mistakes = [...blockers, ...windowMistakesOf(online)];
  const rollback = isManaged && plan.state.rollback === true;
  const obstacles = {
    rollback: rollback && !demands.allowRollback && 'the release failed, and the manager restored the former template',
    halt: !plan.willRollBack && halt,
    annotation: (counts.waiting > 0 || (isManaged && neverSoaks(plan, demands))) && mistakes.join('; '),
  };
  const verdict = blockedBy(obstacles) ?? awaitRollback(halt) ?? conclude(daemonSet, counts, plan, demands);
  const { open, total } = plan.waves;
  const notes = notesOf(sighting, plan);
  return {
    name: daemonSet.metadata.name,
    namespace: daemonSet.metadata.namespace,
    mode,
    revision: history.current?.revision,
    maxUnavailable: mode === 'AdvancedRollingUpdate' && plan.hold !== 'invalid-budget' ? plan.allowed : undefined,
    ...verdict,
    warning: verdict.blockedBy === 'annotation' ? undefined : mistakes.join('; ') || problemOf(daemonSet)?.message,
    notes: notes.length > 0 ? notes : undefined,
    counts,
    ...(isManaged && {
      paused,
      rollback,
      waves: { open, total, reason: open < total && !stop && counts.waiting > 0 ? whyShut(plan) : undefined },
      standings: countStandings(plan.nodes),
      pools: countPools(plan.nodes),
    }),
    nodes,
  };
}

/** Without the heartbeats a failure can be missed, and then the manager's record has the last word. */
export function haltOf({ daemonSet, gaps }: Sighting, { halt, state }: RolloutPlan): string | undefined {
  if (halt || !gaps?.leases) return halt?.message;
  const stored = storedState(daemonSet);
  return stored?.halted && stored.template === state.template ? `the manager reports ${stored.halted}` : undefined;
}

function blockedBy(
  obstacles: Record<'rollback' | 'halt' | 'annotation', string | false | undefined>,
): Verdict | undefined {
  for (const cause of ['rollback', 'halt', 'annotation'] as const) {
    const message = obstacles[cause];
    if (message) return { phase: 'blocked', blockedBy: cause, message };
  }
  return undefined;
}

/** A malformed annotation also keeps the manager from recording completion. */
function neverSoaks({ hold, state }: RolloutPlan, { requireSoak }: Demands): boolean {
  const isInvalid = hold === 'invalid-budget' || hold === 'invalid-policy';
  return Boolean(requireSoak && isInvalid && state.began && !state.completed);
}

/** For a halt that needs no person. */
function awaitRollback(halt: string | undefined): Verdict | undefined {
  return halt ? { phase: 'progressing', message: `${halt}; a rollback follows unless the nodes recover` } : undefined;
}

function conclude(
  daemonSet: DaemonSet,
  { total, updated, updating, waiting, deferred }: RolloutReport['counts'],
  { nodes, vacant, policy, state, haltsAt }: RolloutPlan,
  { requireAll, requireSoak }: Demands,
): Verdict {
  const { metadata, status } = daemonSet;
  const isManaged = strategyOf(daemonSet) !== undefined;

  if ((status?.observedGeneration ?? 0) < (metadata.generation ?? 0)) {
    return progressing('Kubernetes has not seen the latest change yet');
  }
  if (isManaged && haltsAt !== undefined) {
    return progressing(`the failed nodes have until ${formatMoment(haltsAt)} to recover`);
  }
  // If these are all that is left and there is no halt, they are tolerated or accepted.
  const failed = nodes.filter(({ failure, dueAt, isAccepted }) => isManaged && failure && (!dueAt || isAccepted));
  const lost = failed.filter((node) => node.state === 'offline').length;
  const toGo = updating + waiting - (requireAll ? 0 : failed.length - lost);
  if (toGo > 0) {
    const pause = isManaged && policy.paused ? 'paused, with ' : '';
    return progressing(`${pause}${counted(toGo, 'node')} to go${vacant ? `, ${vacant} without a pod` : ''}`);
  }
  if (total === 0) return { phase: 'finished', message: 'no node is meant to run it' };
  // With nobody online, nothing shows that the release works. It may be what took them offline.
  if (updated === 0) return progressing(deferred === total ? 'every node is offline' : 'no node has taken the release');
  if (requireAll && deferred > 0) return progressing(`${counted(deferred, 'offline node')} to go`);
  if (requireSoak && isManaged && state.began && !state.completed) {
    const until = nodes.reduce((time, { soakedAt = 0 }) => Math.max(time, soakedAt), 0);
    return progressing(until > 0 ? `soaking until ${formatMoment(until)}` : 'the rollout is not complete yet');
  }
  const parts = [
    `every ${failed.length > 0 ? 'other ' : ''}${deferred > lost ? 'online ' : ''}node is up to date`,
    deferred > lost && `${counted(deferred - lost, 'offline node')} deferred`,
  ].filter(Boolean);
  const failures = failed.length > 0 ? `${counted(failed.length, 'node')} failed; ` : '';
  return { phase: 'finished', message: failures + parts.join('; ') };
}

function progressOf({ state, pod, revision, awaitsHeartbeat }: NodeStanding): Progress {
  if (state === 'offline') return 'deferred';
  if (pod && revision !== 'current') return 'waiting';
  return state === 'available' && !awaitsHeartbeat ? 'updated' : 'updating';
}

function countStandings(nodes: readonly NodeStanding[]): PoolReport['standings'] {
  const counts = Object.fromEntries(STANDINGS.map((standing) => [standing, 0])) as Record<Standing, number>;
  for (const { standing } of nodes) counts[standing]++;
  return counts;
}

function countPools(nodes: readonly NodeStanding[]): PoolReport[] {
  return [...groupBy(nodes, ({ pool }) => pool)]
    .map(([pool, members]) => ({ pool, total: members.length, standings: countStandings(members) }))
    .sort((a, b) => compareNames(a.pool ?? '~', b.pool ?? '~'));
}
