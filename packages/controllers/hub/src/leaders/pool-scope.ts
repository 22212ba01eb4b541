import type { NodePool } from '@yurt/apis';
import { compareNames, type ClusterRole } from '@yurt/kube';

type Entry = NonNullable<NonNullable<NodePool['spec']>['poolScopeMetadata']>[number];
export type Rules = NonNullable<ClusterRole['rules']>;

export const entriesOf = (pool: NodePool): readonly Entry[] => pool.spec?.poolScopeMetadata ?? [];

export const formatEntry = ({ group, version, resource }: Entry): string => `${group}/${version}/${resource}`;

/** A separator inside a field would make YurtHub read other entries than were written. */
export function isWellFormed({ group, version, resource }: Entry): boolean {
  return resource !== '' && !/[,/]/.test(group + version + resource);
}

/** The right to edit a pool must not become the right to read Secrets. */
export function isGrantable(entry: Entry): boolean {
  const { group, resource } = entry;
  return isWellFormed(entry) && !(group + resource).includes('*') && !(group === '' && resource === 'secrets');
}

/** One rule for each API group that some pool shares. */
export function planRules(pools: readonly NodePool[]): Rules {
  const groups = new Map<string, Set<string>>();
  for (const { group, resource } of pools.flatMap(entriesOf).filter(isGrantable)) {
    groups.set(group, (groups.get(group) ?? new Set<string>()).add(resource));
  }
  return [...groups]
    .toSorted(([a], [b]) => compareNames(a, b))
    .map(([group, resources]) => ({
      apiGroups: [group],
      resources: [...resources].toSorted(),
      verbs: ['list', 'watch'],
    }));
}
