import type { CachedPod } from '@yurt/apis';
import { isTerminating } from '@yurt/kube';
import type { Deletion } from './survey.ts';

export type Outcome =
  /** The pod is terminating or gone, whoever saw to it. */
  | 'deleted'
  /** The pod has changed since it was cached, perhaps by being deleted. */
  | 'conflict'
  /** No answer, or one that leaves open whether the pod was deleted. */
  | 'unknown'
  | 'refused'
  /** The request never left. */
  | 'withheld';

interface Entry {
  readonly status: Exclude<Outcome, 'withheld'> | 'sending';
  readonly resourceVersion: string;
  readonly failures: number;
  readonly retryAt: number;
  /** The entry that `sending` replaced. */
  readonly former?: Entry;
}

export const POLL_MS = 500;
const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 2 * 60_000;
/** By then the API server has long given up on the request, and a current cache would show its effect. */
const DOUBT_MS = 5 * 60_000;

/**
 * One DaemonSet's deletions that the cache does not show yet. Each request names a resource version, so once the
 * cache holds a later one the request can no longer succeed: doubt ends by evidence, not by a timeout.
 */
export class Ledger {
  readonly #entries = new Map<string, Entry>();

  get sending(): number {
    return [...this.#entries.values()].filter(({ status }) => status === 'sending').length;
  }

  begin({ metadata: { uid, resourceVersion } }: CachedPod): void {
    const former = this.#entries.get(uid);
    this.#entries.set(uid, { status: 'sending', resourceVersion, failures: former?.failures ?? 0, retryAt: 0, former });
  }

  record({ metadata: { uid, resourceVersion } }: CachedPod, outcome: Outcome, now: number): void {
    const { failures = 0, former } = this.#entries.get(uid) ?? {};
    if (outcome !== 'withheld') {
      const retryAt = now + Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures);
      // That a repeat was refused says nothing about the request that went unanswered.
      const status = outcome === 'refused' && former?.status === 'unknown' ? 'unknown' : outcome;
      this.#entries.set(uid, { status, resourceVersion, failures: failures + 1, retryAt });
    } else if (former) {
      this.#entries.set(uid, former);
    } else {
      this.#entries.delete(uid);
    }
  }

  /** Forgets what `pods` now show, and tells what they do not. */
  review(pods: readonly CachedPod[], now: number): Map<string, Deletion> {
    const deletions = new Map<string, Deletion>();
    if (this.#entries.size === 0) return deletions;
    const living = new Map(pods.filter((pod) => !isTerminating(pod)).map((pod) => [pod.metadata.uid, pod]));
    for (const [uid, entry] of this.#entries) {
      const pod = living.get(uid);
      if (!pod || isResolved(entry, pod, now)) this.#entries.delete(uid);
      else if (entry.status === 'unknown' && now >= entry.retryAt) deletions.set(uid, 'unconfirmed');
      else if (entry.status !== 'refused') deletions.set(uid, 'expected');
      else if (now < entry.retryAt) deletions.set(uid, 'refused');
    }
    return deletions;
  }

  /** When to look again, for the entries whose end no watched change announces. `now` is that of the last review. */
  recheckAt(now: number): number {
    let soonest = Infinity;
    for (const { status, retryAt } of this.#entries.values()) {
      if (status === 'sending' || status === 'conflict') soonest = Math.min(soonest, now + POLL_MS);
      else if (status !== 'deleted' && now < retryAt) soonest = Math.min(soonest, retryAt);
      else if (status === 'unknown') soonest = Math.min(soonest, retryAt + DOUBT_MS);
    }
    return soonest;
  }
}

function isResolved({ status, resourceVersion, retryAt }: Entry, pod: CachedPod, now: number): boolean {
  const hasMovedOn = pod.metadata.resourceVersion !== resourceVersion;
  if (status === 'unknown') return hasMovedOn || now >= retryAt + DOUBT_MS;
  return status === 'conflict' && hasMovedOn;
}
