import { isConflict } from '@yurt/kube';
import type { CallOptions, LeaderRecord, Lock, LockState } from './lock.ts';
import { leaseSeconds, requestTimeoutMs, type Timing } from './timing.ts';

/** The callbacks must not throw. */
export interface ElectionObserver {
  /** A request for the lock failed, or its watch did. Losing a race to another candidate does not count. */
  attemptFailed?(error: unknown): void;
  /** A new holder was seen, which may be us. */
  leaderChanged?(identity: string): void;
  /** A renewal needed a read. */
  slowPath?(): void;
}

const RELEASE_TRIES = 3;

/**
 * One participant's view of the lock and its moves on it. Loops and timers are the caller's.
 * Instants are on the monotonic clock.
 */
export class Candidate {
  readonly #lock: Lock;
  readonly #identity: string;
  readonly #timing: Timing;
  readonly #observer: ElectionObserver;
  #seen?: { readonly record: LeaderRecord; readonly fingerprint?: string; readonly at: number };
  #announced = '';
  /** Only then is a write without a read safe: a read that failed halfway may have picked up a rival's version. */
  #wroteLast = false;
  /** The first of our writes whose timestamp fell in a given second. */
  #firstInSecond?: { readonly second: number; readonly sentAt: number };

  constructor(lock: Lock, identity: string, timing: Timing, observer: ElectionObserver) {
    this.#lock = lock;
    this.#identity = identity;
    this.#timing = timing;
    this.#observer = observer;
  }

  /** The holder last seen, unless that is us or nobody. */
  get rival(): string | undefined {
    const holder = this.#seen?.record.holder;
    return holder && holder !== this.#identity ? holder : undefined;
  }

  /** How much longer a rival's claim stands. It counts from when we saw it change, as clocks may differ. */
  blockedForMs(): number {
    if (!this.#seen || !this.rival) return 0;
    return Math.max(0, this.#seen.at + this.#seen.record.leaseDurationSeconds * 1000 - performance.now());
  }

  observe(state: LockState | undefined): void {
    if (state?.fingerprint === this.#seen?.fingerprint) return;
    // Unlike in client-go, a lock that vanishes keeps its last holder, who leads on unaware and will create it again.
    const record = state?.record ?? this.#seen?.record;
    if (record) this.#see(record, state?.fingerprint);
  }

  /** Takes the lock if it is free, ours or expired, and gives the instant until which we may lead. */
  async claim(signal: AbortSignal): Promise<number | undefined> {
    await this.#read({ signal });
    if (this.blockedForMs() > 0) return undefined;
    // Once sent, the write is seen through, so that the caller knows whether there is a lock to release.
    return this.#hold({ fence: () => signal.throwIfAborted() });
  }

  /** Gives the new instant until which we may lead, or undefined if a rival holds the lock. */
  async renew(options: CallOptions): Promise<number | undefined> {
    try {
      if (this.#wroteLast) return await this.#hold(options);
    } catch {
      // Whatever went wrong, a read tells where we stand.
      options.fence?.();
    }
    this.#observer.slowPath?.();
    await this.#read(options);
    return this.rival ? undefined : this.#hold(options);
  }

  /** Frees the lock, only if it still names us. */
  async release(options: CallOptions): Promise<void> {
    for (let tries = 1; ; tries++) {
      const record = (await this.#read(options))?.record;
      if (record?.holder !== this.#identity) return;
      const now = Date.now();
      const free = { ...record, holder: '', leaseDurationSeconds: 1, acquiredAt: now, renewedAt: now };
      try {
        return await this.#write(free, options);
      } catch (error) {
        // A renewal that was cancelled on its way may land after the read.
        if (!isConflict(error) || tries === RELEASE_TRIES) throw error;
      }
    }
  }

  async #hold(options: CallOptions): Promise<number> {
    const now = Date.now();
    const sentAt = performance.now();
    const previous = this.#seen?.record;
    const leaseDurationSeconds = leaseSeconds(this.#timing);
    const term =
      previous?.holder === this.#identity
        ? { acquiredAt: previous.acquiredAt, transitions: previous.transitions }
        : { acquiredAt: now, transitions: previous ? previous.transitions + 1 : 0 };

    // Annotations hold whole seconds and client-go compares whole seconds, so others may count our lease from
    // the first write of this second.
    const second = Math.floor(now / 1000);
    if (this.#firstInSecond?.second !== second) this.#firstInSecond = { second, sentAt };
    const expiresForOthersAt = this.#firstInSecond.sentAt + leaseDurationSeconds * 1000;

    await this.#write({ holder: this.#identity, leaseDurationSeconds, renewedAt: now, ...term }, options);
    return Math.min(sentAt + this.#timing.renewDeadlineMs, expiresForOthersAt);
  }

  async #read(options: CallOptions): Promise<LockState | undefined> {
    this.#wroteLast = false;
    const state = await this.#lock.read({ ...options, timeoutMs: requestTimeoutMs(this.#timing) });
    this.observe(state);
    return state;
  }

  async #write(record: LeaderRecord, options: CallOptions): Promise<void> {
    options.fence?.();
    await this.#lock.write(record, { ...options, timeoutMs: requestTimeoutMs(this.#timing) });
    this.#wroteLast = true;
    this.#see(record);
  }

  #see(record: LeaderRecord, fingerprint?: string): void {
    this.#seen = { record, fingerprint, at: performance.now() };
    if (record.holder === '' || record.holder === this.#announced) return;
    this.#announced = record.holder;
    this.#observer.leaderChanged?.(record.holder);
  }
}
