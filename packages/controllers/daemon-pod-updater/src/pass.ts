import {
  CachedNodes,
  CachedPods,
  daemonSetUidOf,
  LEASE_NAMESPACE,
  NodeLeases,
  NodePools,
  poolOf,
  strategyOf,
} from '@yurt/apis';
import { controllerOf, ControllerRevisions, objectKey, type ControllerRevision, type DaemonSet } from '@yurt/kube';
import { historyOf } from '@yurt/revisions';
import type { CacheReader, Requeue } from '@yurt/runtime';
import { POLL_MS } from './ledger.ts';
import { planMarks, type Mark } from './marks.ts';
import type { Memory } from './memories.ts';
import { planRollout, type RolloutPlan } from './plan.ts';
import type { Fleet } from './survey.ts';

/** Windows and deadlines go by the wall clock, which a timer does not follow. */
const LONGEST_WAIT_MS = 60 * 60_000;

/** One look at the cache, and all that follows from it. */
export interface Pass {
  readonly fleet: Fleet;
  /** Absent if the DaemonSet is not managed. */
  readonly plan?: RolloutPlan;
  readonly marks: readonly Mark[];
}

export function makePass(daemonSet: DaemonSet, { ledger, marker, returns, gaps }: Memory, cache: CacheReader): Pass {
  const { uid, namespace } = daemonSet.metadata;
  const now = Date.now();
  const [nodes, leases] = [cache.of(CachedNodes), cache.of(NodeLeases)];
  const pods = cache
    .of(CachedPods)
    .by(daemonSetUidOf, uid)
    // Anyone can name an owner in another namespace.
    .filter(({ metadata }) => metadata.namespace === namespace);
  returns.inherit(daemonSet, nodes.values(), now);
  const fleet: Fleet = {
    daemonSet,
    history: historyOf(daemonSet, cache.of(ControllerRevisions).by(controllerUidOf, uid)),
    pods,
    nodes,
    leases: { get: (node) => leases.get(objectKey(node, LEASE_NAMESPACE)) },
    pools: cache.of(NodePools),
    membersOf: (pool) => nodes.by(poolOf, pool),
    now,
    deletions: ledger.review(pods, now),
    returning: returns.review(pods, now),
    emptied: gaps.review({ daemonSet, pods, nodes, now }),
  };
  const plan = strategyOf(daemonSet) && planRollout(fleet);
  returns.note(plan?.nodes ?? []);
  gaps.note(plan?.nodes ?? []);
  return { fleet, plan, marks: marker.due(planMarks(fleet, plan)) };
}

export function nextPass({ fleet, plan }: Pass, { ledger }: Memory): Requeue | undefined {
  // A deletion that did not happen leaves room for another, as does giving up on a node. No change will say so.
  if (plan?.deletions.length || fleet.returning?.size || fleet.emptied?.size) return { afterMs: POLL_MS };
  const waitMs = Math.min(plan?.recheckAt ?? Infinity, ledger.recheckAt(fleet.now)) - Date.now();
  return waitMs < Infinity ? { afterMs: Math.min(Math.max(0, waitMs), LONGEST_WAIT_MS) } : undefined;
}

/** An index. */
function controllerUidOf(revision: ControllerRevision): string | undefined {
  return controllerOf(revision)?.uid;
}
