import type { History } from '@yurt/revisions';
import type { RolloutPlan } from './plan.ts';
import type { Policy } from './policy.ts';
import type { RolloutState } from './rules/state.ts';
import { rollbackFrom, type Rollback } from './rules/transitions.ts';

/** An Event to be. */
export interface News {
  readonly type: 'normal' | 'warning';
  readonly reason: string;
  readonly message: string;
}

/** What storing a plan's state over `stored` makes known. Only one write can do that, so nothing is said twice. */
export function newsOf(stored: RolloutState | undefined, plan: RolloutPlan, history: History, now: number): News[] {
  const { state, policy, halt } = plan;
  // A first install is no rollout.
  if (!state.began) return [];
  const before = stored?.template === state.template && stored.began === state.began ? stored : undefined;
  const news = wavesStarted(before?.waves ?? 0, state.waves, policy);
  if (halt && state.halted && !before?.halted) {
    const isStuck = policy.rollsBack && !rollbackFrom(state, history, now);
    const message = `The rollout has halted: ${halt.message}${isStuck ? `. It cannot be rolled back: ${obstacleOf(state)}` : ''}`;
    news.push({ type: 'warning', reason: 'RolloutHalted', message });
  }
  if (state.completed && !before?.completed) {
    const updated = plan.nodes.filter(({ standing }) => standing === 'updated').length;
    const message = `The ${state.rollback ? 'rollback' : 'rollout'} is complete: ${updated} of ${plan.nodes.length} nodes are updated`;
    news.push({ type: 'normal', reason: 'RolloutComplete', message });
  }
  return news;
}

export function newsOfRollback({ revision, state }: Rollback, { halt, policy }: RolloutPlan): News[] {
  const message = `Restored the template of ${revision.metadata.name}, the last that completed: ${halt?.message}`;
  return [{ type: 'warning', reason: 'RolloutRolledBack', message }, ...wavesStarted(0, state.waves, policy)];
}

function wavesStarted(wereOpen: number, areOpen: number, { waves }: Policy): News[] {
  if (waves.length === 0) return [];
  const names = [...waves.map(({ text }) => text), 'all other nodes'];
  return names.slice(wereOpen, areOpen).map((name, index) => ({
    type: 'normal',
    reason: 'WaveStarted',
    message: `Wave ${wereOpen + index + 1} of ${names.length} has started: ${name}`,
  }));
}

function obstacleOf({ rollback, completed, lastCompleted, template }: RolloutState): string {
  if (rollback) return 'it is itself a rollback';
  if (completed) return 'it had completed';
  if (!lastCompleted) return 'no earlier template is known to have completed';
  if (lastCompleted === template) return 'this is the last template that completed';
  return 'the revision of the last template that completed is no longer kept';
}
