import type { KubeObject } from './objects.ts';

declare const objectType: unique symbol;

/** Where one kind lives in the API, tied to the type of its objects. */
export interface Resource<T extends KubeObject = KubeObject> {
  /** Empty for the core group. */
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly apiVersion: string;
  readonly [objectType]?: T;
}

export function defineResource<T extends KubeObject>(
  spec: Pick<Resource, 'apiVersion' | 'kind' | 'plural' | 'namespaced'>,
): Resource<T> {
  const slash = spec.apiVersion.indexOf('/');
  return { ...spec, group: spec.apiVersion.slice(0, Math.max(slash, 0)), version: spec.apiVersion.slice(slash + 1) };
}

/** The name that kubectl and RBAC errors use, such as `daemonsets.apps`. */
export function resourceName({ plural, group }: Resource): string {
  return group ? `${plural}.${group}` : plural;
}

export interface Location {
  readonly namespace?: string;
  readonly name?: string;
  readonly subresource?: string;
}

export function pathOf(resource: Resource, { namespace, name, subresource }: Location): string {
  // The server would answer 404, which passes for "already gone".
  if (resource.namespaced && name && !namespace) throw new RangeError(`${resource.kind} "${name}" needs a namespace`);
  const parts = [resource.group ? 'apis' : 'api', resource.apiVersion];
  if (resource.namespaced && namespace) parts.push('namespaces', segment(namespace));
  parts.push(resource.plural);
  if (name !== undefined) parts.push(segment(name));
  if (subresource) parts.push(segment(subresource));
  return `/${parts.join('/')}`;
}

// An empty name would address the whole collection, and the others would leave it.
function segment(text: string): string {
  if (text === '' || text === '.' || text === '..' || text.includes('/')) {
    throw new RangeError(`${JSON.stringify(text)} is not a valid object name`);
  }
  return encodeURIComponent(text);
}
