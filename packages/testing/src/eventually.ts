import { formatDuration, messageOf, sleep } from '@yurt/kube';

export interface EventuallyOptions {
  readonly timeoutMs?: number;
  /** By default the pause grows from 10 ms to 200 ms. */
  readonly intervalMs?: number;
  /** Says that the check can no longer come true. */
  readonly giveUp?: () => boolean;
}

/** Repeats `check` until it stops throwing, and gives its result. Returning false is not a failure: assert instead. */
export async function eventually<T>(check: () => T | Promise<T>, options: EventuallyOptions = {}): Promise<T> {
  const { timeoutMs = 60_000, intervalMs, giveUp } = options;
  const deadline = performance.now() + timeoutMs;
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 1.5, 200)) {
    // Both are read first, so that the last check sees all that happened until then.
    const isHopeless = giveUp?.();
    const isLate = performance.now() >= deadline;
    try {
      return await check();
    } catch (cause) {
      if (isHopeless) throw cause;
      if (isLate) throw new Error(`still failing after ${formatDuration(timeoutMs)}: ${messageOf(cause)}`, { cause });
    }
    await sleep(intervalMs ?? pauseMs);
  }
}
