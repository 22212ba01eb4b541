import { attemptAll } from '@yurt/runtime';

/**
 * Attempts items in batches of 1, 2, 4 and so on, and stops after a batch with a failure: what fails for all, such
 * as a full quota, then costs one request. Gives the items that were not attempted.
 */
export async function inGrowingBatches<T>(items: readonly T[], attempt: (item: T) => Promise<boolean>): Promise<T[]> {
  const waiting = [...items];
  const results = new Set<boolean>();
  for (let size = 1; waiting.length > 0 && !results.has(false); size *= 2) {
    await attemptAll(waiting.splice(0, size).map((item) => async () => results.add(await attempt(item))));
  }
  return waiting;
}
