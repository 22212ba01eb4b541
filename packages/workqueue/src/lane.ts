export interface Waiting {
  readonly key: string;
  readonly since: number;
}

/** Distinct keys, first in first out. Every operation takes constant time. */
export class Lane {
  readonly #since = new Map<string, number>();
  /** A fresh iterator would step over every deleted entry to find the first, so a live one is kept. */
  #head?: Iterator<[string, number], undefined>;

  get size(): number {
    return this.#since.size;
  }

  has(key: string): boolean {
    return this.#since.has(key);
  }

  push(key: string, since: number): void {
    this.#since.set(key, since);
  }

  shift(): Waiting | undefined {
    if (this.#since.size === 0) return undefined;
    this.#head ??= this.#since.entries();
    const entry = this.#head.next().value;
    if (!entry) return undefined;
    const [key, since] = entry;
    this.#since.delete(key);
    return { key, since };
  }

  /** Takes a key out of turn, and tells since when it waited. */
  remove(key: string): number | undefined {
    const since = this.#since.get(key);
    // An iterator that stands still retains every table that the map outgrows meanwhile.
    if (this.#since.delete(key)) this.#head = undefined;
    return since;
  }

  clear(): void {
    this.#since.clear();
    this.#head = undefined;
  }
}
