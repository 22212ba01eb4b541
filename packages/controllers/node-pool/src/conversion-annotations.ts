import { shapes } from '@yurt/admission';
import type { NodePool, NodePoolV1alpha1 } from '@yurt/apis';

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

const { boolean, int32, labelSelector, listOf, object, read, string, stringMap, time } = shapes;
type Check = shapes.Check;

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

/** Both give undefined for anything that the schema would not admit. */
export const readCarried = (text?: string): Carried | undefined => read(text, isCarried) as Carried | undefined;
export const readSelector = (text?: string): Selector => read(text, labelSelector) as Selector;
