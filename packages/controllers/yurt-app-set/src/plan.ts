import type { NodePool, YurtAppSet } from '@yurt/apis';
import { compareNames, isTerminating } from '@yurt/kube';
import { belongsTo, claimOn, correctedOwners } from './ownership.ts';
import { tweaksChanged } from './render/index.ts';
import { poolOf, revisionOf, type CachedWorkload } from './workloads.ts';

export interface Situation {
  readonly set: YurtAppSet;
  /** The selected pools, sorted. */
  readonly pools: readonly NodePool[];
  readonly workloads: readonly CachedWorkload[];
  /** The names of all revisions that record the present spec. */
  readonly upToDate: ReadonlySet<string>;
}

export interface Plan {
  readonly owned: readonly CachedWorkload[];
  /** To be adopted or released. */
  readonly claim: readonly CachedWorkload[];
  readonly create: readonly NodePool[];
  readonly delete: readonly { readonly pool: string; readonly workload: CachedWorkload }[];
  readonly update: readonly { readonly pool: NodePool; readonly workload: CachedWorkload }[];
  /** Selected pools with several workloads. All are kept, since any of them may hold data or serve traffic. */
  readonly crowded: readonly string[];
}

export function planPass(situation: Situation): Plan {
  const { set, pools, workloads } = situation;
  const selected = new Map(pools.map((pool) => [pool.metadata.name, pool]));
  const occupants = new Map<string | undefined, number>();
  for (const workload of workloads) {
    if (belongsTo(set, workload)) occupants.set(poolOf(workload), (occupants.get(poolOf(workload)) ?? 0) + 1);
  }

  const owned = workloads.filter((workload) => claimOn(set, workload) === 'owned');
  const placed = owned
    .flatMap((workload) => {
      const pool = poolOf(workload);
      return pool && !isTerminating(workload) ? [{ pool, workload }] : [];
    })
    .sort((a, b) => compareNames(a.pool, b.pool));
  return {
    owned,
    claim: workloads.filter((workload) => correctedOwners(set, workload)),
    create: pools.filter(({ metadata }) => !occupants.has(metadata.name)),
    delete: placed.filter(({ pool }) => !selected.has(pool)),
    update: placed.flatMap(({ pool: name, workload }) => {
      const pool = selected.get(name);
      return pool && isOutdated(situation, pool, workload) ? [{ pool, workload }] : [];
    }),
    crowded: [...selected.keys()].filter((name) => (occupants.get(name) ?? 0) > 1),
  };
}

/** Never by comparing specs, so that scaling and manual edits last until the next revision. */
export function isOutdated({ set, upToDate }: Situation, pool: NodePool, workload: CachedWorkload): boolean {
  return !upToDate.has(revisionOf(workload)) || tweaksChanged(set, pool, workload);
}
