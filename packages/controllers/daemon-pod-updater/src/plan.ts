import type { CachedPod } from '@yurt/apis';
import type { DaemonSet } from '@yurt/kube';
import { budgetOf, nodesAllowed } from './budget.ts';
import { surveyNodes, type Deletion, type Fleet, type NodeVerdict } from './survey.ts';

export const MAX_DELETIONS = 250;

export interface RolloutPlan {
  readonly nodes: readonly NodeVerdict[];
  /** The budget, in nodes. */
  readonly allowed: number;
  /** Nodes that should have a pod and have none at all. Only the DaemonSet's status tells of them. */
  readonly vacant: number;
  /** Why nothing may be deleted, whatever the nodes' states. */
  readonly hold?: 'invalid-budget' | 'status-behind';
  readonly deletions: readonly CachedPod[];
  /** When time alone may change the plan. */
  readonly recheckAt?: number;
}

type Outdated = NodeVerdict & { readonly pod: CachedPod };

/** Decides which outdated pods go now. */
export function planRollout(fleet: Fleet): RolloutPlan {
  const { daemonSet } = fleet;
  const nodes = surveyNodes(fleet);
  // An offline node's taint moves it from the first count to the second.
  const expected = (daemonSet.status?.desiredNumberScheduled ?? 0) + (daemonSet.status?.numberMisscheduled ?? 0);
  // The status leaves out removed nodes, so their leftover pods must not pass for somebody's replacement.
  const vacant = Math.max(0, expected - nodes.filter(({ state }) => state !== 'removed').length);
  const budget = budgetOf(daemonSet);
  const allowed = nodesAllowed(budget, Math.max(expected, nodes.length));

  const facts = { nodes, allowed, vacant };
  if (budget.caveat === 'invalid') return { ...facts, hold: 'invalid-budget', deletions: [] };
  if (isStatusBehind(daemonSet)) return { ...facts, hold: 'status-behind', deletions: [] };

  const soonest = nodes.reduce((time, { availableAt = Infinity }) => Math.min(time, availableAt), Infinity);
  return {
    ...facts,
    deletions: choose(nodes, allowed - vacant, fleet.deletions).slice(0, MAX_DELETIONS),
    recheckAt: soonest < Infinity && nodes.some(isOutdated) ? soonest : undefined,
  };
}

function choose(nodes: readonly NodeVerdict[], allowed: number, deletions: Fleet['deletions']): CachedPod[] {
  const broken: CachedPod[] = [];
  const unconfirmed: CachedPod[] = [];
  const settling: CachedPod[] = [];
  const available: CachedPod[] = [];
  let room = allowed;

  for (const verdict of nodes) {
    const { state, pod } = verdict;
    if (state === 'offline' || state === 'removed') continue;
    const deletion: Deletion | undefined = pod && deletions?.get(pod.metadata.uid);

    if (!isOutdated(verdict) || state === 'replacing' || deletion === 'refused') {
      if (state !== 'available' || deletion === 'unconfirmed') room--;
    } else if (state === 'down') {
      // Nothing is lost by replacing it, so it needs no room. It still takes some from the healthy.
      broken.push(verdict.pod);
      room--;
    } else {
      (deletion === 'unconfirmed' ? unconfirmed : state === 'settling' ? settling : available).push(verdict.pod);
    }
  }
  // An available pod's turn comes only when all that may be unavailable already fit in the budget.
  return [...broken, ...[...unconfirmed, ...settling, ...available].slice(0, Math.max(0, room))];
}

function isOutdated(verdict: NodeVerdict): verdict is Outdated {
  return verdict.revision === 'outdated';
}

/** Until Kubernetes has seen a spec, its counts are for the former one, and so would a replacement be. */
function isStatusBehind({ metadata, status }: DaemonSet): boolean {
  return (status?.observedGeneration ?? 0) < (metadata.generation ?? 0);
}
