import { defineConversion, shapes } from '@yurt/admission';
import { NODE_POOL_LABEL, YurtAppSets, type YurtAppSet, type YurtAppSetV1alpha1 } from '@yurt/apis';
import { isRecord } from '@yurt/kube';
import { carrying, takeCarried, type Carried } from './conversion-annotation.ts';
import { kindOf, templateOf, type SetSpec, type TweakEntry } from './render/template.ts';

type LegacySpec = NonNullable<YurtAppSetV1alpha1['spec']>;
type LegacyStatus = NonNullable<YurtAppSetV1alpha1['status']>;
type LegacyPool = NonNullable<NonNullable<LegacySpec['topology']>['pools']>[number];
type Status = NonNullable<YurtAppSet['status']>;

const MAX_INT32 = 2 ** 31 - 1;
const OPAQUE = new Set(['metadata', 'workloadTemplate', 'value']);

/**
 * In OpenYurt any write through v1alpha1, even of a label, wipes the pool selector and the tweaks, and so deletes or
 * restarts workloads. Here they travel in an annotation.
 *
 * Server-side apply converts pruned objects, so any field may be missing, even one that the schema requires.
 */
export const yurtAppSetConversion = defineConversion({
  resource: YurtAppSets,
  versions: {
    v1alpha1: {
      toStored: (set: YurtAppSetV1alpha1) => toStored(withoutNulls(set)),
      fromStored: (set: YurtAppSet) => fromStored(withoutNulls(set)),
    },
  },
});

/** Pruning leaves null where it has emptied a field. The template and the values of patches stay as they are. */
function withoutNulls<T>(value: T): T {
  if (Array.isArray(value)) return value.map(withoutNulls) as T;
  if (!isRecord(value)) return value;
  const fields = Object.entries(value)
    .filter(([key, field]) => field !== null || key === 'value')
    .map(([key, field]) => [key, OPAQUE.has(key) ? field : withoutNulls(field)]);
  return Object.fromEntries(fields) as T;
}

function fromStored({ spec, status, metadata, ...rest }: YurtAppSet): YurtAppSetV1alpha1 {
  // The template is stored unchecked, so it may hold anything.
  const { selector, replicas } = templateOf({ spec })?.spec ?? {};
  const { workload }: Partial<SetSpec> = spec ?? {};
  const carried: Carried = {
    pools: spec?.pools,
    nodepoolSelector: spec?.nodepoolSelector,
    workloadTweaks: workload?.workloadTweaks,
    replicas: shapes.int32(replicas) ? (replicas ?? 0) : 0,
    counts: status && {
      totalWorkloads: status.totalWorkloads,
      readyWorkloads: status.readyWorkloads,
      updatedWorkloads: status.updatedWorkloads,
    },
  };
  const pools = [...replicasByPool(carried)].map(([name, count]) => ({
    name,
    nodeSelectorTerm: { matchExpressions: [{ key: NODE_POOL_LABEL, operator: 'In', values: [name] }] },
    replicas: count,
  }));
  return {
    ...rest,
    metadata: carrying(metadata, carried),
    spec: spec && {
      selector: selector && shapes.labelSelector(selector) ? selector : {},
      workloadTemplate: workload?.workloadTemplate,
      topology: pools.length > 0 ? { pools } : {},
      revisionHistoryLimit: spec.revisionHistoryLimit,
    },
    status: status && { ...commonStatus(status), ...legacyCounts(carried), templateType: kindOf({ spec }) ?? '' },
  };
}

function toStored({ spec, status, metadata: given, ...rest }: YurtAppSetV1alpha1): YurtAppSet {
  const { metadata, carried } = takeCarried(given);
  return {
    ...rest,
    metadata,
    spec: spec && storedSpec(spec, carried),
    status: status && { ...commonStatus(status), ...storedCounts(status, carried) },
  };
}

function storedSpec({ topology, workloadTemplate = {}, revisionHistoryLimit }: LegacySpec, carried: Carried): SetSpec {
  const legacyPools = topology?.pools ?? [];
  const names = legacyPools.flatMap(namesOf);
  const isAsShown = names.join() === [...new Set(carried.pools)].join();
  return {
    pools: isAsShown ? carried.pools : names,
    nodepoolSelector: carried.nodepoolSelector,
    revisionHistoryLimit,
    workload: { workloadTemplate, workloadTweaks: storedTweaks(legacyPools, carried) },
  };
}

function namesOf({ nodeSelectorTerm }: LegacyPool): readonly string[] {
  const [first, ...others] = nodeSelectorTerm?.matchExpressions ?? [];
  const namesPools = first?.operator === 'In' || (first?.key === NODE_POOL_LABEL && others.length === 0);
  return (namesPools && first.values) || [];
}

/** Replicas that are as we showed them make no tweak: any change to the tweaks restarts every pool. */
function storedTweaks(legacyPools: readonly LegacyPool[], carried: Carried): readonly TweakEntry[] | undefined {
  const known = replicasByPool(carried);
  const added = legacyPools.flatMap((pool) => {
    // On a write we convert before the schema is checked.
    const { replicas } = pool as Partial<LegacyPool>;
    const pools = namesOf(pool).filter((name) => replicas !== undefined && known.get(name) !== replicas);
    for (const name of pools) known.set(name, pool.replicas);
    return pools.length > 0 ? [{ pools, tweaks: { replicas } }] : [];
  });
  if (added.length === 0) return carried.workloadTweaks;

  // So that scaling again and again does not lengthen the list.
  const rescaled = new Set(added.flatMap(({ pools }) => pools));
  const kept = (carried.workloadTweaks ?? []).flatMap((entry) => {
    const { nodepoolSelector, tweaks = {} } = entry as Partial<TweakEntry>;
    if (nodepoolSelector || Object.keys(tweaks).join() !== 'replicas') return [entry];
    const pools = entry.pools?.filter((name) => !rescaled.has(name)) ?? [];
    return pools.length > 0 ? [{ ...entry, pools }] : [];
  });
  return [...kept, ...added];
}

function replicasByPool({ pools = [], workloadTweaks = [], replicas }: Carried): Map<string, number> {
  const byPool = new Map(pools.map((name) => [name, replicas]));
  for (const entry of workloadTweaks) {
    const { pools: names = [], tweaks } = entry as Partial<TweakEntry>;
    for (const name of names) if (byPool.has(name) && tweaks?.replicas !== undefined) byPool.set(name, tweaks.replicas);
  }
  return byPool;
}

function commonStatus(status: Status | LegacyStatus): Omit<Status, keyof NonNullable<Carried['counts']>> {
  const { observedGeneration, collisionCount, currentRevision, conditions } = status;
  return { observedGeneration, collisionCount, currentRevision, conditions };
}

function legacyCounts({
  pools = [],
  replicas,
  counts,
}: Carried): Pick<LegacyStatus, 'replicas' | 'readyReplicas' | 'poolReplicas'> {
  const times = (workloads = 0): number => Math.max(0, Math.min(workloads * replicas, MAX_INT32));
  return {
    replicas: times(counts?.totalWorkloads),
    readyReplicas: times(counts?.readyWorkloads),
    poolReplicas: Object.fromEntries(pools.map((name) => [name, replicas])),
  };
}

function storedCounts(status: LegacyStatus, carried: Carried): NonNullable<Carried['counts']> {
  const { poolReplicas = {}, workloadSummary } = status;
  const shown = legacyCounts(carried);
  const isAsShown =
    !workloadSummary && status.replicas === shown.replicas && status.readyReplicas === shown.readyReplicas;
  if (carried.counts && isAsShown) return carried.counts;
  const ready = workloadSummary?.filter(({ replicas, readyReplicas }) => replicas > 0 && readyReplicas === replicas);
  return { totalWorkloads: Object.keys(poolReplicas).length, readyWorkloads: ready?.length ?? 0 };
}
