import { onAbort } from '@yurt/kube';
import type { CallOptions, LeaderRecord, Lock, LockState, LockSubject } from './lock.ts';

const UNKNOWN_HOLDER = 'leaderelection.k8s.io/unknown';

type Halves = [primary: LockState | undefined, lease: LockState | undefined];

/**
 * A ConfigMap or Endpoints lock together with a Lease, for migrating from one to the other. Unlike in client-go,
 * each half is only ever written over the version last seen, so a candidate that knows just one is never overwritten.
 */
export class PairedLock implements Lock {
  readonly #locks: readonly [Required<Lock>, Required<Lock>];
  readonly #identity: string;
  #lastRead: Halves = [undefined, undefined];

  constructor(primary: Required<Lock>, lease: Required<Lock>, identity: string) {
    this.#locks = [primary, lease];
    this.#identity = identity;
  }

  async read(options: CallOptions): Promise<LockState | undefined> {
    const [primary, lease] = this.#locks;
    this.#lastRead = [await primary.read(options), await lease.read(options)];
    return this.#combine(this.#lastRead);
  }

  async write(record: LeaderRecord, options: CallOptions): Promise<void> {
    for (const lock of this.#locks) await lock.write(record, options);
  }

  async watch(onChange: (state: LockState | undefined) => void, signal: AbortSignal): Promise<void> {
    const halves: Halves = [...this.#lastRead];
    const both = new AbortController();
    const forget = onAbort(signal, () => both.abort(signal.reason));
    const watches = this.#locks.map((lock, index) =>
      lock.watch((state) => {
        halves[index] = state;
        onChange(this.#combine(halves));
      }, both.signal),
    );
    try {
      await Promise.race(watches);
    } finally {
      forget();
      both.abort();
      await Promise.allSettled(watches);
    }
  }

  subjects(): LockSubject[] {
    return this.#locks.flatMap((lock) => lock.subjects());
  }

  #combine([primary, lease]: Halves): LockState | undefined {
    if (!primary || !lease) return primary ?? lease;
    const records = [primary.record, lease.record];
    // Half ours and half free is a write of ours that was cut short, and ours to finish.
    const isUndisputed =
      primary.record.holder === lease.record.holder ||
      records.every(({ holder }) => holder === '' || holder === this.#identity);
    return {
      fingerprint: JSON.stringify([primary.fingerprint, lease.fingerprint]),
      record: {
        ...primary.record,
        holder: isUndisputed ? primary.record.holder || lease.record.holder : UNKNOWN_HOLDER,
        leaseDurationSeconds: Math.max(...records.map((record) => record.leaseDurationSeconds)),
      },
    };
  }
}
