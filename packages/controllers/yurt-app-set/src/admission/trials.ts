import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { FieldError } from '@yurt/admission';
import type { YurtAppSet } from '@yurt/apis';
import type { Draft, LabelSelector } from '@yurt/kube';
import { POOL_LABEL, TWEAKS_ANNOTATION } from '../names.ts';
import { buildWorkload, RenderError, type Workload } from '../render/index.ts';
import { templateOf, tweaksOf } from '../render/template.ts';
import type { Outcome } from './dry-run.ts';

/** A third of the burst that all webhooks share by default. */
export const MAX_DRY_RUNS = 32;
const AT_ONCE = 4;
/** Short, so that it fits wherever a patch puts a pool's name. */
const SAMPLE_POOL = 'pool';
const SAMPLE_REVISION = 'trial';

/** `unbuildable` is our own finding, where `invalid` is the API server's. */
export type Finding = Outcome | { readonly kind: 'unbuildable'; readonly errors: readonly FieldError[] };

export interface Report {
  readonly template: Finding;
  /** By index into `workloadTweaks`. An entry that is missing was beyond the bounds. */
  readonly entries: ReadonlyMap<number, Finding>;
}

export interface Trials {
  readonly set: YurtAppSet;
  readonly old?: YurtAppSet;
  readonly dryRun: (workload: Draft<Workload>) => Promise<Outcome>;
  /** Ends the trials of the entries. `dryRun` is to reject from then on. */
  readonly timeUp: AbortSignal;
}

/** Tries the bare template, and then each entry alone on it. Throws if not even the template gets a verdict. */
export async function runTrials({ set, old, dryRun, timeUp }: Trials): Promise<Report> {
  const outcomes = new Map<string, Promise<Outcome>>();
  const attempt = async (indexes: readonly number[]): Promise<Finding | undefined> => {
    const workload = sampleOf(set, indexes);
    if (Array.isArray(workload)) return { kind: 'unbuildable', errors: workload };
    const key = createHash('sha256').update(JSON.stringify(workload)).digest('base64');
    if (!outcomes.has(key) && outcomes.size < MAX_DRY_RUNS) outcomes.set(key, dryRun(workload));
    return outcomes.get(key);
  };

  const template = (await attempt([])) ?? { kind: 'valid' };
  const entries = new Map<number, Finding>();
  const waiting = newFirst(set, old).values();
  const work = async (): Promise<void> => {
    for (const index of waiting) {
      // Building takes the thread that also renews the lease.
      await setImmediate();
      if (timeUp.aborted) return;
      const finding = await attempt([index]).catch((error: unknown) => {
        if (!timeUp.aborted) throw error;
      });
      if (finding) entries.set(index, finding);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return { template, entries };
}

/** The bounds should fall on entries that the set already had. */
function newFirst(set: YurtAppSet, old?: YurtAppSet): number[] {
  const known = new Set(tweaksOf(old ?? {}).map(({ tweaks }) => JSON.stringify(tweaks)));
  return tweaksOf(set)
    .map(({ tweaks }, index) => ({ index, rank: Number(known.has(JSON.stringify(tweaks))) }))
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ index }) => index);
}

function sampleOf(set: YurtAppSet, indexes: readonly number[]): Draft<Workload> | FieldError[] {
  try {
    const { metadata, ...workload } = buildWorkload({ set, revision: SAMPLE_REVISION }, SAMPLE_POOL, indexes);
    if (hasEmptySelector(set, workload.spec?.selector)) {
      return [{ field: 'spec.selector', reason: 'FieldValueRequired', message: 'must not be empty' }];
    }
    // The owner may not exist yet, and the record of the entries would make equal trials differ.
    const annotations = { ...metadata.annotations, [TWEAKS_ANNOTATION]: undefined };
    return { ...workload, metadata: { ...metadata, annotations, ownerReferences: undefined } };
  } catch (error) {
    if (!(error instanceof RenderError)) throw error;
    return [{ field: error.field, reason: 'FieldValueInvalid', message: error.problem }];
  }
}

/** The pool's label, which we add, would hide this from the API server. */
function hasEmptySelector(set: YurtAppSet, { matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): boolean {
  const own = templateOf(set)?.spec?.selector?.matchLabels ?? {};
  return matchExpressions.length === 0 && Object.keys(matchLabels).every((key) => key === POOL_LABEL && !(key in own));
}
