// What the node lifecycle controller would write, for tests that cannot wait for the real one.
import {
  conditionOf,
  ifUnchanged,
  ignoreNotFound,
  isConflict,
  mergePatch,
  Nodes,
  Pods,
  ref,
  strategicPatch,
  toTime,
  type KubeClient,
  type Taint,
} from '@yurt/kube';

export const NOT_READY = 'node.kubernetes.io/not-ready';
export const UNREACHABLE = 'node.kubernetes.io/unreachable';

/** Leaves the node with both taints of this key, or with neither key's. Other taints stay. */
export async function setHealthTaints(client: KubeClient, name: string, key?: string): Promise<void> {
  const wanted: Taint[] = key
    ? [
        { key, effect: 'NoSchedule' },
        { key, effect: 'NoExecute', timeAdded: toTime(Date.now()) },
      ]
    : [];
  for (let attempt = 1; ; attempt++) {
    const node = await client.get(Nodes, ref(name));
    const present = node.spec?.taints ?? [];
    const others = present.filter((taint) => taint.key !== NOT_READY && taint.key !== UNREACHABLE);
    if (!key && others.length === present.length) return;
    try {
      await client.patch(Nodes, node, mergePatch(ifUnchanged(node, { spec: { taints: [...others, ...wanted] } })));
      return;
    } catch (error) {
      if (!isConflict(error) || attempt === 20) throw error;
    }
  }
}

export async function markUnknown(client: KubeClient, name: string): Promise<void> {
  const conditions = ['Ready', 'MemoryPressure', 'DiskPressure', 'PIDPressure'].map((type) => ({
    type,
    status: 'Unknown',
    reason: 'NodeStatusUnknown',
    message: 'Kubelet stopped posting node status.',
    lastTransitionTime: toTime(Date.now()),
  }));
  await client.patch(Nodes, ref(name), strategicPatch({ status: { conditions } }), { subresource: 'status' });
}

/** Only Ready is cleared: ContainersReady keeps the kubelet's last word. */
export async function markPodsNotReady(client: KubeClient, nodeName: string): Promise<void> {
  const conditions = [{ type: 'Ready', status: 'False', lastTransitionTime: toTime(Date.now()) }];
  for (const pod of await client.list(Pods, { fieldSelector: `spec.nodeName=${nodeName}` })) {
    if (conditionOf(pod, 'Ready')?.status !== 'True') continue;
    await client
      .patch(Pods, pod, strategicPatch({ status: { conditions } }), { subresource: 'status' })
      .catch(ignoreNotFound);
  }
}
