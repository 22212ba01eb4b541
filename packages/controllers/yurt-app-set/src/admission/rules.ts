// What can be said of a set without asking the API server.
import { isDeepStrictEqual } from 'node:util';
import type { FieldError } from '@yurt/admission';
import type { YurtAppSet } from '@yurt/apis';
import { MalformedError, normalize } from '@yurt/normal-form';
import { specProblems } from '../render/problems.ts';
import { kindOf, TEMPLATE_FIELD, templateOf, TWEAKS_FIELD, tweaksOf, type WorkloadKind } from '../render/template.ts';

/** A revision's name has up to 11 characters more, and is the value of a label. */
const MAX_NAME_LENGTH = 52;
const IMMUTABLE_FIELDS = {
  Deployment: ['selector'],
  StatefulSet: ['selector', 'serviceName', 'volumeClaimTemplates', 'podManagementPolicy'],
} as const;
const PATCHABLE = /^\/(spec|metadata\/(labels|annotations|finalizers))(\/|$)|^\/metadata$/;

export function fieldErrors(set: YurtAppSet, old?: YurtAppSet): FieldError[] {
  const errors = specProblems(set);
  if (!old && set.metadata.name.length > MAX_NAME_LENGTH) {
    const message = `must have at most ${MAX_NAME_LENGTH} characters, to leave room for a revision's hash in a label`;
    errors.push({ field: 'metadata.name', reason: 'FieldValueInvalid', message });
  }
  const [kind, oldKind] = [kindOf(set), old && kindOf(old)];
  if (kind && oldKind && kind !== oldKind) {
    const message = `cannot change from a ${oldKind} to a ${kind}`;
    errors.push({ field: TEMPLATE_FIELD, reason: 'FieldValueInvalid', message });
  }
  return errors;
}

export function warningsOf(kind: WorkloadKind, set: YurtAppSet, old?: YurtAppSet): string[] {
  const [before, after] = [old && specOf(kind, old), specOf(kind, set)];
  const changed = IMMUTABLE_FIELDS[kind].filter((name) => before && !isDeepStrictEqual(before[name], after?.[name]));
  const idle = tweaksOf(set).flatMap(({ tweaks: { patches = [] } }, index) =>
    patches.flatMap(({ path }, at) =>
      PATCHABLE.test(path) ? [] : [`${TWEAKS_FIELD}[${index}].tweaks.patches[${at}]`],
    ),
  );
  return [
    ...changed.map((name) => `spec.${name} of a ${kind} cannot change: existing ones fail to update until deleted`),
    ...idle.map((field) => `${field} has no effect: only labels, annotations, finalizers and spec can be patched`),
  ];
}

function specOf(kind: WorkloadKind, set: YurtAppSet): Readonly<Record<string, unknown>> | undefined {
  try {
    return { podManagementPolicy: 'OrderedReady', ...normalize(kind, { spec: templateOf(set)?.spec }).value.spec };
  } catch (error) {
    if (error instanceof MalformedError) return undefined;
    throw error;
  }
}
