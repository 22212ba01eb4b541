import { daemonNodeOf, hasOutageTaint, type CachedNode, type CachedPod } from '@yurt/apis';
import { matchesSelector, type DaemonSet } from '@yurt/kube';
import { storedState } from './rules/state.ts';
import { readyChangedAt } from './rules/time.ts';
import type { NodeVerdict } from './survey.ts';

/** By then the outage's taint is lifted and the DaemonSet's status counts the node again, if it ever will. */
export const RETURN_PATIENCE_MS = 30_000;

/**
 * Nodes that went offline while their old pod was terminating. When one returns, that pod goes before the taint does.
 * For a moment it has no pod and is in none of the DaemonSet's counts, which would free its place in the budget.
 */
export class Returns {
  /** By node: when it was first seen without any pod. */
  readonly #emptySince = new Map<string, number | undefined>();
  #hasInherited = false;

  /** Nothing records which nodes a former leader was waiting for, so the first pass waits for all that could be. */
  inherit(daemonSet: DaemonSet, nodes: Iterable<CachedNode>, now: number): void {
    if (this.#hasInherited) return;
    this.#hasInherited = true;
    // A rollout's beginning is stored before its first deletion.
    if (!storedState(daemonSet)?.began) return;
    const selector = { matchLabels: daemonSet.spec?.template.spec?.nodeSelector };
    for (const node of nodes) {
      const { name, labels } = node.metadata;
      const mayBeUncounted = hasOutageTaint(node) || now < readyChangedAt(node) + RETURN_PATIENCE_MS;
      if (mayBeUncounted && matchesSelector(selector, labels)) this.#emptySince.set(name, undefined);
    }
  }

  note(nodes: readonly NodeVerdict[]): void {
    for (const { node, state, pod, leaving } of nodes) {
      if (pod) this.#emptySince.delete(node);
      else if (leaving && state === 'offline') this.#emptySince.set(node, undefined);
    }
  }

  /** Those that are between their two pods now. */
  review(pods: readonly CachedPod[], now: number): Set<string> {
    const returning = new Set<string>();
    if (this.#emptySince.size === 0) return returning;
    const occupied = new Set(pods.map(daemonNodeOf));
    for (const [node, since = now] of this.#emptySince) {
      if (occupied.has(node)) continue;
      if (now < since + RETURN_PATIENCE_MS) {
        this.#emptySince.set(node, since);
        returning.add(node);
      } else {
        this.#emptySince.delete(node);
      }
    }
    return returning;
  }
}
