import type { FieldError } from '@yurt/admission';
import type { YurtStaticSet } from '@yurt/apis';
import { subdomainProblem } from '@yurt/kube';
import { configMapNameOf } from '../names.ts';
import { isAmount, isConfigMapKey, isStrategyType } from '../problems.ts';
import { isOta } from '../strategy.ts';

/** All but the template's errors. The fields are spelled as OpenYurt's webhook spells them. */
export function settingErrors(set: YurtStaticSet, { isNew }: { readonly isNew: boolean }): FieldError[] {
  return [isNew ? nameError(set) : undefined, manifestError(set), historyError(set), ...strategyErrors(set)].filter(
    (error) => error !== undefined,
  );
}

function nameError(set: YurtStaticSet): FieldError | undefined {
  const problem = subdomainProblem(configMapNameOf(set));
  return problem ? invalidValue('metadata.name', `the name of the set's ConfigMap ${problem}`) : undefined;
}

// The name becomes part of a privileged shell command on every node.
function manifestError({ spec }: YurtStaticSet): FieldError | undefined {
  const field = 'spec.StaticPodManifest';
  if (!spec?.staticPodManifest) return { field, reason: 'FieldValueRequired', message: 'must not be empty' };
  if (isConfigMapKey(spec.staticPodManifest)) return undefined;
  return invalidValue(
    field,
    'must be at most 253 letters, digits, "-", "_" or ".", not be ".", and not start with ".."',
  );
}

function historyError({ spec }: YurtStaticSet): FieldError | undefined {
  const isNegative = (spec?.revisionHistoryLimit ?? 0) < 0;
  return isNegative ? invalidValue('spec.revisionHistoryLimit', 'must not be negative') : undefined;
}

function* strategyErrors(set: YurtStaticSet): Generator<FieldError> {
  const field = 'spec.upgradeStrategy';
  const { type = '', maxUnavailable } = set.spec?.upgradeStrategy ?? {};
  if (!isStrategyType(type)) {
    yield { field, reason: 'FieldValueNotSupported', message: 'type must be AdvancedRollingUpdate or OTA' };
  } else if (maxUnavailable === undefined && !isOta(set)) {
    yield { field, reason: 'FieldValueRequired', message: 'AdvancedRollingUpdate needs maxUnavailable' };
  }
  if (maxUnavailable !== undefined && !isAmount(maxUnavailable)) {
    yield invalidValue(field, 'maxUnavailable must be a count of 0 or more, or a percentage such as 10%');
  }
}

function invalidValue(field: string, message: string): FieldError {
  return { field, reason: 'FieldValueInvalid', message };
}
