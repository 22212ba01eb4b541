import type { View } from '@yurt/informer';
import type { KubeClient, KubeObject } from '@yurt/kube';

/** Lists once, cutting each page down as it arrives so that a large fleet takes little memory. */
export async function listView<T extends KubeObject>(client: KubeClient, view: View<T>): Promise<T[]> {
  const objects: T[] = [];
  for await (const { items } of client.listPages(view.resource, view)) objects.push(...items.map(view.subset));
  return objects;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
