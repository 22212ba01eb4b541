import { daemonNodeOf } from '@yurt/apis';
import { matchesSelector } from '@yurt/kube';
import type { RolloutPlan } from './plan.ts';
import type { Fleet } from './survey.ts';
import { Waitlist } from './waitlist.ts';

/**
 * Nodes whose old pod was seen to go. The DaemonSet's status alone would miss one: a node that joins or returns gets
 * its pod before the status counts it, and for that moment the pod passes for somebody's replacement.
 */
export class Gaps {
  readonly #waitlist = new Waitlist();

  note({ nodes, deletions }: Pick<RolloutPlan, 'nodes' | 'deletions'>): void {
    for (const { node, state, pod, leaving } of nodes) {
      if (pod && state !== 'replacing') this.#waitlist.delete(node);
      else if (pod || leaving) this.#waitlist.add(node);
    }
    // A pod can be gone before any pass has seen it terminating.
    for (const node of deletions.map(daemonNodeOf)) if (node !== undefined) this.#waitlist.add(node);
  }

  /** Those that have no pod now, and may be meant to get one. */
  review({ daemonSet, pods, nodes, now }: Pick<Fleet, 'daemonSet' | 'pods' | 'nodes' | 'now'>): Set<string> {
    const selector = { matchLabels: daemonSet.spec?.template.spec?.nodeSelector };
    const isSelected = (name: string): boolean => {
      const node = nodes.get(name);
      return node !== undefined && matchesSelector(selector, node.metadata.labels);
    };
    return new Set([...this.#waitlist.review(pods, now)].filter(isSelected));
  }
}
