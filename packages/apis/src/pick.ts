import type { StringMap } from '@yurt/kube';

/** The entries with these keys, or undefined if there are none. */
export function pick(map: StringMap | undefined, keys: readonly string[]): StringMap | undefined {
  let picked: Record<string, string> | undefined;
  for (const key of keys) {
    const value = map?.[key];
    // A key such as `constructor` finds a function on the prototype.
    if (typeof value === 'string') (picked ??= {})[key] = value;
  }
  return picked;
}
