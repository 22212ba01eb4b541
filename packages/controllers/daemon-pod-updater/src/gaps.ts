import { isSelected, type Fleet, type NodeVerdict } from './survey.ts';
import { Waitlist } from './waitlist.ts';

/**
 * Nodes whose pod was seen to go. The DaemonSet's status alone would miss one: a node that joins or returns gets
 * its pod before the status counts it, and for that moment the pod passes for somebody's replacement.
 */
export class Gaps {
  readonly #waitlist = new Waitlist();

  note(nodes: readonly NodeVerdict[]): void {
    // Any pod can be gone before a pass has seen it terminating. That matters only while there are some to delete.
    const isRolling = nodes.some(({ revision }) => revision === 'outdated');
    for (const { node, state } of nodes) {
      if (isRolling || state === 'replacing') this.#waitlist.add(node);
      else this.#waitlist.delete(node);
    }
  }

  /** Those that have no pod now, and may be meant to get one. */
  review({ daemonSet, pods, nodes, now }: Pick<Fleet, 'daemonSet' | 'pods' | 'nodes' | 'now'>): Set<string> {
    return new Set([...this.#waitlist.review(pods, now)].filter((name) => isSelected(nodes.get(name), daemonSet)));
  }
}
