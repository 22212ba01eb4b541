import type { CachedPod, YurtStaticSet } from '@yurt/apis';
import { keyOf, type ObjectRef } from '@yurt/kube';

/** What was learned from the API server about one generation of a set. It only saves requests. */
export interface Memory {
  /** The hash, and the versions of the record and the ConfigMap that were last seen to agree with it. */
  published?: { readonly hash: string; readonly basis: string };
  /** By the uid of a mirror pod without a hash: whether it runs the template. Only present pods are kept. */
  verdicts: Map<string, boolean>;
  /** Each version of a pod is its own object in the cache, so these sets empty themselves. */
  readonly written: WeakSet<CachedPod>;
  readonly refused: WeakSet<CachedPod>;
  /** The nodes whose worker the API server refused, the longest ago first. */
  readonly refusedNodes: Set<string>;
}

export class Memories {
  readonly #bySet = new Map<string, { readonly version: string; readonly memory: Memory }>();

  of(set: YurtStaticSet): Memory {
    const version = `${set.metadata.uid}/${set.metadata.generation}`;
    const known = this.#bySet.get(keyOf(set));
    if (known?.version === version) return known.memory;
    const memory: Memory = {
      verdicts: new Map(),
      written: new WeakSet(),
      refused: new WeakSet(),
      refusedNodes: new Set(),
    };
    this.#bySet.set(keyOf(set), { version, memory });
    return memory;
  }

  forget(set: ObjectRef): void {
    this.#bySet.delete(keyOf(set));
  }
}
