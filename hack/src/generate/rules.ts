import type { Permission } from '@yurt/runtime';

export interface PolicyRule {
  readonly apiGroups: readonly [string];
  readonly resources: readonly [string];
  readonly resourceNames?: readonly string[];
  readonly verbs: readonly string[];
}

const sortedSet = (items: readonly string[]): string[] => [...new Set(items)].toSorted();

/** One rule for each resource and set of names, in an order that does not depend on the order of declaration. */
export function rulesFor(permissions: readonly Permission[]): PolicyRule[] {
  const rules = new Map<string, PolicyRule>();
  for (const { group, resource, names, verbs } of permissions) {
    // To RBAC an empty list means every name.
    if (names?.length === 0) throw new RangeError(`a permission on ${resource} has an empty list of names`);
    const resourceNames = names && sortedSet(names);
    const key = [group, resource, ...(resourceNames ?? [])].join(' ');
    const allVerbs = sortedSet([...(rules.get(key)?.verbs ?? []), ...verbs]);
    rules.set(key, { apiGroups: [group], resources: [resource], resourceNames, verbs: allVerbs });
  }
  return [...rules].toSorted(([a], [b]) => (a < b ? -1 : 1)).map(([, rule]) => rule);
}
