export interface ExpectationsOptions {
  /** How long to wait for a write to show before believing the cache again. Five minutes by default. */
  readonly ttlMs?: number;
  /** Over all owners. */
  readonly capacity?: number;
  /** Monotonic milliseconds. */
  readonly now?: () => number;
}

export interface Pending {
  readonly ids: ReadonlySet<string>;
  /** Until the oldest expires, which no event will announce. Undefined when nothing is pending. */
  readonly expiresInMs: number | undefined;
}

/**
 * Our own writes that the cache has yet to show, so that a reconcile does not make them twice. They are checked
 * against the cache itself, so a missed or merged event cannot strand one.
 */
export class Expectations {
  readonly #ttlMs: number;
  readonly #capacity: number;
  readonly #now: () => number;
  /** Owner, then id, to expiry. Each owner's ids are in order of expiry. */
  readonly #owners = new Map<string, Map<string, number>>();
  #size = 0;
  #sweptAt: number;

  constructor({ ttlMs = 300_000, capacity = 100_000, now = () => performance.now() }: ExpectationsOptions = {}) {
    if (!(ttlMs > 0 && capacity >= 1)) throw new RangeError('expectations need a positive lifetime and capacity');
    this.#ttlMs = ttlMs;
    this.#capacity = capacity;
    this.#now = now;
    this.#sweptAt = now();
  }

  get size(): number {
    return this.#size;
  }

  /** Call before the write. When full it throws, since dropping an older entry could get that write repeated. */
  expect(owner: string, id: string): void {
    const now = this.#now();
    this.cancel(owner, id);
    if (this.#size >= this.#capacity || now - this.#sweptAt >= this.#ttlMs) this.#sweep(now);
    if (this.#size >= this.#capacity) {
      throw new RangeError(`the cache has yet to show ${this.#size} earlier writes, so no more can be tracked`);
    }
    const expiries = this.#owners.get(owner) ?? new Map<string, number>();
    this.#owners.set(owner, expiries.set(id, now + this.#ttlMs));
    this.#size++;
  }

  /** For a write that certainly did not happen. One that timed out may have, and should stay expected. */
  cancel(owner: string, id: string): void {
    const expiries = this.#owners.get(owner);
    if (!expiries?.delete(id)) return;
    this.#size--;
    if (expiries.size === 0) this.#owners.delete(owner);
  }

  /** For an owner that is gone. */
  forget(owner: string): void {
    this.#size -= this.#owners.get(owner)?.size ?? 0;
    this.#owners.delete(owner);
  }

  /**
   * Drops what has expired or what the cache now shows, and gives the rest. A deletion shows when the object is
   * absent or terminating, a creation when it is present.
   */
  pending(owner: string, isShown: (id: string) => boolean): Pending {
    const now = this.#now();
    const ids = new Set<string>();
    let expiresInMs: number | undefined;
    for (const [id, expiry] of this.#owners.get(owner) ?? []) {
      if (expiry <= now || isShown(id)) {
        this.cancel(owner, id);
      } else {
        ids.add(id);
        expiresInMs ??= expiry - now;
      }
    }
    return { ids, expiresInMs };
  }

  // Catches owners that are never reconciled again.
  #sweep(now: number): void {
    this.#sweptAt = now;
    for (const [owner, expiries] of this.#owners) {
      for (const [id, expiry] of expiries) {
        if (expiry > now) break;
        this.cancel(owner, id);
      }
    }
  }
}
