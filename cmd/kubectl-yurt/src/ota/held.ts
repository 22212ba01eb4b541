import { daemonSetUidOf, POD_NEED_UPGRADE, tokenOf, type CachedPod } from '@yurt/apis';
import { controllerOf, DaemonSets, ref, type KubeClient } from '@yurt/kube';
import { otaStateOf } from '@yurt/ota';
import { hashOf } from '@yurt/revisions';
import { groupBy } from '../lists.ts';
import { isDenial } from '../rollout/follow.ts';
import { readHistory } from '../rollout/sources.ts';

export const HELD_BACK = 'held back by a pause, a wave or a halt; see kubectl yurt rollout status';

/** The pods that are outdated and yet have no offer. A fleet that is up to date costs no request. */
export async function findHeld(client: KubeClient, pods: readonly CachedPod[]): Promise<Set<CachedPod>> {
  const suspects = pods.filter(
    (pod) => daemonSetUidOf(pod) && otaStateOf(pod) === 'current' && tokenOf(pod, POD_NEED_UPGRADE) !== hashOf(pod),
  );
  const held = new Set<CachedPod>();
  for (const siblings of groupBy(suspects, daemonSetUidOf).values()) {
    for (const pod of await confirm(client, siblings)) held.add(pod);
  }
  return held;
}

/** Two hashes can stand for one template, which only the history shows. Without it, the hashes have to do. */
async function confirm(client: KubeClient, siblings: readonly CachedPod[]): Promise<readonly CachedPod[]> {
  const [first] = siblings;
  const owner = first && controllerOf(first);
  try {
    const daemonSet = owner && (await client.find(DaemonSets, ref(owner.name, first.metadata.namespace)));
    const history = daemonSet && (await readHistory(client, daemonSet));
    return siblings.filter((pod) => history?.judge(pod) === 'outdated');
  } catch (error) {
    if (isDenial(error)) return siblings;
    throw error;
  }
}
