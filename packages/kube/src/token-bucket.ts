import { sleep } from './timers.ts';

export interface TokenBucketOptions {
  readonly perSecond: number;
  readonly burst: number;
  /** Monotonic milliseconds. */
  readonly now?: () => number;
}

/** Starts full. Callers that find it empty are served in the order in which they came. */
export class TokenBucket {
  readonly #perMs: number;
  readonly #burst: number;
  readonly #now: () => number;
  /** Negative while callers wait for tokens that they have reserved. */
  #tokens: number;
  #filledAt: number;

  constructor({ perSecond, burst, now = () => performance.now() }: TokenBucketOptions) {
    if (!(perSecond > 0 && burst >= 1)) throw new RangeError('a token bucket needs a positive rate and burst');
    this.#perMs = perSecond / 1000;
    this.#burst = burst;
    this.#now = now;
    this.#tokens = burst;
    this.#filledAt = now();
  }

  /** Claims the next token and says in how many milliseconds it may be used. */
  reserve(): number {
    this.#refill();
    this.#tokens -= 1;
    return Math.max(0, -this.#tokens / this.#perMs);
  }

  /** Takes a token only if there is one now. */
  tryTake(): boolean {
    this.#refill();
    if (this.#tokens < 1) return false;
    this.#tokens -= 1;
    return true;
  }

  async take(signal?: AbortSignal): Promise<void> {
    const waitMs = this.reserve();
    if (waitMs === 0) return;
    try {
      await sleep(waitMs, signal);
    } catch (error) {
      this.#tokens += 1;
      throw error;
    }
  }

  #refill(): void {
    const now = this.#now();
    const earned = this.#perMs === Infinity ? Infinity : (now - this.#filledAt) * this.#perMs;
    this.#tokens = Math.min(this.#burst, this.#tokens + earned);
    this.#filledAt = now;
  }
}
