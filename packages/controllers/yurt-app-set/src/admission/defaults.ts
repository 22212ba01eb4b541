import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '@yurt/admission';
import type { YurtAppSet } from '@yurt/apis';
import { isRecord } from '@yurt/kube';
import { MalformedError, normalize, sameContent } from '@yurt/normal-form';
import type { SetSpec } from '../render/template.ts';

const DEFAULT_HISTORY_LIMIT = 10;

/** The set as it is to be stored. What has not changed in content stays as stored, so the generation stays too. */
export function withDefaults(set: YurtAppSet, old: YurtAppSet | undefined, warn: (text: string) => void): YurtAppSet {
  const { spec } = set;
  // The schema is checked after mutation, and has the better words for these.
  if (!isRecord(spec) || !isRecord(spec.workload)) return set;
  const stored = old?.spec;
  const isKept = stored !== undefined && sameWorkload(spec, stored);
  if (isKept && samePlacement(spec, stored)) return { ...set, spec: stored };

  const workload = isKept ? stored.workload : inNormalForm(spec.workload, warn);
  const revisionHistoryLimit = spec.revisionHistoryLimit ?? DEFAULT_HISTORY_LIMIT;
  return { ...set, spec: { ...spec, workload, revisionHistoryLimit } };
}

export function sameSpec(a: SetSpec | undefined, b: SetSpec | undefined): boolean {
  return a && b ? samePlacement(a, b) && sameWorkload(a, b) : a === b;
}

/** Also true of one and the same malformed workload, whose set must still take a label or lose a finalizer. */
export function sameWorkload(a: SetSpec | undefined, b: SetSpec | undefined): boolean {
  return isDeepStrictEqual(a?.workload, b?.workload) || sameContent('Workload', a?.workload, b?.workload);
}

function samePlacement(a: SetSpec, b: SetSpec): boolean {
  return isDeepStrictEqual(placementOf(a), placementOf(b));
}

/** All but the workload, less the empty lists and maps that the Go manager drops. */
function placementOf({ pools, nodepoolSelector, revisionHistoryLimit = DEFAULT_HISTORY_LIMIT }: SetSpec): unknown {
  const text = JSON.stringify({ pools, nodepoolSelector, revisionHistoryLimit }, (key, value: unknown) => {
    const isCollection = Array.isArray(value) || (key === 'matchLabels' && isRecord(value));
    return isCollection && Object.keys(value).length === 0 ? undefined : value;
  });
  return JSON.parse(text);
}

function inNormalForm(workload: SetSpec['workload'], warn: (text: string) => void): SetSpec['workload'] {
  try {
    const { value, unknownFields } = normalize('Workload', workload);
    for (const field of unknownFields) warn(`unknown field ${JSON.stringify(`spec.workload.${field}`)} is dropped`);
    return value;
  } catch (error) {
    if (!(error instanceof MalformedError)) throw error;
    throw new Refusal(400, 'BadRequest', `spec.workload is malformed: ${error.message}`);
  }
}
