import { MAX_TIMER_MS, messageOf, pause } from '@yurt/kube';
import type { Candidate, ElectionObserver } from './candidate.ts';

export class LeadershipLostError extends Error {
  override readonly name = 'LeadershipLostError';

  constructor(why: string, options?: ErrorOptions) {
    super(`no longer the leader: ${why}`, options);
  }
}

export interface Leadership {
  /** Aborts with a `LeadershipLostError` when the deadline passes or another holder is seen, but not on release. */
  readonly lost: AbortSignal;
  /** Throws a `LeadershipLostError` unless we lead at this instant. Pass it as a client's `fence`. */
  readonly fence: () => void;
  /**
   * Stops renewing and frees the lock; call it once the work has stopped. After a loss it sends nothing.
   * It never rejects: a failure goes to `attemptFailed`, and the lock then expires by itself.
   */
  release(): Promise<void>;
}

/** One unbroken spell as the leader. Once over, it never resumes. */
export class Term implements Leadership {
  readonly #candidate: Candidate;
  readonly #observer: ElectionObserver;
  readonly #lost = new AbortController();
  readonly #over = new AbortController();
  readonly #renewals: Promise<void>;
  #deadline: number;
  #deadlineTimer?: NodeJS.Timeout;
  #lastFailure: unknown;
  #release?: Promise<void>;

  constructor(candidate: Candidate, deadline: number, retryPeriodMs: number, observer: ElectionObserver) {
    this.#candidate = candidate;
    this.#observer = observer;
    this.#deadline = deadline;
    this.#watchDeadline();
    this.#renewals = this.#keepRenewing(retryPeriodMs);
  }

  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  readonly fence = (): void => {
    if (!this.#leads()) throw this.#over.signal.reason;
  };

  release(): Promise<void> {
    return (this.#release ??= this.#stepDown());
  }

  // Asks the clock rather than trusting the timer, which a process that was frozen has yet to run.
  #leads(): boolean {
    if (!this.#over.signal.aborted && performance.now() >= this.#deadline) this.#lose(this.#overdue());
    return !this.#over.signal.aborted;
  }

  #watchDeadline(): void {
    if (!this.#leads()) return;
    const ms = Math.min(Math.ceil(this.#deadline - performance.now()), MAX_TIMER_MS);
    this.#deadlineTimer = setTimeout(() => this.#watchDeadline(), Math.max(ms, 0));
  }

  async #keepRenewing(retryPeriodMs: number): Promise<void> {
    const { signal } = this.#over;
    await pause(retryPeriodMs, signal);
    while (this.#leads()) {
      const startedAt = performance.now();
      await this.#renew();
      // The deadline counts from the sending, so the time that a slow answer took comes off the pause.
      await pause(Math.max(0, startedAt + retryPeriodMs - performance.now()), signal);
    }
  }

  async #renew(): Promise<void> {
    try {
      const deadline = await this.#candidate.renew({ signal: this.#over.signal, fence: this.fence });
      if (!this.#leads()) return;
      if (deadline === undefined) return this.#lose(new LeadershipLostError(`${this.#candidate.rival} holds the lock`));
      this.#deadline = deadline;
      this.#lastFailure = undefined;
    } catch (error) {
      if (this.#over.signal.aborted) return;
      this.#lastFailure = error;
      this.#observer.attemptFailed?.(error);
    }
  }

  async #stepDown(): Promise<void> {
    const wasLeading = this.#leads();
    this.#end(new LeadershipLostError('the lock was released'));
    await this.#renewals;
    if (!wasLeading) return;
    const fence = (): void => {
      if (performance.now() >= this.#deadline) throw this.#overdue();
    };
    await this.#candidate.release({ fence }).catch((error: unknown) => this.#observer.attemptFailed?.(error));
  }

  #overdue(): LeadershipLostError {
    const cause = this.#lastFailure;
    const why = 'the lock was not renewed in time';
    return cause ? new LeadershipLostError(`${why}: ${messageOf(cause)}`, { cause }) : new LeadershipLostError(why);
  }

  #lose(reason: LeadershipLostError): void {
    this.#end(reason);
    this.#lost.abort(reason);
  }

  #end(reason: LeadershipLostError): void {
    clearTimeout(this.#deadlineTimer);
    this.#over.abort(reason);
  }
}
