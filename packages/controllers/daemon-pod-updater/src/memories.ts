import { keyOf, type DaemonSet, type ObjectRef } from '@yurt/kube';
import type { Registry } from 'prom-client';
import { Gaps } from './gaps.ts';
import { Ledger } from './ledger.ts';
import { Marker } from './marker.ts';
import { RolloutMetrics } from './metrics.ts';
import { ProblemReporter } from './reporter.ts';
import { Returns } from './returns.ts';
import { StateKeeper } from './state-keeper.ts';

/** What this leader remembers of one DaemonSet. */
export class Memory {
  readonly uid: string;
  readonly ledger = new Ledger();
  readonly marker = new Marker();
  readonly returns = new Returns();
  readonly gaps = new Gaps();
  readonly keeper = new StateKeeper();
  readonly problems = new ProblemReporter();
  /** Whether the ledger holds what former leaders deleted. */
  inherited = false;
  /** On the monotonic clock. */
  restUntil?: number;

  constructor(uid: string) {
    this.uid = uid;
  }
}

export class Memories {
  readonly metrics: RolloutMetrics;
  readonly #byKey = new Map<string, Memory>();

  constructor(registry: Registry) {
    this.metrics = new RolloutMetrics(registry);
  }

  recall(daemonSet: DaemonSet): Memory {
    const known = this.#byKey.get(keyOf(daemonSet));
    const memory = known?.uid === daemonSet.metadata.uid ? known : new Memory(daemonSet.metadata.uid);
    this.#byKey.set(keyOf(daemonSet), memory);
    return memory;
  }

  forget(daemonSet: ObjectRef): void {
    this.#byKey.delete(keyOf(daemonSet));
    this.metrics.remove(daemonSet);
  }
}
