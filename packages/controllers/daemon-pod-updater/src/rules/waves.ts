import type { CachedNode } from '@yurt/apis';
import { matchesSelector } from '@yurt/kube';
import type { Policy } from '../policy.ts';
import type { Tally } from './failures.ts';
import type { Progress } from './progress.ts';

/** Why the next wave is shut. */
export type WaveWait =
  | { readonly kind: 'unfinished' }
  /** No node of the first wave shows that the release works. */
  | { readonly kind: 'unproven' }
  | { readonly kind: 'soaking'; readonly until: number };

export interface Waves {
  readonly open: number;
  readonly total: number;
  readonly wait?: WaveWait;
}

export interface WaveFacts {
  readonly nodes: readonly Progress[];
  readonly tally: Tally;
  /** Nodes without any pod. Their wave is unknown. */
  readonly vacant: number;
  /** In OTA mode the owners decide, so half of a wave has to do. */
  readonly needsHalf: boolean;
  readonly now: number;
}

export function waveOf(node: CachedNode, { waves }: Policy): number {
  const index = waves.findIndex(({ selector }) => matchesSelector(selector, node.metadata.labels));
  return index < 0 ? waves.length : index;
}

/** Its new pod is available, and the node has lived through that. */
export function isDone({ revision, state, awaitsHeartbeat }: Progress): boolean {
  return revision === 'current' && state === 'available' && !awaitsHeartbeat;
}

/** Opens as many more waves as may be opened now. */
export function openWaves(opened: number, total: number, facts: WaveFacts): Waves {
  for (let open = opened; open < total; open++) {
    const wait = waitAfter(open - 1, facts);
    if (wait) return { open, total, wait };
  }
  return { open: total, total };
}

function waitAfter(wave: number, { nodes, tally, vacant, needsHalf, now }: WaveFacts): WaveWait | undefined {
  const members = nodes.filter((node) => node.wave === wave && node.state !== 'offline' && !tally.isTolerated(node));
  const done = members.filter(isDone);
  if (vacant > 0 || done.length < members.length / (needsHalf ? 2 : 1)) return { kind: 'unfinished' };
  if (wave === 0 && done.length === 0) return { kind: 'unproven' };
  // Where half is enough, later updates must not put the end off for ever.
  const ends = done.map(({ soakedAt = 0 }) => soakedAt).sort((a, b) => a - b);
  const until = ends[Math.ceil(members.length / (needsHalf ? 2 : 1)) - 1] ?? 0;
  return now < until ? { kind: 'soaking', until } : undefined;
}
