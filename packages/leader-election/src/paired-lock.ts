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
  #lastRead: Halves = [undefined, undefined];

  constructor(primary: Required<Lock>, lease: Required<Lock>) {
    this.#locks = [primary, lease];
  }

  async read(options: CallOptions): Promise<LockState | undefined> {
    const [primary, lease] = this.#locks;
    this.#lastRead = [await primary.read(options), await lease.read(options)];
    return combine(this.#lastRead);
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
        onChange(combine(halves));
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
}

function combine([primary, lease]: Halves): LockState | undefined {
  if (!primary || !lease) return primary ?? lease;
  const [first, second] = [primary.record, lease.record];
  // One free half is a takeover or a release that is halfway done, not a dispute.
  const isDisputed = first.holder !== '' && second.holder !== '' && first.holder !== second.holder;
  return {
    fingerprint: JSON.stringify([primary.fingerprint, lease.fingerprint]),
    record: {
      ...first,
      holder: isDisputed ? UNKNOWN_HOLDER : first.holder || second.holder,
      leaseDurationSeconds: Math.max(first.leaseDurationSeconds, second.leaseDurationSeconds),
    },
  };
}
