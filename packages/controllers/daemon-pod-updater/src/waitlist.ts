import { daemonNodeOf, type CachedPod } from '@yurt/apis';

/** By then a node has its new pod or is counted in the DaemonSet's status, if it ever will be. */
export const PATIENCE_MS = 30_000;

/** Nodes whose next pod is waited for, each for a limited time after its last one has gone. */
export class Waitlist {
  /** By node: when it was first seen without any pod. */
  readonly #emptySince = new Map<string, number | undefined>();

  add(node: string): void {
    this.#emptySince.set(node, undefined);
  }

  delete(node: string): void {
    this.#emptySince.delete(node);
  }

  /** Those that are between their two pods now. */
  review(pods: readonly CachedPod[], now: number): Set<string> {
    const empty = new Set<string>();
    if (this.#emptySince.size === 0) return empty;
    const occupied = new Set(pods.map(daemonNodeOf));
    for (const [node, since = now] of this.#emptySince) {
      if (occupied.has(node)) continue;
      if (now < since + PATIENCE_MS) {
        this.#emptySince.set(node, since);
        empty.add(node);
      } else {
        this.#emptySince.delete(node);
      }
    }
    return empty;
  }
}
