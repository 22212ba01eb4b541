import type { NodePool, YurtAppSet } from '@yurt/apis';
import { compareNames, isTerminating, type ControllerRevision } from '@yurt/kube';
import {
  belongsTo,
  kindOf,
  poolOf,
  RenderError,
  renderWorkload,
  revisionOf,
  selectPools,
  specProblem,
  tweaksChanged,
  type WorkloadKind,
} from '@yurt/yurt-app-set';
import { groupBy } from '../lists.ts';
import { abridge } from '../output.ts';
import type { Row } from '../rollout/render.ts';
import type { Demands, Outcome, Verdict } from '../rollout/report.ts';
import { concludeFrom, progressing, tally } from '../rollout/tally.ts';
import { timelineOf } from './history.ts';
import { lagOf } from './progress.ts';
import { currentNameOf, type Workload } from './sources.ts';

export interface AppSetLists {
  readonly pools: readonly NodePool[];
  readonly revisions: readonly ControllerRevision[];
  readonly workloads: readonly Workload[];
}

export interface PoolRow extends Row {
  readonly pool: string;
  readonly workload?: string;
  readonly revision?: number;
  readonly replicas?: number;
  readonly readyReplicas?: number;
}

export interface AppSetReport extends Outcome {
  readonly kind?: WorkloadKind;
  readonly revision?: number;
  readonly pools: readonly PoolRow[];
}

/** The condition that tells how each kind of write went. */
const WRITES = { created: 'AppDispatched', updated: 'AppUpdated', deleted: 'AppDeleted' } as const;
const MAX_NAMED = 5;

export function reportAppSet(seen: AppSetLists & { readonly set: YurtAppSet }, demands: Demands = {}): AppSetReport {
  const { set, revisions } = seen;
  const { name, namespace, generation = 0 } = set.metadata;
  const kind = kindOf(set);
  const problem = specProblem(set);
  if (problem || !kind) {
    const message = `${problem?.field}: ${problem?.message}`;
    return { name, namespace, kind, phase: 'blocked', blockedBy: 'spec', message, counts: tally([]), pools: [] };
  }

  const { owned, matching, current } = timelineOf(set, revisions);
  const revision = currentNameOf(set, revisions);
  const upToDate = new Set([revision, ...matching.map(({ metadata }) => metadata.name)]);
  const numbers = new Map(owned.map((each) => [each.metadata.name, each.revision]));
  const isSeen = (set.status?.observedGeneration ?? 0) >= generation;
  const failures = new Set<string>();

  const awaitWrite = (write: keyof typeof WRITES, reason: string, pool?: NodePool): Row => {
    const condition = set.status?.conditions?.find(({ type }) => type === WRITES[write]);
    // Until the manager has seen the spec, its conditions are about an earlier one.
    const refusal = isSeen && condition?.status === 'False' && (condition.message || condition.reason);
    const failure = (pool && renderProblem(set, pool, revision)) || refusal;
    if (!failure) return { state: 'waiting', reason };
    failures.add(failure);
    return { state: 'waiting', failed: true, reason: `its workload cannot be ${write}` };
  };
  const judge = (pool: NodePool | undefined, workload: Workload | undefined): Row => {
    if (workload && isTerminating(workload)) return { state: 'updating', reason: 'its workload is being deleted' };
    if (!pool) return awaitWrite('deleted', 'no longer selected; its workload is to be deleted');
    if (!workload) return awaitWrite('created', 'it has no workload yet', pool);
    if (!upToDate.has(revisionOf(workload))) return awaitWrite('updated', 'it has another revision', pool);
    if (tweaksChanged(set, pool, workload)) return awaitWrite('updated', 'other tweaks match it now', pool);
    const lag = lagOf(kind, workload);
    if (!lag) return { state: 'updated' };
    const outage = outageOf(pool);
    return outage ? { state: 'deferred', reason: outage } : { state: 'updating', ...lag };
  };

  const selected = new Map(selectPools(set, seen.pools).map((pool) => [pool.metadata.name, pool]));
  const workloads = groupBy(
    seen.workloads.filter((workload) => belongsTo(set, workload)),
    poolOf,
  );
  const names = new Set([...selected.keys(), ...[...workloads.keys()].filter((pool) => pool !== undefined)]);
  const pools = [...names].sort(compareNames).flatMap((pool) =>
    (workloads.get(pool) ?? [undefined]).map((workload): PoolRow => ({
      pool,
      ...judge(selected.get(pool), workload),
      ...(workload && {
        workload: workload.metadata.name,
        revision: numbers.get(revisionOf(workload)),
        replicas: workload.spec?.replicas ?? 1,
        readyReplicas: workload.status?.readyReplicas ?? 0,
      }),
    })),
  );

  const counts = tally(pools);
  const missing = set.spec?.pools?.filter((pool) => !selected.has(pool)) ?? [];
  const conclude = (): Verdict => {
    const failed = pools.filter((pool) => pool.failed).map(({ pool }) => pool);
    if (failed.length > 0) {
      const [cause = `no progress in ${abridge(failed, MAX_NAMED)}`] = failures;
      return { phase: 'blocked', blockedBy: 'failure', message: cause };
    }
    if (!isSeen) return progressing('the manager has not seen the latest change yet');
    return counts.total > 0
      ? concludeFrom(counts, 'pool', demands)
      : { phase: 'finished', message: 'it selects no pool' };
  };
  const notes = missing.length > 0 ? [`named in spec.pools, but not found: ${abridge(missing, MAX_NAMED)}`] : undefined;
  return { name, namespace, kind, revision: current?.revision, ...conclude(), notes, counts, pools };
}

function renderProblem(set: YurtAppSet, pool: NodePool, revision: string): string | undefined {
  try {
    renderWorkload({ set, pool, revision });
    return undefined;
  } catch (error) {
    if (error instanceof RenderError) return `pool ${pool.metadata.name}: ${error.message}`;
    throw error;
  }
}

/** A pool whose nodes nobody has counted is not known to be offline. */
function outageOf({ status }: NodePool): string | undefined {
  const { readyNodeNum, unreadyNodeNum } = status ?? {};
  if (readyNodeNum || (readyNodeNum ?? unreadyNodeNum) === undefined) return undefined;
  return unreadyNodeNum ? 'every node of the pool is offline' : 'the pool has no nodes';
}
