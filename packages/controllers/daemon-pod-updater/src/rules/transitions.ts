import { toTime, type ControllerRevision } from '@yurt/kube';
import { templateOf, type History } from '@yurt/revisions';
import type { Tally } from './failures.ts';
import type { Halt } from './halt.ts';
import type { Progress } from './progress.ts';
import { digestOf, type RolloutState } from './state.ts';
import { isDone, type Waves } from './waves.ts';

export interface Rollback {
  readonly revision: ControllerRevision;
  /** To be stored in the same write as the revision's template. */
  readonly state: RolloutState;
}

/** The state after a pass. It differs from the one before only where a wave opens, a halt begins or ends, or all is done. */
export function advanceState(
  before: RolloutState,
  { waves, halt, completesAt, now }: { waves: Waves; halt?: Halt; completesAt: number; now: number },
): RolloutState {
  return {
    ...before,
    waves: before.began && !before.completed ? Math.max(before.waves, waves.open) : before.waves,
    halted: halt && (before.halted ?? halt.reason),
    ...(now >= completesAt && { completed: toTime(now), lastCompleted: before.template }),
  };
}

/** When the rollout is complete if nothing changes: once every ready node is updated and soaked. */
export function completionAt(nodes: readonly Progress[], tally: Tally, vacant: number): number {
  const ready = nodes.filter((node) => node.state !== 'offline' && !tally.isTolerated(node));
  // With nobody online, nothing shows that the release works.
  if (vacant > 0 || ready.length === 0 || !ready.every(isDone)) return Infinity;
  return ready.reduce((time, { soakedAt = 0 }) => Math.max(time, soakedAt), 0);
}

/** The way back to the last template that completed, if there is one and its revision is still kept. */
export function rollbackFrom(state: RolloutState, history: History, now: number): Rollback | undefined {
  const { lastCompleted, template, completed, rollback } = state;
  if (completed || rollback || !lastCompleted || lastCompleted === template) return undefined;
  const revision = history.owned.find((candidate) => digestOf(templateOf(candidate) ?? {}) === lastCompleted);
  return (
    revision && {
      revision,
      state: { template: lastCompleted, began: toTime(now), waves: 1, lastCompleted, rollback: true },
    }
  );
}
