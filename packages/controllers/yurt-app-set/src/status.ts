import type { YurtAppSet } from '@yurt/apis';
import { toTime } from '@yurt/kube';
import type { Plan, Situation } from './plan.ts';
import { collisionCountsFrom, revisionNameOf } from './revisions.ts';
import { revisionOf } from './workloads.ts';

type Status = NonNullable<YurtAppSet['status']>;
type Condition = NonNullable<Status['conditions']>[number];

/** The groups of writes in a pass, with the names that conditions and events know them by. */
export const GROUPS = {
  create: { condition: 'AppDispatched', action: 'CreateWorkload', past: 'Created' },
  delete: { condition: 'AppDeleted', action: 'DeleteWorkload', past: 'Deleted' },
  update: { condition: 'AppUpdated', action: 'UpdateWorkload', past: 'Updated' },
} as const;
export type Group = keyof typeof GROUPS;
export const GROUP_NAMES = Object.keys(GROUPS) as Group[];

/** How each group that had work to do ended. */
export type Outcomes = Partial<Record<Group, { readonly failure?: string }>>;

export interface Findings extends Situation {
  readonly plan: Plan;
  /** The name of the current revision. */
  readonly revision: string;
  readonly outcomes: Outcomes;
}

export const NO_POOLS = { reason: 'NoFindPools', message: 'No NodePool is named or selected' } as const;
const MAX_LISTED = 50;

export function planStatus(findings: Findings, previous: Status | undefined, now: number): Status {
  const { set, pools, upToDate, plan, revision } = findings;
  const counts = plan.owned.map((workload) => {
    const { replicas = 0, readyReplicas = 0, updatedReplicas = 0 } = workload.status ?? {};
    return {
      isReady: replicas > 0 && readyReplicas === replicas,
      isUpdated: upToDate.has(revisionOf(workload)) && updatedReplicas === replicas,
    };
  });
  const ready = counts.filter(({ isReady }) => isReady).length;
  const before = previous?.conditions ?? [];
  const wanted = [
    poolFound(pools.map(({ metadata }) => metadata.name)),
    ...GROUP_NAMES.flatMap((group) => groupCondition(group, findings, before)),
    appReady(counts.length, ready),
  ];
  return {
    observedGeneration: set.metadata.generation,
    currentRevision: revision,
    collisionCount: collisionCountOf(findings, previous),
    totalWorkloads: counts.length,
    readyWorkloads: ready,
    updatedWorkloads: counts.filter(({ isUpdated }) => isUpdated).length,
    conditions: wanted.reduce((conditions, condition) => withCondition(conditions, condition, now), before),
  };
}

export function listed(names: readonly string[], most = MAX_LISTED): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** Read off the name, since the pass that met the collisions may never have written its status. */
function collisionCountOf({ set, revision }: Findings, previous: Status | undefined): number {
  const known = previous?.collisionCount ?? 0;
  if (revision === previous?.currentRevision) return known;
  return collisionCountsFrom(known).find((count) => revisionNameOf(set, count) === revision) ?? known;
}

function poolFound(names: readonly string[]): Condition {
  if (names.length === 0) return { type: 'PoolFound', status: 'False', ...NO_POOLS };
  const message = `${names.length} selected: ${listed(names)}`;
  return { type: 'PoolFound', status: 'True', reason: 'FindPools', message };
}

function groupCondition(group: Group, { plan, outcomes }: Findings, before: readonly Condition[]): Condition[] {
  const { condition: type, action } = GROUPS[group];
  const outcome = outcomes[group];
  if (outcome?.failure) return [{ type, status: 'False', reason: `${action}Error`, message: outcome.failure }];
  // A failure also ends when its work is no longer wanted, as when the pool is taken out of the set.
  const hasLapsed = plan[group].length === 0 && before.some((old) => old.type === type && old.status === 'False');
  return outcome || hasLapsed ? [{ type, status: 'True' }] : [];
}

function appReady(total: number, ready: number): Condition {
  if (total > 0 && ready === total) return { type: 'AppReady', status: 'True', reason: 'AllWorkloadsReady' };
  return { type: 'AppReady', status: 'False', reason: total === 0 ? 'NoWorkloadFound' : 'NotAllWorkloadsReady' };
}

function withCondition(conditions: readonly Condition[], next: Condition, now: number): readonly Condition[] {
  const old = conditions.find(({ type }) => type === next.type);
  const facts = ['status', 'reason', 'message'] as const;
  if (old && facts.every((fact) => (old[fact] ?? '') === (next[fact] ?? ''))) return conditions;
  return [...conditions.filter(({ type }) => type !== next.type), { ...next, lastTransitionTime: toTime(now) }];
}
