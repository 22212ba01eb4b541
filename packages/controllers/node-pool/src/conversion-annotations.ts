import type { NodePool, NodePoolV1alpha1 } from '@yurt/apis';
import { isRecord } from '@yurt/kube';

/** Only on the older versions of a pool: what they have no field for. */
export const CARRIED_ANNOTATION = 'yurt-manager/v1beta2-fields';
/** On the newer versions: v1alpha1's `spec.selector`. */
export const SELECTOR_ANNOTATION = 'yurt-manager/v1alpha1-selector';

type Spec = NonNullable<NodePool['spec']>;
type Status = NonNullable<NodePool['status']>;
type Selector = NonNullable<NodePoolV1alpha1['spec']>['selector'];

export interface Carried {
  readonly spec?: Pick<Spec, keyof typeof CARRIED_SPEC>;
  readonly status?: Pick<Status, keyof typeof CARRIED_STATUS>;
  /** The stored pool's own host network annotation. */
  readonly hostNetworkAnnotation?: string;
  /** The fields did not fit into an annotation. */
  readonly tooLarge?: boolean;
}

// Anyone who can write a pool can write these annotations, and the API server stores a converted object without
// checking it. So these checks repeat the schemas, whose library is too heavy for the manager.
type Check = (value: unknown) => boolean;

const TIME = /^(\d{4}-\d\d-\d\d)T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

const string: Check = (value) => typeof value === 'string';
const boolean: Check = (value) => typeof value === 'boolean';
const int32: Check = (value) => typeof value === 'number' && value === (value | 0);
const stringMap: Check = (value) => isRecord(value) && Object.values(value).every(string);
const time: Check = (value) => {
  const day = typeof value === 'string' ? TIME.exec(value)?.[1] : undefined;
  // Date takes 30 February for a day in March.
  return day !== undefined && !Number.isNaN(Date.parse(day)) && new Date(day).toISOString().startsWith(day);
};

function listOf(item: Check): Check {
  return (value) => Array.isArray(value) && value.every(item);
}

function object(fields: Readonly<Record<string, Check>>, required: readonly string[] = []): Check {
  const checks = new Map(Object.entries(fields));
  return (value) =>
    isRecord(value) &&
    required.every((name) => name in value) &&
    Object.entries(value).every(([name, field]) => checks.get(name)?.(field));
}

const strings = (...names: string[]): Check => object(Object.fromEntries(names.map((name) => [name, string])), names);

export const CARRIED_SPEC = {
  hostNetwork: boolean,
  interConnectivity: boolean,
  enableLeaderElection: boolean,
  leaderElectionStrategy: string,
  leaderNodeLabelSelector: stringMap,
  leaderReplicas: int32,
  poolScopeMetadata: listOf(strings('group', 'version', 'resource')),
} satisfies Record<Exclude<keyof Spec, keyof NonNullable<NodePoolV1alpha1['spec']>>, Check>;

export const CARRIED_STATUS = {
  leaderEndpoints: listOf(strings('nodeName', 'address')),
  leaderNum: int32,
  leaderLastElectedTime: time,
  conditions: listOf(
    object({ type: string, status: string, reason: string, message: string, lastTransitionTime: time }),
  ),
} satisfies Record<Exclude<keyof Status, keyof NonNullable<NodePoolV1alpha1['status']>>, Check>;

const isCarried = object({
  spec: object(CARRIED_SPEC),
  status: object(CARRIED_STATUS),
  hostNetworkAnnotation: string,
  tooLarge: boolean,
});

const isSelector = object({
  matchLabels: stringMap,
  matchExpressions: listOf(object({ key: string, operator: string, values: listOf(string) }, ['key', 'operator'])),
});

/** Both give undefined for anything that the schema would not admit. */
export const readCarried = (text?: string): Carried | undefined => read(text, isCarried) as Carried | undefined;
export const readSelector = (text?: string): Selector => read(text, isSelector) as Selector;

function read(text: string | undefined, check: Check): unknown {
  if (text === undefined) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return check(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
