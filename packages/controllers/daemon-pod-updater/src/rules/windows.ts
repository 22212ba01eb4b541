import { poolOf, ROLLOUT_ANNOTATIONS } from '@yurt/apis';
import { messageOf } from '@yurt/kube';
import type { Fleet } from '../survey.ts';
import { nextOpening, parseWindow } from '../window.ts';

/** The maintenance window that governs a node. */
export interface Governing {
  readonly text: string;
  /** Such as `NodePool shop-12`. */
  readonly source: string;
  /** The present time while it is open, and Infinity if it is malformed. */
  readonly opensAt: number;
  readonly mistake?: string;
}

/** Gives each node's window, if it has one. A fleet has few different ones, and each is worked out once. */
export function windowFinder({ daemonSet, nodes, pools, now }: Fleet): (node: string) => Governing | undefined {
  const known = new Map<string, Pick<Governing, 'opensAt' | 'mistake'>>();
  const evaluate = (text: string): Pick<Governing, 'opensAt' | 'mistake'> => {
    try {
      return { opensAt: nextOpening(parseWindow(text), now) };
    } catch (error) {
      return { opensAt: Infinity, mistake: messageOf(error) };
    }
  };
  return (name) => {
    const node = nodes.get(name);
    const pool = node && poolOf(node);
    const holders = [
      ['Node', node],
      ['NodePool', pool === undefined ? undefined : pools?.get(pool)],
      ['DaemonSet', daemonSet],
    ] as const;
    for (const [kind, holder] of holders) {
      const text = holder?.metadata.annotations?.[ROLLOUT_ANNOTATIONS.window];
      if (!holder || text === undefined) continue;
      const value = known.get(text) ?? evaluate(text);
      known.set(text, value);
      return { text, source: `${kind} ${holder.metadata.name}`, ...value };
    }
    return undefined;
  };
}
