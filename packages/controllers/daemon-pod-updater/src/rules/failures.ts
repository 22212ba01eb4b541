import { nodesAllowed } from '../budget.ts';
import type { Policy } from '../policy.ts';
import type { Progress } from './progress.ts';
import type { RolloutState } from './state.ts';

/** The rollout's failures, weighed against what the operator puts up with. */
export interface Tally {
  /** Those that were not accepted. */
  readonly failed: readonly Progress[];
  /** Touched nodes, without the accepted failures. */
  readonly touched: number;
  /** Nodes that have the new images and still run their old pod. */
  readonly downloaded: number;
  /** The value of `max-failures` in nodes, if it is set. */
  readonly limit?: number;
  isAccepted(node: Progress): boolean;
  /** Accepted, or within `max-failures`: such a failure holds no wave. */
  isTolerated(node: Progress): boolean;
  /** Lost in a way that a poor link explains better than the release does. Such a failure uses no budget. */
  isExcused(node: Progress): boolean;
}

/** Fewer could be chance: links drop at random too. */
const MIN_FAILURES = 3;

/** Whether so many failures among so many nodes speak against the release. */
function isPattern(failures: number, among: number): boolean {
  return failures >= MIN_FAILURES && failures * 2 >= among;
}

/** A finished download speaks for the images, but says nothing about the pod. So it only offsets failed downloads. */
export function weigh(
  failed: readonly Progress[],
  { touched, downloaded }: Pick<Tally, 'touched' | 'downloaded'>,
): { readonly among: number; readonly isPattern: boolean } {
  const updates = failed.filter(({ pull }) => !pull).length;
  const among = updates === failed.length || isPattern(updates, touched) ? touched : touched + downloaded;
  return { among, isPattern: isPattern(failed.length, among) };
}

export function tallyFailures(
  nodes: readonly Progress[],
  policy: Policy,
  state: RolloutState,
  fleetSize: number,
): Tally {
  const acceptedUntil = Date.parse(state.accepted ?? '');
  const isAccepted = ({ failure }: Progress): boolean => failure !== undefined && failure.at <= acceptedUntil;
  const touched = nodes.filter((node) => node.touchedAt !== undefined && !isAccepted(node));
  const failed = touched.filter(({ failure }) => failure);
  const limit = policy.maxFailures && nodesAllowed(policy.maxFailures, fleetSize);
  const isWithinLimit = limit !== undefined && failed.length <= limit;
  // Nodes that were touched after the last one to fail have not had the time to, so they prove nothing.
  const lastTouch = failed.reduce((time, { touchedAt = 0 }) => Math.max(time, touchedAt), 0);
  const peers = touched.filter(({ touchedAt = 0 }) => touchedAt <= lastTouch);
  const downloaded = nodes.filter(({ pull }) => pull?.phase === 'done').length;
  const mayBeChance = limit === undefined && !weigh(failed, { touched: peers.length, downloaded }).isPattern;
  return {
    failed,
    touched: touched.length,
    downloaded,
    limit,
    isAccepted,
    isTolerated: (node) => node.failure !== undefined && (isWithinLimit || isAccepted(node)),
    isExcused: ({ failure }) => mayBeChance && failure?.isCircumstantial === true,
  };
}

/** The state in which every failure so far is accepted. Its time comes from the failures, so no clock can skew it. */
export function acceptFailures(state: RolloutState, nodes: readonly Progress[]): RolloutState {
  const until = nodes.reduce((time, { failure }) => Math.max(time, failure?.at ?? 0), 0);
  return until > (Date.parse(state.accepted ?? '') || 0)
    ? { ...state, accepted: new Date(until).toISOString() }
    : state;
}
