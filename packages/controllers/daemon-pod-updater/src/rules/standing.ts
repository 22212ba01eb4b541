import type { Progress } from './progress.ts';
import { isDone } from './waves.ts';
import type { Governing } from './windows.ts';

export const STANDINGS = [
  'updated',
  'updating',
  'pulling',
  'failed',
  'offline',
  'awaiting-owner',
  'outside-window',
  'later-wave',
  'paused',
  'queued',
] as const;

/** The one state that a node is in, for the controller, the metrics and the plugin alike. */
export type Standing = (typeof STANDINGS)[number];

export interface NodeStanding extends Progress {
  readonly standing: Standing;
  readonly isAccepted: boolean;
  /** Only for a node that still has an old pod. */
  readonly window?: Governing;
}

export interface StandingFacts {
  readonly openWaves: number;
  /** By a pause, a halt or a malformed annotation. */
  readonly isStopped: boolean;
  readonly isOta: boolean;
  readonly now: number;
}

export function standingOf(node: Progress, window: Governing | undefined, facts: StandingFacts): Standing {
  const { openWaves, isStopped, isOta, now } = facts;
  if (node.failure) return 'failed';
  if (node.state === 'offline') return 'offline';
  if (isDone(node)) return 'updated';
  if (node.state === 'replacing' || node.revision === 'current') return 'updating';
  if (node.pull?.phase === 'pulling') return 'pulling';
  if (isStopped) return 'paused';
  if (node.wave >= openWaves) return 'later-wave';
  if (isOta) return 'awaiting-owner';
  return window && window.opensAt > now ? 'outside-window' : 'queued';
}
