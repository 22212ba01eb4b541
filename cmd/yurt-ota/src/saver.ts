import { pause } from '@yurt/kube';

/** Spares flash storage: the first change is saved at once, and all that follow within the interval share one write. */
export class Saver {
  readonly #save: () => Promise<boolean>;
  readonly #intervalMs: number;
  readonly #closing = new AbortController();
  #isDue = false;
  #working?: Promise<void>;

  /** `save` says whether it succeeded. */
  constructor(save: () => Promise<boolean>, intervalMs: number) {
    this.#save = save;
    this.#intervalMs = intervalMs;
  }

  request(): void {
    this.#isDue = true;
    if (!this.#closing.signal.aborted) this.#working ??= this.#work();
  }

  /** Saves what is due without waiting for the interval. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#working;
    if (this.#isDue) await this.#save();
  }

  async #work(): Promise<void> {
    do {
      this.#isDue = false;
      if (!(await this.#save())) this.#isDue = true;
      await pause(this.#intervalMs, this.#closing.signal);
    } while (this.#isDue && !this.#closing.signal.aborted);
    this.#working = undefined;
  }
}
