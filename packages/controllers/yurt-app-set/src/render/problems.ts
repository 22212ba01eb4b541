import type { FieldError } from '@yurt/admission';
import type { YurtAppSet } from '@yurt/apis';
import { labelsProblem, labelValueProblem, qualifiedNameProblem } from '@yurt/kube';
import { MalformedError, normalize } from '@yurt/normal-form';
import { kindOf, TEMPLATE_FIELD, TWEAKS_FIELD, tweaksOf, type PoolSelector } from './template.ts';

type Requirement = NonNullable<PoolSelector['matchExpressions']>[number];

/** Why a stored spec must not be acted on. A selector that is misread as matching nothing would delete workloads. */
export function specProblem(set: YurtAppSet): FieldError | undefined {
  return specProblems(set)[0];
}

export function specProblems(set: YurtAppSet): FieldError[] {
  const { nodepoolSelector, revisionHistoryLimit = 0 } = set.spec ?? {};
  const problems: [field: string, message: string | undefined][] = [
    [TEMPLATE_FIELD, kindOf(set) ? undefined : 'must have exactly one of deploymentTemplate and statefulSetTemplate'],
    ['spec.workload', shapeProblem(set)],
    ['spec.revisionHistoryLimit', revisionHistoryLimit < 0 ? 'must not be negative' : undefined],
    ['spec.nodepoolSelector', selectorProblem(nodepoolSelector)],
    ...tweaksOf(set).map((entry, index): [string, string | undefined] => [
      `${TWEAKS_FIELD}[${index}].nodepoolSelector`,
      selectorProblem(entry.nodepoolSelector),
    ]),
  ];
  return problems.flatMap(([field, message]) => (message ? [{ field, reason: 'FieldValueInvalid', message }] : []));
}

function shapeProblem({ spec }: YurtAppSet): string | undefined {
  try {
    if (spec) normalize('Workload', spec.workload);
    return undefined;
  } catch (error) {
    if (error instanceof MalformedError) return error.message;
    throw error;
  }
}

function selectorProblem({ matchLabels, matchExpressions = [] }: PoolSelector = {}): string | undefined {
  return labelsProblem(matchLabels) ?? matchExpressions.map(requirementProblem).find(Boolean);
}

function requirementProblem({ key, operator, values = [] }: Requirement, index: number): string | undefined {
  const subject = `matchExpressions[${index}]`;
  const ofKey = qualifiedNameProblem(key);
  if (ofKey) return `the key of ${subject} ${ofKey}`;
  if (operator === 'Exists' || operator === 'DoesNotExist') {
    return values.length > 0 ? `${subject} must have no values with ${operator}` : undefined;
  }
  if (operator !== 'In' && operator !== 'NotIn') {
    return `the operator of ${subject} must be In, NotIn, Exists or DoesNotExist`;
  }
  if (values.length === 0) return `${subject} must have values with ${operator}`;
  const ofValue = values.map(labelValueProblem).find(Boolean);
  return ofValue && `each value of ${subject} ${ofValue}`;
}
