import { isDeepStrictEqual } from 'node:util';
import type { FieldError } from '@yurt/admission';
import {
  EDGE_WORKER_LABEL,
  HOST_NETWORK_LABEL,
  NODE_POOL_LABEL,
  PREVIOUS_ATTRIBUTES_ANNOTATION,
  type NodePool,
} from '@yurt/apis';
import {
  annotationsProblem,
  labelsProblem,
  labelValueProblem,
  MAX_LABEL_LENGTH,
  qualifiedNameProblem,
  type StringMap,
} from '@yurt/kube';
import { withDefaults } from '../pool-defaults.ts';

type Spec = NonNullable<NodePool['spec']>;

interface Rule {
  readonly field: keyof Spec;
  readonly reason: FieldError['reason'];
  /** The Go manager lacks this rule, so a stored pool may break it until the field is next edited. */
  readonly onlyIfChanged?: boolean;
  readonly problem: (spec: Spec) => string | undefined;
}

/** In the order in which they are reported. */
const RULES: readonly Rule[] = [
  { field: 'annotations', reason: 'FieldValueInvalid', problem: ({ annotations }) => annotationsProblem(annotations) },
  { field: 'type', reason: 'FieldValueInvalid', problem: ({ type }) => notOneOf(type, ['Edge', 'Cloud']) },
  {
    field: 'hostNetwork',
    reason: 'FieldValueInvalid',
    problem: ({ type, hostNetwork }) => (type === 'Cloud' && hostNetwork ? 'is not for Cloud pools' : undefined),
  },
  {
    field: 'leaderElectionStrategy',
    reason: 'FieldValueInvalid',
    problem: ({ leaderElectionStrategy }) => notOneOf(leaderElectionStrategy, ['random', 'mark']),
  },
  { field: 'labels', reason: 'FieldValueInvalid', onlyIfChanged: true, problem: ({ labels }) => labelsProblem(labels) },
  { field: 'taints', reason: 'FieldValueInvalid', onlyIfChanged: true, problem: taintsProblem },
  {
    field: 'labels',
    reason: 'FieldValueForbidden',
    onlyIfChanged: true,
    problem: ({ labels }) => reservedKey(labels, [NODE_POOL_LABEL, HOST_NETWORK_LABEL, EDGE_WORKER_LABEL]),
  },
  {
    field: 'annotations',
    reason: 'FieldValueForbidden',
    onlyIfChanged: true,
    problem: ({ annotations }) => reservedKey(annotations, [PREVIOUS_ATTRIBUTES_ANNOTATION]),
  },
  { field: 'poolScopeMetadata', reason: 'FieldValueInvalid', onlyIfChanged: true, problem: sharedResourcesProblem },
];

const IMMUTABLE_FIELDS = ['type', 'hostNetwork', 'interConnectivity'] as const;
const TAINT_EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];
/** The name of the leaders' ConfigMap is also the value of its label. */
const MAX_NAME_FOR_LEADERS = MAX_LABEL_LENGTH - 'leader-hub-'.length;

/** The first rule that a new pool, or an update of `stored`, breaks. */
export function firstPoolError({ spec = {} }: NodePool, stored?: NodePool): FieldError | undefined {
  // The update has been through defaulting, which is no change of its author's.
  const before = stored && withDefaults(stored, { isNew: false }).spec;
  // Whatever got stored, its labels and finalizers must stay editable.
  if (isDeepStrictEqual(spec, before)) return undefined;

  for (const { field, reason, onlyIfChanged, problem } of RULES) {
    if (onlyIfChanged && before && isDeepStrictEqual(spec[field], before[field])) continue;
    const message = problem(spec);
    if (message) return { field: `spec.${field}`, reason, message };
  }
  const changed = before && IMMUTABLE_FIELDS.find((field) => (spec[field] ?? false) !== (before[field] ?? false));
  return changed && { field: `spec.${changed}`, reason: 'FieldValueForbidden', message: 'cannot be changed' };
}

export function nameWarning(name: string): string | undefined {
  if (name.length > MAX_LABEL_LENGTH)
    return `no node can join a pool whose name has over ${MAX_LABEL_LENGTH} characters`;
  if (name.length <= MAX_NAME_FOR_LEADERS) return undefined;
  return `hubs cannot find the leaders of a pool whose name has over ${MAX_NAME_FOR_LEADERS} characters`;
}

function notOneOf(value: string | undefined, choices: readonly string[]): string | undefined {
  return choices.includes(value ?? '') ? undefined : `must be one of ${choices.join(', ')}`;
}

function reservedKey(map: StringMap | undefined, reserved: readonly string[]): string | undefined {
  const key = reserved.find((candidate) => map?.[candidate] !== undefined);
  return key && `a pool may not give its members ${key}`;
}

function taintsProblem({ taints = [] }: Spec): string | undefined {
  const seen = new Set<string>();
  for (const [index, { key, value = '', effect }] of taints.entries()) {
    const problems = {
      key: qualifiedNameProblem(key),
      value: labelValueProblem(value),
      effect: notOneOf(effect, TAINT_EFFECTS),
    };
    const [part, problem] = Object.entries(problems).find(([, text]) => text) ?? [];
    if (problem) return `the ${part} of entry ${index} ${problem}`;
    const identity = `${key}:${effect}`;
    if (seen.has(identity)) return `${identity} is given twice`;
    seen.add(identity);
  }
  return undefined;
}

/** Hubs are sent the list as text, with these two characters as its separators. */
function sharedResourcesProblem({ poolScopeMetadata = [] }: Spec): string | undefined {
  const index = poolScopeMetadata.findIndex(({ group, version, resource }) => /[,/]/.test(group + version + resource));
  return index < 0 ? undefined : `entry ${index} must not contain "," or "/"`;
}
