import { hasOutageTaint, type CachedNode, type CachedPod } from '@yurt/apis';
import type { DaemonSet } from '@yurt/kube';
import { storedState } from './rules/state.ts';
import { readyChangedAt } from './rules/time.ts';
import { isSelected, type NodeVerdict } from './survey.ts';
import { PATIENCE_MS, Waitlist } from './waitlist.ts';

/**
 * Nodes that went offline while their old pod was terminating. When one returns, that pod goes before the taint does.
 * For a moment it has no pod and is in none of the DaemonSet's counts, which would free its place in the budget.
 */
export class Returns {
  readonly #waitlist = new Waitlist();
  #hasInherited = false;

  /** Nothing records which nodes a former leader was waiting for, so the first pass waits for all that could be. */
  inherit(daemonSet: DaemonSet, nodes: Iterable<CachedNode>, now: number): void {
    if (this.#hasInherited) return;
    this.#hasInherited = true;
    // A rollout's beginning is stored before its first deletion.
    if (!storedState(daemonSet)?.began) return;
    for (const node of nodes) {
      const mayBeUncounted = hasOutageTaint(node) || now < readyChangedAt(node) + PATIENCE_MS;
      if (mayBeUncounted && isSelected(node, daemonSet)) this.#waitlist.add(node.metadata.name);
    }
  }

  note(nodes: readonly NodeVerdict[]): void {
    for (const { node, state, pod, leaving } of nodes) {
      if (pod) this.#waitlist.delete(node);
      else if (leaving && state === 'offline') this.#waitlist.add(node);
    }
  }

  /** Those that are between their two pods now. */
  review(pods: readonly CachedPod[], now: number): Set<string> {
    return this.#waitlist.review(pods, now);
  }
}
