import type { YurtAppSet } from '@yurt/apis';
import { compareNames, matchesSelector, type LabelSelector, type StringMap } from '@yurt/kube';
import { REVISION_LABEL, TWEAKS_ANNOTATION } from '../names.ts';
import { tweaksOf, type PoolSelector } from './template.ts';

export interface Pool {
  readonly metadata: { readonly name: string; readonly labels?: StringMap };
}

interface PoolChoice {
  readonly pools?: readonly string[];
  readonly nodepoolSelector?: PoolSelector;
}

function picks({ pools = [], nodepoolSelector }: PoolChoice, { metadata }: Pool): boolean {
  return (
    pools.includes(metadata.name) || matchesSelector(nodepoolSelector as LabelSelector | undefined, metadata.labels)
  );
}

export function selectsPool({ spec }: YurtAppSet, pool: Pool): boolean {
  return picks(spec ?? {}, pool);
}

/** The pools that get a workload, by name. */
export function selectPools<P extends Pool>(set: YurtAppSet, pools: Iterable<P>): P[] {
  return [...pools]
    .filter((pool) => selectsPool(set, pool))
    .toSorted((a, b) => compareNames(a.metadata.name, b.metadata.name));
}

/** Indexes into `workloadTweaks`, in order. */
export function matchingTweaks(set: YurtAppSet, pool: Pool): number[] {
  return tweaksOf(set).flatMap((entry, index) => (picks(entry, pool) ? [index] : []));
}

export function tweaksRecord(revision: string, entries: readonly number[]): string {
  return `${revision}:${entries.join(',')}`;
}

/**
 * Whether other entries match the pool than when its workload was built. The Go manager writes no record, and leaves
 * ours behind when it moves a workload to another revision: then nothing is known, and nothing is restarted.
 */
export function tweaksChanged(
  set: YurtAppSet,
  pool: Pool,
  { metadata }: { readonly metadata: { readonly labels?: StringMap; readonly annotations?: StringMap } },
): boolean {
  const revision = metadata.labels?.[REVISION_LABEL] ?? '';
  const record = metadata.annotations?.[TWEAKS_ANNOTATION];
  if (!record?.startsWith(tweaksRecord(revision, []))) return false;
  return record !== tweaksRecord(revision, matchingTweaks(set, pool));
}
