import type { V1ObjectMeta } from '@kubernetes/client-node';

/** A client-node model as it travels: plain, read-only JSON with string timestamps and the wire's field names. */
export type Wire<T> = T extends Date
  ? string
  : T extends readonly (infer Item)[]
    ? readonly Wire<Item>[]
    : T extends object
      ? { readonly [K in keyof T as K extends `_${infer Name}` ? Name : K]: Wire<T[K]> }
      : T;

export type StringMap = Readonly<Record<string, string | undefined>>;

/** Names an object. Every object, whole or cut down, is a reference to itself. */
export interface ObjectRef {
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

/** What every object has once the API server has stored it. */
export interface KubeObject {
  readonly metadata: ObjectRef['metadata'] & { readonly uid: string; readonly resourceVersion: string };
}

export type ObjectMeta = Omit<Wire<V1ObjectMeta>, 'labels' | 'annotations'> &
  KubeObject['metadata'] & { readonly labels?: StringMap; readonly annotations?: StringMap };

export type OwnerReference = NonNullable<ObjectMeta['ownerReferences']>[number];

export type Stored<Model> = Omit<Wire<Model>, 'metadata'> & { readonly metadata: ObjectMeta };

/** An object that is yet to be created. */
export type Draft<T> = Omit<T, 'metadata'> & { readonly metadata: Partial<ObjectMeta> };

export function ref(name: string, namespace?: string): ObjectRef {
  return { metadata: { name, namespace } };
}

/** `namespace/name`, or the bare name of a cluster-scoped object. */
export function objectKey(name: string, namespace?: string): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function keyOf({ metadata }: ObjectRef): string {
  return objectKey(metadata.name, metadata.namespace);
}

/** The least metadata that a cached object has. */
export function identityOf({ metadata }: KubeObject): KubeObject['metadata'] {
  const { name, namespace, uid, resourceVersion } = metadata;
  return { name, namespace, uid, resourceVersion };
}

export function refOfKey(key: string): ObjectRef {
  const slash = key.indexOf('/');
  return slash < 0 ? ref(key) : ref(key.slice(slash + 1), key.slice(0, slash));
}

/** The controlling owner, wherever it is listed. */
export function controllerOf<Owner extends { readonly controller?: boolean }>(object: {
  readonly metadata: { readonly ownerReferences?: readonly Owner[] };
}): Owner | undefined {
  return object.metadata.ownerReferences?.find((owner) => owner.controller);
}

export function isTerminating(object: { readonly metadata: { readonly deletionTimestamp?: string } }): boolean {
  return object.metadata.deletionTimestamp !== undefined;
}

export function conditionOf<Condition extends { readonly type?: string }>(
  object: { readonly status?: { readonly conditions?: readonly Condition[] } },
  type: string,
): Condition | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type);
}

/** Kubernetes' `Time`: whole seconds in UTC. */
export function toTime(epochMs: number): string {
  // Cached pods hold many. A join gives one flat string, at half the size of a slice and a concatenation.
  return [new Date(epochMs).toISOString().slice(0, 19), 'Z'].join('');
}

/** Kubernetes' `MicroTime`. The API server accepts exactly six fraction digits. */
export function toMicroTime(epochMs: number): string {
  return new Date(epochMs).toISOString().replace('Z', '000Z');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Orders Kubernetes names as Go does, whatever the locale. */
export function compareNames(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
