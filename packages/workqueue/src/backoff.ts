import { TokenBucket } from '@yurt/kube';

export interface Backoff {
  /** Counts a failure and says in how many milliseconds to try again. */
  next(key: string): number;
  forget(key: string): void;
}

export interface BackoffOptions {
  readonly baseMs?: number;
  readonly maxMs?: number;
  /** Paces the retries of all keys together. */
  readonly bucket?: TokenBucket;
}

/** The longer of a delay that doubles per key and the wait for a shared bucket. The defaults are client-go's. */
export class ExponentialBackoff implements Backoff {
  readonly #baseMs: number;
  readonly #maxMs: number;
  readonly #bucket: TokenBucket;
  readonly #failures = new Map<string, number>();

  constructor({ baseMs = 5, maxMs = 1_000_000, bucket }: BackoffOptions = {}) {
    if (!(baseMs > 0 && maxMs >= baseMs)) throw new RangeError('a back-off needs 0 < baseMs <= maxMs');
    this.#baseMs = baseMs;
    this.#maxMs = maxMs;
    this.#bucket = bucket ?? new TokenBucket({ perSecond: 10, burst: 100 });
  }

  next(key: string): number {
    const failures = this.#failures.get(key) ?? 0;
    this.#failures.set(key, failures + 1);
    return Math.max(Math.min(this.#baseMs * 2 ** failures, this.#maxMs), this.#bucket.reserve());
  }

  forget(key: string): void {
    this.#failures.delete(key);
  }
}
