import {
  isCrashLooping,
  isNodeReady,
  poolOf,
  prePullOf,
  type CachedNode,
  type CachedPod,
  type PrePull,
} from '@yurt/apis';
import { conditionOf } from '@yurt/kube';
import { TEMPLATE_GENERATION_LABEL, templateGenerationOf } from '@yurt/revisions';
import type { Policy } from '../policy.ts';
import type { Fleet, NodeVerdict } from '../survey.ts';
import type { RolloutState } from './state.ts';
import { waveOf } from './waves.ts';

export interface Failure {
  readonly cause: 'lost' | 'deadline' | 'pull';
  readonly at: number;
}

/** What this rollout has done to one node, and what came of it. */
export interface Progress extends NodeVerdict {
  /** Counted from 0. */
  readonly wave: number;
  readonly pool?: string;
  readonly pull?: PrePull;
  readonly touchedAt?: number;
  readonly failure?: Failure;
  /** When it fails, unless it gets on. */
  readonly dueAt?: number;
  /** Its new pod is available, but the node has not been heard from since. */
  readonly awaitsHeartbeat?: boolean;
  /** When the watch over its new pod ends. */
  readonly soakedAt?: number;
}

type Outcome = Pick<Progress, 'failure' | 'dueAt' | 'awaitsHeartbeat' | 'soakedAt'>;

interface Touch {
  readonly fleet: Fleet;
  readonly policy: Policy;
  readonly verdict: NodeVerdict;
  readonly node: CachedNode;
  readonly pull?: PrePull;
  readonly at: number;
}

/** NaN if there is none, with which every comparison is false. */
const timeOf = (text: string | undefined): number => (text ? Date.parse(text) : NaN);
const latest = (...times: number[]): number => Math.max(...times.filter((time) => !Number.isNaN(time)));

export const isUpdated = ({ revision, state }: NodeVerdict): boolean => revision === 'current' && state === 'available';

export function assessNodes(
  fleet: Fleet,
  policy: Policy,
  state: RolloutState,
  verdicts: readonly NodeVerdict[],
): Progress[] {
  const touchOf = touchFinder(fleet, state);
  return verdicts.flatMap((verdict): Progress | [] => {
    const node = fleet.nodes.get(verdict.node);
    if (!node) return [];
    const { pod, revision } = verdict;
    const mayPull = policy.prePull && pod && revision === 'outdated' && verdict.state !== 'replacing';
    const pull = mayPull ? prePullOf(pod, fleet.history.version) : undefined;
    const at = touchOf(verdict, node, pull);
    const outcome = at === undefined ? undefined : outcomeOf({ fleet, policy, verdict, node, pull, at });
    return { ...verdict, wave: waveOf(node, policy), pool: poolOf(node), pull, touchedAt: at, ...outcome };
  });
}

/** The first renewal that shows that a node has outlived its new pod's start. Both times are by the node's clock. */
export function proofOfLifeAt(pod: CachedPod, minReadySeconds = 0): number {
  // The condition's time is cut to whole seconds.
  return startOf(pod) + (minReadySeconds + 1) * 1000;
}

/** An outage resets Ready, but only the kubelet writes ContainersReady. */
function startOf(pod: CachedPod | undefined): number {
  const condition = pod && conditionOf(pod, 'ContainersReady');
  if (!pod || condition?.status !== 'True') return NaN;
  return timeOf(condition.lastTransitionTime ?? conditionOf(pod, 'Ready')?.lastTransitionTime);
}

function touchFinder(
  { daemonSet, deletions, now }: Fleet,
  state: RolloutState,
): (verdict: NodeVerdict, node: CachedNode, pull?: PrePull) => number | undefined {
  const began = timeOf(state.began);
  const completed = timeOf(state.completed);
  const generation = templateGenerationOf(daemonSet);
  return ({ pod, leaving, revision }, node, pull) => {
    if (Number.isNaN(began)) return undefined;
    if (pod && revision === 'outdated') {
      if (deletions?.get(pod.metadata.uid) === 'expected') return now;
      // A download that is done has changed nothing that runs.
      return pull && pull.phase !== 'done' ? pull.startedAt : undefined;
    }
    if (timeOf(node.metadata.creationTimestamp) > began) return undefined;

    const { deletionTimestamp, deletionGracePeriodSeconds = 0 } = leaving?.metadata ?? {};
    const deletedAt = timeOf(deletionTimestamp) - deletionGracePeriodSeconds * 1000;
    const at = deletedAt >= began || revision !== 'current' ? deletedAt : timeOf(pod?.metadata.creationTimestamp);
    // The label tells of a pod made for this template even if our clock runs ahead, or we were away.
    const isOfThisRollout =
      at >= began || (generation !== undefined && pod?.metadata.labels?.[TEMPLATE_GENERATION_LABEL] === generation);
    return isOfThisRollout && !Number.isNaN(at) && !(at < completed) ? at : undefined;
  };
}

function outcomeOf(touch: Touch): Outcome {
  const { fleet, policy, verdict, node, at } = touch;
  const { pod, revision } = verdict;
  const startedAt = revision === 'current' ? startOf(pod) : NaN;
  // A node's clock may be far ahead.
  const soakedAt = latest(at, startedAt <= fleet.now ? startedAt : NaN) + policy.soakMs;
  const renewedAt = timeOf(fleet.leases?.get(verdict.node)?.spec?.renewTime);
  const minReadySeconds = fleet.daemonSet.spec?.minReadySeconds;
  const proofAt = pod && revision === 'current' ? proofOfLifeAt(pod, minReadySeconds) : NaN;
  if (isUpdated(verdict)) return { awaitsHeartbeat: renewedAt < proofAt, soakedAt };
  if (isNodeReady(node)) return unavailableOutcome(touch, soakedAt);

  const lostAt = timeOf(conditionOf(node, 'Ready')?.lastTransitionTime);
  // A silent node is noticed most of a minute late, so its last heartbeat counts too.
  const wasWatched =
    Number.isNaN(startedAt) || lostAt <= soakedAt || renewedAt < latest(proofAt, startedAt + policy.soakMs);
  return lostAt >= at && wasWatched ? { failure: { cause: 'lost', at: lostAt } } : {};
}

/** For a ready node without an available new pod. */
function unavailableOutcome({ fleet, policy, verdict, node, pull, at }: Touch, soakedAt: number): Outcome {
  if (pull?.phase === 'failed' || pull?.phase === 'retrying') return { failure: { cause: 'pull', at } };
  if (verdict.availableAt !== undefined) return {};
  const pod = verdict.revision === 'current' ? verdict.pod : undefined;
  const ready = pod && conditionOf(pod, 'Ready');
  const downSince = ready?.status === 'True' ? NaN : timeOf(ready?.lastTransitionTime);
  const backAt = timeOf(conditionOf(node, 'Ready')?.lastTransitionTime);

  // A pod that had been serving gets the deadline anew, unless it is crashing over and over.
  const dueAt = latest(at, backAt, pod && !isCrashLooping(pod) ? downSince : NaN) + policy.progressDeadlineMs;
  if (fleet.now >= dueAt) return { failure: { cause: pull ? 'pull' : 'deadline', at: pull ? at : dueAt } };
  // It is back from an outage that began while it was watched, and has yet to show that it works.
  const hasReturned = backAt > at && !(downSince > soakedAt);
  return { dueAt, failure: hasReturned ? { cause: 'lost', at } : undefined };
}
