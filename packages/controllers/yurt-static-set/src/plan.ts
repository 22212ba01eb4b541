import { POD_NEED_UPGRADE, setPodCondition, type CachedPod, type YurtStaticSet } from '@yurt/apis';
import { conditionOf, type Patch } from '@yurt/kube';
import { isOta, roundSizeOf } from './strategy.ts';
import type { Mirror, Survey, Worker } from './survey.ts';

type Status = NonNullable<YurtStaticSet['status']>;

/** A change to a mirror pod's conditions. */
export interface Mark {
  readonly pod: CachedPod;
  readonly patch: Patch;
}

export interface Plan {
  readonly spent: readonly Worker[];
  readonly failed: readonly Worker[];
  /** The pods whose nodes get a worker. */
  readonly round: readonly Mirror[];
  readonly marks: readonly Mark[];
  /** Absent if the set has it already. */
  readonly status?: Status;
}

export function planPass(set: YurtStaticSet, survey: Survey, now: number): Plan {
  const status: Status = { ...survey.counts, observedGeneration: set.metadata.generation };
  const isStored = (Object.keys(status) as (keyof Status)[]).every((key) => set.status?.[key] === status[key]);
  return {
    spent: survey.workers.filter(({ state }) => state === 'spent'),
    failed: survey.workers.filter(({ state }) => state === 'failed'),
    round: planRound(set, survey),
    marks: survey.mirrors.flatMap((mirror) => planMark(set, mirror, now) ?? []),
    status: isStored ? undefined : status,
  };
}

/**
 * Empty until every worker of the last round is at least being deleted. The `refused` nodes go last, in the order
 * given, so that none of them holds up the others.
 */
export function planRound(
  set: YurtStaticSet,
  { mirrors, workers, counts }: Survey,
  refused: Iterable<string> = [],
): Mirror[] {
  if (isOta(set) || workers.some(({ state }) => state !== 'leaving')) return [];
  const occupied = new Set(workers.map(({ node }) => node));
  // A deleted worker may still be restarting its pod. On a lost node it never goes, and holds nothing up.
  const room = roundSizeOf(set, counts.totalNumber) - workers.filter(({ nodeReady }) => nodeReady).length;
  const ranks = new Map([...refused].map((node, rank) => [node, rank]));
  return mirrors
    .filter(({ node, nodeReady, upToDate }) => nodeReady && !upToDate && !occupied.has(node))
    .sort((a, b) => (ranks.get(a.node) ?? -1) - (ranks.get(b.node) ?? -1))
    .slice(0, Math.max(0, room));
}

/** Outside OTA mode, only an offer that was made is taken back. */
function planMark(set: YurtStaticSet, { pod, upToDate }: Mirror, now: number): Mark | undefined {
  if (!isOta(set) && conditionOf(pod, POD_NEED_UPGRADE)?.status !== 'True') return undefined;
  const status = isOta(set) && !upToDate ? 'True' : 'False';
  const patch = setPodCondition(pod, { type: POD_NEED_UPGRADE, status }, now);
  return patch && { pod, patch };
}
