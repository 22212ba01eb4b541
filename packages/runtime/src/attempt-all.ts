import { messageOf } from '@yurt/kube';
import PQueue from 'p-queue';

/** Runs every task, some at a time, whatever happens to the others, and then throws their failures together. */
export async function attemptAll(tasks: Iterable<() => Promise<unknown>>, concurrency = 16): Promise<void> {
  const queue = new PQueue({ concurrency });
  const results = await Promise.allSettled([...tasks].map((task) => queue.add(task)));
  const errors = results.flatMap((result): unknown[] => (result.status === 'rejected' ? [result.reason] : []));
  if (errors.length === 1) throw errors[0];
  if (errors.length > 1) {
    throw new AggregateError(
      errors,
      `${errors.length} of ${results.length} failed, the first: ${messageOf(errors[0])}`,
    );
  }
}

/** The single failures inside what `attemptAll` threw. */
export function failuresOf(error: unknown): unknown[] {
  return error instanceof AggregateError ? error.errors.flatMap(failuresOf) : [error];
}
