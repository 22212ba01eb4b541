const MAX_VALUES = 4096;
const MAX_KEY_LENGTH = 2048;

const shared = new Map<string, unknown>();

/** Gives an equal value that is already in use, if there is one. The pods of a workload repeat most of their fields. */
export function share<T extends object | undefined>(value: T): T {
  if (value === undefined) return value;
  const key = JSON.stringify(value);
  if (shared.has(key)) return shared.get(key) as T;
  // Starting over costs one more copy of each value that is still wanted.
  if (shared.size === MAX_VALUES) shared.clear();
  if (key.length <= MAX_KEY_LENGTH) shared.set(key, value);
  return value;
}
