import { isConflict, isNotFound, MAX_TIMER_MS } from '@yurt/kube';
import PQueue from 'p-queue';

const RETRY_MS = 250;

/** Runs `work` for each key that is asked for: one run of a key at a time, and again after a failure. */
export class Chores {
  readonly #queue = new PQueue({ concurrency: 16 });
  readonly #states = new Map<string, 'queued' | 'running' | 'asked-again'>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #work: (key: string) => Promise<void>;
  readonly #onError: (error: unknown) => void;
  #isStopped = false;

  constructor(work: (key: string) => Promise<void>, onError: (error: unknown) => void) {
    this.#work = work;
    this.#onError = onError;
  }

  add(key: string): void {
    const state = this.#states.get(key);
    if (state === 'running') this.#states.set(key, 'asked-again');
    if (state || this.#isStopped) return;
    this.#states.set(key, 'queued');
    void this.#queue.add(() => this.#run(key));
  }

  /** Replaces the key's earlier timer, if it has one. */
  addAfter(key: string, ms: number): void {
    if (this.#isStopped || ms > MAX_TIMER_MS) return;
    clearTimeout(this.#timers.get(key));
    const fire = (): void => {
      this.#timers.delete(key);
      this.add(key);
    };
    this.#timers.set(key, setTimeout(fire, ms));
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    this.#queue.clear();
    await this.#queue.onIdle();
  }

  async #run(key: string): Promise<void> {
    this.#states.set(key, 'running');
    try {
      await this.#work(key);
    } catch (error) {
      if (!isConflict(error) && !isNotFound(error)) this.#onError(error);
      this.addAfter(key, RETRY_MS);
    }
    const isAskedAgain = this.#states.get(key) === 'asked-again';
    this.#states.delete(key);
    if (isAskedAgain) this.add(key);
  }
}
