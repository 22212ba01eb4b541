import { hasCrashed, isCrashLooping, poolOf, prePullOf, type CachedPod, type PrePull } from '@yurt/apis';
import type { Policy } from '../policy.ts';
import type { Fleet, NodeVerdict } from '../survey.ts';
import { outcomeOf, type Outcome } from './outcome.ts';
import type { RolloutState } from './state.ts';
import { later, readyChangedAt, timeOf } from './time.ts';
import { touchFinder } from './touch.ts';
import { waveOf } from './waves.ts';

export { proofOfLifeAt, type Failure } from './outcome.ts';

/** What this rollout has done to one node, and what came of it. */
export interface Progress extends NodeVerdict, Outcome {
  /** Counted from 0. */
  readonly wave: number;
  readonly pool?: string;
  readonly pull?: PrePull;
  readonly touchedAt?: number;
  /** For an outdated pod that is down: from when it counts as broken rather than as still starting. */
  readonly brokenAt?: number;
}

const UNTOUCHED: Outcome = {};

/** Leaves out the nodes whose Node object is gone. */
export function assessNodes(
  fleet: Fleet,
  policy: Policy,
  rollout: RolloutState,
  verdicts: readonly NodeVerdict[],
): Progress[] {
  const touchOf = touchFinder(fleet, rollout);
  const completed = timeOf(rollout.completed);
  const hasStragglers = verdicts.some(({ revision }) => revision === 'outdated');
  const wasHalted = rollout.halted !== undefined;
  const nodes: Progress[] = [];
  for (const verdict of verdicts) {
    const node = fleet.nodes.get(verdict.node);
    if (!node) continue;
    const { state, pod, leaving, revision, availableAt } = verdict;
    const mayPull = policy.prePull && pod && revision === 'outdated' && state !== 'replacing';
    const pull = mayPull ? prePullOf(pod, fleet.history.version) : undefined;
    const at = touchOf(verdict, node, pull);
    // Completion wipes the slate, but a node that was away in mid-update still owes the stragglers its heartbeat.
    const isPast = at !== undefined && at < completed;
    const isMoot = at === undefined || (isPast && !hasStragglers);
    const outcome = isMoot ? UNTOUCHED : outcomeOf({ fleet, policy, verdict, node, pull, at, wasHalted });
    const { awaitsHeartbeat, presumedAliveAt } = outcome;
    const { failure, dueAt, soakedAt } = isPast ? UNTOUCHED : outcome;
    // Spelled out, because spreading would cost more than all the rules together.
    nodes.push({
      node: verdict.node,
      state,
      pod,
      leaving,
      revision,
      availableAt,
      wave: waveOf(node, policy),
      pool: poolOf(node),
      pull,
      touchedAt: isPast ? undefined : at,
      brokenAt: pod && revision === 'outdated' && state === 'down' ? brokenFrom(pod, policy) : undefined,
      failure,
      dueAt,
      awaitsHeartbeat,
      presumedAliveAt,
      soakedAt,
    });
  }
  return nodes;
}

function brokenFrom(pod: CachedPod, { progressDeadlineMs }: Policy): number {
  if (isCrashLooping(pod) || hasCrashed(pod)) return 0;
  return later(timeOf(pod.metadata.creationTimestamp), readyChangedAt(pod)) + progressDeadlineMs;
}
