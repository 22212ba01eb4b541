import { defineConversion } from '@yurt/admission';
import { HOST_NETWORK_LABEL, NodePools, type NodePool, type NodePoolV1alpha1, type NodePoolV1beta1 } from '@yurt/apis';
import {
  CARRIED_ANNOTATION,
  CARRIED_SPEC,
  CARRIED_STATUS,
  readCarried,
  readSelector,
  SELECTOR_ANNOTATION,
  type Carried,
} from './conversion-annotations.ts';
import { DEFAULT_POOL_SCOPE_METADATA } from './pool-defaults.ts';

/** The older versions ask for the host network by an annotation with the name of the nodes' label. */
const HOST_NETWORK_ANNOTATION = HOST_NETWORK_LABEL;
/** The API server's limit, which it also applies to what a conversion gives. */
const MAX_ANNOTATION_BYTES = 256 * 1024;
const NO_MEMBERS = { readyNodeNum: 0, unreadyNodeNum: 0 };

const DEFAULTS: Carried = {
  spec: { leaderElectionStrategy: 'random', leaderReplicas: 1, poolScopeMetadata: [...DEFAULT_POOL_SCOPE_METADATA] },
};

/** OpenYurt resets what only v1beta2 has on each write through an older version. Here it travels in an annotation. */
export const nodePoolConversion = defineConversion({
  resource: NodePools,
  versions: {
    v1beta1: {
      toStored: (pool: NodePoolV1beta1) => toStored(pool, { hasHostNetworkField: true }),
      fromStored,
    },
    v1alpha1: {
      toStored({ spec: { selector, ...spec } = {}, ...rest }: NodePoolV1alpha1) {
        const pool = toStored({ ...rest, spec }, { hasHostNetworkField: false });
        return selector ? annotate(pool, { [SELECTOR_ANNOTATION]: JSON.stringify(selector) }) : pool;
      },
      fromStored(stored): NodePoolV1alpha1 {
        const selector = readSelector(stored.metadata.annotations?.[SELECTOR_ANNOTATION]);
        const pool = fromStored(selector ? annotate(stored, { [SELECTOR_ANNOTATION]: undefined }) : stored);
        return { ...pool, spec: { ...omit(pool.spec, { hostNetwork: true }), ...(selector && { selector }) } };
      },
    },
  },
});

/**
 * The pool with the leaders and conditions that are stored. Only the status subresource may change those, but through
 * an older version they arrive in the annotation, where the API server does not guard them.
 */
export function withStoredStatus(pool: NodePool, stored?: NodePool): NodePool {
  if (!pool.status) return pool;
  return { ...pool, status: { ...omit(pool.status, CARRIED_STATUS), ...pick(stored?.status, CARRIED_STATUS) } };
}

function fromStored({ spec, status, ...rest }: NodePool): NodePoolV1beta1 {
  const carried: Carried = {
    spec: pick(spec, CARRIED_SPEC),
    status: pick(status, CARRIED_STATUS),
    hostNetworkAnnotation: rest.metadata.annotations?.[HOST_NETWORK_ANNOTATION],
  };
  const pool = annotate(
    {
      ...rest,
      spec: { ...omit(spec, CARRIED_SPEC), ...pick(spec, { hostNetwork: true }) },
      status: { ...NO_MEMBERS, ...omit(status, CARRIED_STATUS) },
    },
    { [HOST_NETWORK_ANNOTATION]: shownAnnotation(carried), [CARRIED_ANNOTATION]: JSON.stringify(carried) },
  );
  if (excessOf(pool) <= 0) return pool;
  // A failure here would fail every list that holds this pool. So it can be read, and only writing it back fails.
  return withRoom(annotate(pool, { [CARRIED_ANNOTATION]: JSON.stringify({ tooLarge: true } satisfies Carried) }));
}

const bytesOf = (texts: readonly (string | undefined)[]): number => Buffer.byteLength(texts.join(''));

function excessOf({ metadata }: NodePoolV1beta1): number {
  return bytesOf(Object.entries(metadata.annotations ?? {}).flat()) - MAX_ANNOTATION_BYTES;
}

/** Hides the largest annotations until the marker fits. Without it, a write would reset the v1beta2 fields. */
function withRoom(pool: NodePoolV1beta1): NodePoolV1beta1 {
  const largestFirst = Object.entries(pool.metadata.annotations ?? {})
    .filter(([name]) => name !== CARRIED_ANNOTATION)
    .toSorted((a, b) => bytesOf(b) - bytesOf(a));
  let shown = pool;
  for (const [name] of largestFirst) {
    if (excessOf(shown) <= 0) break;
    shown = annotate(shown, { [name]: undefined });
  }
  return shown;
}

function toStored(pool: NodePoolV1beta1, { hasHostNetworkField }: { readonly hasHostNetworkField: boolean }): NodePool {
  const { [CARRIED_ANNOTATION]: text, [HOST_NETWORK_ANNOTATION]: shown } = pool.metadata.annotations ?? {};
  const carried = readCarried(text) ?? DEFAULTS;
  if (carried.tooLarge) throw new RangeError('its v1beta2 fields do not fit into an annotation; write it as v1beta2');

  // The annotation has a say only where it is the user's: one that is as we showed it changes nothing.
  const { hostNetwork: before, ...carriedSpec } = carried.spec ?? {};
  const isEdited = shown !== shownAnnotation(carried);
  const annotation = isEdited ? shown : carried.hostNetworkAnnotation;
  const implied = isEdited && before ? undefined : before;
  const field = hasHostNetworkField ? pool.spec?.hostNetwork : implied;
  const hostNetwork = isTrue(annotation) && (isEdited || before) ? true : field;

  return annotate(
    {
      ...pool,
      spec: { ...omit(pool.spec, CARRIED_SPEC), ...carriedSpec, ...(hostNetwork !== undefined && { hostNetwork }) },
      status: { ...NO_MEMBERS, ...omit(pool.status, CARRIED_STATUS), ...carried.status },
    },
    { [HOST_NETWORK_ANNOTATION]: annotation, [CARRIED_ANNOTATION]: undefined },
  );
}

const isTrue = (annotation?: string): boolean => annotation?.toLowerCase() === 'true';

function shownAnnotation({ spec, hostNetworkAnnotation: own }: Carried): string | undefined {
  return spec?.hostNetwork && !isTrue(own) ? 'true' : own;
}

/** Undefined removes an annotation. */
function annotate<T extends Pick<NodePool, 'metadata'>>(
  object: T,
  changes: Readonly<Record<string, string | undefined>>,
): T {
  const { annotations, ...metadata } = object.metadata;
  const entries = Object.entries({ ...annotations, ...changes }).filter(([, value]) => value !== undefined);
  return {
    ...object,
    metadata: entries.length > 0 ? { ...metadata, annotations: Object.fromEntries(entries) } : metadata,
  };
}

function pick<T extends object, Fields extends object>(
  from: T | undefined,
  fields: Fields,
): Pick<T, keyof T & keyof Fields> {
  const entries = Object.entries(from ?? {}).filter(([name]) => Object.hasOwn(fields, name));
  return Object.fromEntries(entries) as Pick<T, keyof T & keyof Fields>;
}

function omit<T extends object, Fields extends object>(from: T | undefined, fields: Fields): Omit<T, keyof Fields> {
  const entries = Object.entries(from ?? {}).filter(([name]) => !Object.hasOwn(fields, name));
  return Object.fromEntries(entries) as Omit<T, keyof Fields>;
}
