import { MAX_TIMER_MS } from '@yurt/kube';

/** At most one timer per key, set to the earliest time asked for. */
export class Alarms {
  readonly #ring: (key: string) => void;
  readonly #alarms = new Map<string, { readonly at: number; readonly timer: NodeJS.Timeout }>();

  constructor(ring: (key: string) => void) {
    this.#ring = ring;
  }

  set(key: string, ms: number): void {
    const at = performance.now() + ms;
    const existing = this.#alarms.get(key);
    if (existing && existing.at <= at) return;
    clearTimeout(existing?.timer);
    this.#arm(key, at);
  }

  clear(): void {
    for (const { timer } of this.#alarms.values()) clearTimeout(timer);
    this.#alarms.clear();
  }

  #arm(key: string, at: number): void {
    const ms = Math.min(Math.max(Math.ceil(at - performance.now()), 0), MAX_TIMER_MS);
    this.#alarms.set(key, { at, timer: setTimeout(this.#expire, ms, key, at) });
  }

  readonly #expire = (key: string, at: number): void => {
    // Node's timers can fire a little early, and cannot span more than 24 days.
    if (performance.now() < at) return this.#arm(key, at);
    this.#alarms.delete(key);
    this.#ring(key);
  };
}
