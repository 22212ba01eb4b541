import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { isAlreadyExists, isConflict, MAX_TIMER_MS, onAbort, sleep, whenAborted } from '@yurt/kube';
import { Candidate, type ElectionObserver } from './candidate.ts';
import { Term, type Leadership } from './leadership.ts';
import type { Lock, LockState } from './lock.ts';
import { JITTER, timingProblems, type Timing } from './timing.ts';

export interface ElectorOptions extends Timing {
  readonly lock: Lock;
  /** Must differ from that of every other candidate, past ones included. */
  readonly identity: string;
  readonly observer?: ElectionObserver;
}

export function newIdentity(): string {
  return `${hostname()}_${randomUUID()}`;
}

/** Contends for a lock under client-go's rules, so it can share one with Go processes. */
export class LeaderElector {
  readonly #lock: Lock;
  readonly #retryPeriodMs: number;
  readonly #observer: ElectionObserver;
  readonly #candidate: Candidate;

  constructor({ lock, identity, observer = {}, ...timing }: ElectorOptions) {
    const problems = timingProblems(timing);
    if (!identity) problems.push('the identity must not be empty');
    if (problems.length > 0) throw new RangeError(`leader election: ${problems.join('; ')}`);
    this.#lock = lock;
    this.#retryPeriodMs = timing.retryPeriodMs;
    this.#observer = observer;
    this.#candidate = new Candidate(lock, identity, timing, observer);
  }

  /**
   * Resolves once we lead, or rejects with the signal's reason. The signal has no say after that: renewal goes on
   * until `release`, so that work can drain under the lock. Call it again only when the last leadership is over.
   */
  async acquire(signal: AbortSignal): Promise<Leadership> {
    for (;;) {
      signal.throwIfAborted();
      const deadline = await this.#attempt(signal);
      if (typeof deadline === 'number' && performance.now() < deadline) return this.#lead(deadline, signal);
      if (deadline === 'held') await this.#standBy(signal);
      else await sleep(this.#retryPeriodMs * (1 + JITTER * Math.random()), signal);
    }
  }

  async #attempt(signal: AbortSignal): Promise<number | 'held' | 'failed'> {
    try {
      return (await this.#candidate.claim(signal)) ?? 'held';
    } catch (error) {
      signal.throwIfAborted();
      if (!isConflict(error) && !isAlreadyExists(error)) this.#observer.attemptFailed?.(error);
      return 'failed';
    }
  }

  async #lead(deadline: number, signal: AbortSignal): Promise<Leadership> {
    const term = new Term(this.#candidate, deadline, this.#retryPeriodMs, this.#observer);
    if (!signal.aborted) return term;
    await term.release();
    throw signal.reason;
  }

  /** Waits until the lock is released or expires, or until it is time to poll because the watch tells nothing. */
  async #standBy(signal: AbortSignal): Promise<void> {
    const woken = new AbortController();
    const wake = (): void => woken.abort();
    let timer: NodeJS.Timeout | undefined;
    const wakeWithin = (retryPeriods: number): void => {
      clearTimeout(timer);
      const ms = Math.min(this.#candidate.blockedForMs(), retryPeriods * this.#retryPeriodMs, MAX_TIMER_MS);
      timer = setTimeout(wake, Math.ceil(ms));
    };
    const onChange = (state: LockState | undefined): void => {
      this.#candidate.observe(state);
      wakeWithin(1 + JITTER);
    };

    // A watch can fail or fall silent. Then this timer is the poll, and is never later than client-go's.
    wakeWithin(1 + JITTER * Math.random());
    const forget = onAbort(signal, wake);
    await this.#lock.watch?.(onChange, woken.signal).catch((error: unknown) => {
      if (!woken.signal.aborted) this.#observer.attemptFailed?.(error);
    });
    await whenAborted(woken.signal);
    clearTimeout(timer);
    forget();
  }
}
