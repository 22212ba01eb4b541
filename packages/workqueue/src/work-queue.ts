import PQueue from 'p-queue';
import { Alarms } from './alarms.ts';
import { ExponentialBackoff, type Backoff } from './backoff.ts';
import { Lane, type Waiting } from './lane.ts';

export type Outcome =
  | { readonly kind: 'done' }
  | { readonly kind: 'retry' }
  | { readonly kind: 'again'; readonly afterMs: number };

/** What the `workqueue_*` metrics are made of. The callbacks must not throw. */
export interface QueueObserver {
  /** A key began to wait. One that was waiting already does not count. */
  added?(): void;
  /** A key was put off, by `addAfter` or by the outcome of its run. */
  delayed?(): void;
  started?(waitedMs: number): void;
  finished?(workedMs: number): void;
}

export interface WorkQueueOptions {
  readonly concurrency: number;
  /** A rejection counts as `retry` and is not reported, so log it here. */
  readonly work: (key: string) => Promise<Outcome>;
  readonly backoff?: Backoff;
  readonly observer?: QueueObserver;
}

export interface AddOptions {
  /** Runs only when no other key is ready. For objects that were listed rather than changed. */
  readonly priority?: 'low';
}

interface Run {
  readonly startedAt: number;
  /** Set when the key is added during its run. */
  rerun?: { readonly since: number; lane: Lane };
}

/**
 * Runs `work` for each key added. A key waits at most once however often it is added, never runs twice at a time,
 * and runs once more if it was added during its run.
 */
export class WorkQueue {
  readonly #work: WorkQueueOptions['work'];
  readonly #backoff: Backoff;
  readonly #observer: QueueObserver;
  /** Holds a few turns rather than a task per key, so that a waiting key costs one map entry. */
  readonly #turns: PQueue;
  readonly #normal = new Lane();
  readonly #low = new Lane();
  readonly #running = new Map<string, Run>();
  readonly #awaitingRetry = new Set<string>();
  readonly #alarms = new Alarms((key) => {
    this.#awaitingRetry.delete(key);
    this.add(key);
  });
  #turnsWithoutKey = 0;
  #draining = false;

  constructor({ concurrency, work, backoff = new ExponentialBackoff(), observer = {} }: WorkQueueOptions) {
    this.#turns = new PQueue({ concurrency, autoStart: false });
    this.#work = work;
    this.#backoff = backoff;
    this.#observer = observer;
  }

  /** Keys that wait for a run, without those whose delay has yet to pass. */
  get depth(): number {
    let depth = this.#normal.size + this.#low.size;
    for (const { rerun } of this.#running.values()) if (rerun) depth++;
    return depth;
  }

  /** The age of each run in progress. */
  runningForMs(): number[] {
    const now = performance.now();
    return Array.from(this.#running.values(), ({ startedAt }) => now - startedAt);
  }

  add(key: string, { priority }: AddOptions = {}): void {
    if (this.#draining || this.#normal.has(key)) return;
    const lane = priority === 'low' ? this.#low : this.#normal;
    const run = this.#running.get(key);

    if (run?.rerun) {
      if (lane === this.#normal) run.rerun.lane = lane;
    } else if (this.#low.has(key)) {
      if (lane === this.#normal) lane.push(key, this.#low.remove(key) ?? performance.now());
    } else {
      if (run) run.rerun = { since: performance.now(), lane };
      else this.#enqueue(lane, key, performance.now());
      this.#observer.added?.();
    }
  }

  /** Of several delays for one key, only the one that ends first is kept. */
  addAfter(key: string, ms: number): void {
    if (this.#draining) return;
    this.#observer.delayed?.();
    if (ms > 0) this.#alarms.set(key, ms);
    else this.add(key);
  }

  /** Until this is called, keys only collect. */
  start(): void {
    this.#turns.start();
  }

  /** Stops for good: drops waiting and delayed keys, ignores new ones, and resolves when the last run has ended. */
  async drain(): Promise<void> {
    this.#draining = true;
    this.#alarms.clear();
    this.#awaitingRetry.clear();
    this.#normal.clear();
    this.#low.clear();
    for (const run of this.#running.values()) run.rerun = undefined;
    await this.#turns.onPendingZero();
  }

  #enqueue(lane: Lane, key: string, since: number): void {
    lane.push(key, since);
    this.#offerTurn();
  }

  #offerTurn(): void {
    if (this.#turnsWithoutKey >= Math.min(this.#normal.size + this.#low.size, this.#turns.concurrency)) return;
    this.#turnsWithoutKey++;
    void this.#turns.add(this.#takeTurn);
  }

  readonly #takeTurn = async (): Promise<void> => {
    // Work that never waits for I/O would otherwise starve timers and sockets. This also keeps work out of the
    // caller of `add`, so a burst of events on one key is one run.
    await new Promise((resolve) => setImmediate(resolve));
    this.#turnsWithoutKey--;
    const next = this.#normal.shift() ?? this.#low.shift();
    this.#offerTurn();
    if (next) await this.#run(next);
  };

  async #run({ key, since }: Waiting): Promise<void> {
    const run: Run = { startedAt: performance.now() };
    this.#running.set(key, run);
    this.#observer.started?.(run.startedAt - since);

    let outcome: Outcome;
    try {
      outcome = await this.#work(key);
    } catch {
      outcome = { kind: 'retry' };
    }

    this.#running.delete(key);
    if (run.rerun) this.#enqueue(run.rerun.lane, key, run.rerun.since);
    if (!this.#draining) this.#follow(key, outcome);
    this.#observer.finished?.(performance.now() - run.startedAt);
  }

  #follow(key: string, outcome: Outcome): void {
    if (outcome.kind === 'retry') return this.#retry(key);
    this.#backoff.forget(key);
    this.#awaitingRetry.delete(key);
    if (outcome.kind === 'again') this.addAfter(key, outcome.afterMs);
  }

  // Unlike in client-go, a key that fails again while its retry is pending takes no second token. A busy, broken
  // object would otherwise run the shared bucket into hours of debt, which every other key then waits out.
  #retry(key: string): void {
    this.#observer.delayed?.();
    if (this.#awaitingRetry.has(key)) return;
    this.#awaitingRetry.add(key);
    this.#alarms.set(key, this.#backoff.next(key));
  }
}
