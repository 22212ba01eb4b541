import {
  hasCrashed,
  isCrashLooping,
  isNodeReady,
  isPodReady,
  type CachedNode,
  type CachedPod,
  type PrePull,
} from '@yurt/apis';
import { conditionOf } from '@yurt/kube';
import type { Policy } from '../policy.ts';
import type { Fleet, NodeVerdict } from '../survey.ts';
import { later, readyChangedAt, timeOf } from './time.ts';

export interface Failure {
  readonly cause: 'lost' | 'deadline' | 'pull';
  /** A further outage does not move it, so that what was accepted stays accepted. */
  readonly at: number;
  /** The node was lost after it had outlived its new pod's start, or during a mere download. */
  readonly isCircumstantial?: boolean;
}

/** What came of touching a node. */
export interface Outcome {
  readonly failure?: Failure;
  /** When it fails, unless it gets on. Beside a failure, it means that the node is recovering and may yet come right. */
  readonly dueAt?: number;
  /** Its new pod is available, but the node has not been heard from since. */
  readonly awaitsHeartbeat?: boolean;
  /** When staying ready will have to do in place of that heartbeat. */
  readonly presumedAliveAt?: number;
  /** When the watch over its new pod ends. */
  readonly soakedAt?: number;
}

export interface Touch {
  readonly fleet: Fleet;
  readonly policy: Policy;
  readonly verdict: NodeVerdict;
  readonly node: CachedNode;
  readonly pull?: PrePull;
  readonly at: number;
  readonly wasHalted: boolean;
}

/** A dead node is marked long before this. One that is still ready has a Lease that nobody renews, or a reset clock. */
const HEARTBEAT_PATIENCE_MS = 5 * 60_000;

export function outcomeOf(touch: Touch): Outcome {
  const { fleet, policy, verdict, node, at } = touch;
  const startedAt = verdict.pod && verdict.revision === 'current' ? startOf(verdict.pod) : NaN;
  // A node's clock may be far ahead.
  const watchedFrom = startedAt <= fleet.now ? later(at, startedAt) : at;
  const soakedAt = watchedFrom + policy.soakMs;
  if (!isNodeReady(node)) return { failure: lossOf(touch, startedAt, soakedAt) };
  if (verdict.revision !== 'current' || verdict.state !== 'available') return unavailableOutcome(touch, soakedAt);

  const minReadySeconds = fleet.daemonSet.spec?.minReadySeconds ?? 0;
  const presumedAliveAt = watchedFrom + minReadySeconds * 1000 + HEARTBEAT_PATIENCE_MS;
  const awaitsHeartbeat =
    renewalOf(fleet, verdict.node) < proofAfter(startedAt, minReadySeconds) && fleet.now < presumedAliveAt;
  if (!awaitsHeartbeat) return { awaitsHeartbeat, soakedAt };
  return { awaitsHeartbeat, presumedAliveAt, soakedAt, ...unprovenRecovery(touch, presumedAliveAt) };
}

/** A crashing pod without a probe is ready for a moment at each restart. That must not end a halt. */
function unprovenRecovery({ fleet, policy, node, at, wasHalted }: Touch, dueAt: number): Outcome {
  if (!wasHalted) return {};
  if (readyChangedAt(node) > at) return { failure: { cause: 'lost', at }, dueAt };
  const overdueAt = at + policy.progressDeadlineMs;
  return fleet.now >= overdueAt ? { failure: { cause: 'deadline', at: overdueAt }, dueAt } : {};
}

/** By the node's clock. NaN without a Lease. */
export function renewalOf({ leases }: Fleet, node: string): number {
  return timeOf(leases?.get(node)?.spec?.renewTime);
}

/** The first renewal that shows that a node has outlived its new pod's start. Both times are by the node's clock. */
export function proofOfLifeAt(pod: CachedPod, minReadySeconds = 0): number {
  return proofAfter(startOf(pod), minReadySeconds);
}

function proofAfter(startedAt: number, minReadySeconds = 0): number {
  // The condition's time is cut to whole seconds.
  return startedAt + (minReadySeconds + 1) * 1000;
}

/** An outage resets Ready, but only the kubelet writes ContainersReady. */
function startOf(pod: CachedPod): number {
  const condition = conditionOf(pod, 'ContainersReady');
  if (condition?.status !== 'True') return NaN;
  return condition.lastTransitionTime ? timeOf(condition.lastTransitionTime) : readyChangedAt(pod);
}

/** For a node that is not ready. It has failed if it went while it was watched. */
function lossOf(
  { fleet, policy, verdict, node, pull, at }: Touch,
  startedAt: number,
  soakedAt: number,
): Failure | undefined {
  const lostAt = readyChangedAt(node);
  if (!(lostAt >= at)) return undefined;
  if (pull) return { cause: 'lost', at, isCircumstantial: true };
  if (Number.isNaN(startedAt)) return { cause: 'lost', at: Math.min(lostAt, at + policy.progressDeadlineMs) };

  const renewedAt = renewalOf(fleet, verdict.node);
  const proofAt = proofAfter(startedAt, fleet.daemonSet.spec?.minReadySeconds);
  // A silent node is noticed most of a minute late, so its last heartbeat counts too.
  const wasWatched = lostAt <= soakedAt || renewedAt < Math.max(proofAt, startedAt + policy.soakMs);
  return wasWatched ? { cause: 'lost', at: lostAt, isCircumstantial: renewedAt >= proofAt } : undefined;
}

/** For a ready node without an available new pod. */
function unavailableOutcome(touch: Touch, soakedAt: number): Outcome {
  const { fleet, policy, verdict, node, pull, at } = touch;
  if (pull?.phase === 'failed' || pull?.phase === 'retrying') return { failure: { cause: 'pull', at } };
  const pod = verdict.revision === 'current' ? verdict.pod : undefined;
  // All that is left is for `minReadySeconds` to pass, or for an outage's taint to be lifted.
  if (verdict.availableAt !== undefined && pod) return unprovenRecovery(touch, verdict.availableAt);
  if (verdict.state === 'offline' && pod && isPodReady(pod)) return {};

  // A pod that had been serving gets the deadline anew, unless it has crashed before. So does a returning node.
  const downSince = pod && !isPodReady(pod) ? readyChangedAt(pod) : NaN;
  const isCrashing = pod && (isCrashLooping(pod) || hasCrashed(pod));
  const overdueAt = (isCrashing ? at : later(at, downSince)) + policy.progressDeadlineMs;
  const backAt = readyChangedAt(node);
  const dueAt = later(overdueAt, backAt + policy.progressDeadlineMs);
  if (fleet.now >= dueAt) return { failure: pull ? { cause: 'pull', at } : { cause: 'deadline', at: overdueAt } };

  // It is back from an outage that began while it was watched, and has yet to show that it works.
  const hasReturned = backAt > at && !(downSince > soakedAt);
  return { dueAt, failure: hasReturned ? { cause: 'lost', at } : undefined };
}
