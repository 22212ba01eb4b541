import type { CachedNode, PrePull } from '@yurt/apis';
import { TEMPLATE_GENERATION_LABEL, templateGenerationOf } from '@yurt/revisions';
import type { Fleet, NodeVerdict } from '../survey.ts';
import type { RolloutState } from './state.ts';
import { timeOf } from './time.ts';

/** Gives the time at which this rollout began to change a node, if it has. */
export function touchFinder(
  { daemonSet, deletions, now }: Fleet,
  state: RolloutState,
): (verdict: NodeVerdict, node: CachedNode, pull?: PrePull) => number | undefined {
  const began = timeOf(state.began);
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
    return isOfThisRollout && !Number.isNaN(at) ? at : undefined;
  };
}
