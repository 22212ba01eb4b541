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
  /** The value of `max-failures` in nodes, if it is set. */
  readonly limit?: number;
  isAccepted(node: Progress): boolean;
  /** Accepted, or within `max-failures`: such a failure holds no wave. */
  isTolerated(node: Progress): boolean;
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
  return {
    failed,
    touched: touched.length,
    limit,
    isAccepted,
    isTolerated: (node) => node.failure !== undefined && (isWithinLimit || isAccepted(node)),
  };
}

/** The state in which every failure so far is accepted. Its time comes from the failures, so no clock can skew it. */
export function acceptFailures(state: RolloutState, nodes: readonly Progress[]): RolloutState {
  const until = nodes.reduce((time, { failure }) => Math.max(time, failure?.at ?? 0), 0);
  return until > (Date.parse(state.accepted ?? '') || 0)
    ? { ...state, accepted: new Date(until).toISOString() }
    : state;
}
