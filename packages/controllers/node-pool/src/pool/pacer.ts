const FIRST_REST_MS = 250;
const LONGEST_REST_MS = 4000;
/** A pool that had nothing to write for this long after its rest is no longer busy. */
const CALM_MS = 2000;

/** Spaces out a busy pool's writes: the first goes at once, and each that follows soon doubles the rest after it. */
export class Pacer {
  readonly #rests = new Map<string, { readonly ms: number; readonly until: number }>();

  /** Gives 0 and starts the next rest if a write may go now, and otherwise how long to wait. */
  take(pool: string, now = performance.now()): number {
    const last = this.#rests.get(pool);
    if (last && now < last.until) return last.until - now;
    const ms = last && now < last.until + CALM_MS ? Math.min(2 * last.ms, LONGEST_REST_MS) : FIRST_REST_MS;
    this.#rests.set(pool, { ms, until: now + ms });
    return 0;
  }

  forget(pool: string): void {
    this.#rests.delete(pool);
  }
}
