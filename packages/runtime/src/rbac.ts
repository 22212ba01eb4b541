import { viewOf, type Source } from '@yurt/informer';
import type { Resource } from '@yurt/kube';

export type Verb = 'get' | 'list' | 'watch' | 'create' | 'update' | 'patch' | 'delete' | 'approve' | 'escalate';

/** A right that some code needs. Roles are generated from these. */
export interface Permission {
  readonly group: string;
  /** Such as `pods` or `pods/status`. */
  readonly resource: string;
  readonly verbs: readonly Verb[];
  /** Only the objects with these names. */
  readonly names?: readonly string[];
}

export function allow(
  { group, plural }: Pick<Resource, 'group' | 'plural'>,
  verbs: readonly Verb[],
  { subresource, names }: { readonly subresource?: string; readonly names?: readonly string[] } = {},
): Permission {
  return { group, resource: subresource ? `${plural}/${subresource}` : plural, verbs, names };
}

/** RBAC can limit a list or watch to one name, if the request selects just that name. */
export function allowCaching(source: Source): Permission {
  const { resource, fieldSelector = '' } = viewOf(source);
  const name = /^metadata\.name=([^=,]+)$/.exec(fieldSelector)?.[1];
  return allow(resource, ['list', 'watch'], { names: name ? [name] : undefined });
}
