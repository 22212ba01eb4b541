import { createHash } from 'node:crypto';
import type { YurtAppSet } from '@yurt/apis';
import { canonicalJson, isRecord, type ControllerRevision, type Draft, type ObjectRef } from '@yurt/kube';
import { normalize, sameContent } from '@yurt/normal-form';
import { byAge, DEFAULT_HISTORY_LIMIT, excessRevisions, nextNumber } from '@yurt/revisions';
import { HASH_LABEL, SET_LABEL } from './names.ts';
import { claimOn } from './ownership.ts';
import { ownerReferenceTo } from './render/index.ts';

/** On an inherited revision whose data we read otherwise than its writer did: a digest of what it stands for. */
export const CONTENT_ANNOTATION = 'yurt-manager/workload-digest';

export const MAX_COLLISIONS = 16;

const MAX_PREFIX = 223;
/** Kubernetes spells hashes without vowels, so that they form no words. */
const HASH_DIGITS = '456789bcdf';

export type WorkloadSpec = NonNullable<YurtAppSet['spec']>['workload'];

/** The `spec.workload` that a revision records, or undefined if its data is malformed. */
export function workloadOf(revision: ControllerRevision): WorkloadSpec | undefined {
  const data: unknown = revision.data;
  const recorded = isRecord(data) && isRecord(data.spec) ? data.spec.workload : undefined;
  if (!isRecord(recorded)) return undefined;
  const { $patch: _, ...workload } = recorded;
  return workload as WorkloadSpec;
}

/** The set's history, oldest first. */
export function ownedRevisions(set: YurtAppSet, revisions: Iterable<ControllerRevision>): ControllerRevision[] {
  return [...revisions].filter((revision) => claimOn(set, revision) === 'owned').sort(byAge);
}

/** By content, since each release of the Go manager writes other bytes for the same workload. */
export function recordsSpecOf(set: YurtAppSet, revision: ControllerRevision): boolean {
  const recorded = workloadOf(revision);
  if (recorded && set.spec && sameContent('Workload', recorded, set.spec.workload)) return true;
  const digest = revision.metadata.annotations?.[CONTENT_ANNOTATION];
  return digest !== undefined && digest === contentDigestOf(set);
}

/** The revision that a manager last gave to this very spec, if the status tells. */
export function settledNameOf({ metadata, status }: YurtAppSet): string | undefined {
  return (status?.observedGeneration === metadata.generation && status?.currentRevision) || undefined;
}

export function findCurrentRevision(
  set: YurtAppSet,
  revisions: Iterable<ControllerRevision>,
): ControllerRevision | undefined {
  const history = ownedRevisions(set, revisions);
  return (
    history.findLast((revision) => recordsSpecOf(set, revision)) ??
    history.find(({ metadata }) => metadata.name === settledNameOf(set))
  );
}

/** The name that a new revision would get. Throws if the workload is malformed. */
export function revisionNameOf(set: YurtAppSet, collisionCount = set.status?.collisionCount ?? 0): string {
  const digits = String(fnv1(canonicalJson(dataOf(set)) + collisionCount));
  const hash = digits.replaceAll(/\d/g, (digit) => HASH_DIGITS.charAt(Number(digit)));
  return `${set.metadata.name.slice(0, MAX_PREFIX)}-${hash}`;
}

/** The counts under which a name is sought for a new revision. */
export function collisionCountsFrom(first = 0): number[] {
  return Array.from({ length: MAX_COLLISIONS }, (_, index) => first + index);
}

export function contentDigestOf(set: YurtAppSet): string {
  return createHash('sha256')
    .update(canonicalJson(dataOf(set)))
    .digest('hex');
}

/** A revision of the present spec that follows `history`. It must be sent as canonical JSON. */
export function draftRevision(
  set: YurtAppSet,
  name: string,
  history: readonly ControllerRevision[],
): Draft<ControllerRevision> & ObjectRef {
  const { namespace, labels } = set.metadata;
  const hash = name.slice(name.lastIndexOf('-') + 1);
  return {
    metadata: {
      name,
      namespace,
      labels: { ...labels, [SET_LABEL]: set.metadata.name, [HASH_LABEL]: hash },
      ownerReferences: [ownerReferenceTo(set)],
    },
    revision: nextNumber(history),
    data: dataOf(set),
  };
}

/** The revisions beyond the limit, towards which the current one counts. */
export function expiredRevisions(
  set: YurtAppSet,
  history: readonly ControllerRevision[],
  current: string,
  isNeeded: (name: string) => boolean,
): ControllerRevision[] {
  const limit = set.spec?.revisionHistoryLimit ?? DEFAULT_HISTORY_LIMIT;
  const old = history.filter(({ metadata }) => metadata.name !== current && !metadata.deletionTimestamp);
  return excessRevisions(old, Math.max(0, limit - 1), ({ metadata }) => isNeeded(metadata.name));
}

function dataOf({ spec }: YurtAppSet): object {
  return { spec: { workload: { ...normalize('Workload', spec?.workload ?? {}).value, $patch: 'replace' } } };
}

/** 32-bit FNV-1, which multiplies before it xors. */
function fnv1(text: string): number {
  return Buffer.from(text).reduce((hash, byte) => Math.imul(hash, 0x01000193) ^ byte, 0x811c9dc5) >>> 0;
}
