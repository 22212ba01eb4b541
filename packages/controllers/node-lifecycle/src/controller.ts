import { boundNodeOf, CachedNodes, CachedPods, type CachedNode, type CachedPod, NodeLeases } from '@yurt/apis';
import { keyOf, Leases, Nodes, Pods, type PatchBody } from '@yurt/kube';
import { allow, defineController, read, watch, workersFlag, type CacheReader } from '@yurt/runtime';
import { Monitor } from './monitor.ts';
import { distrustsNewPods, needsMark, planLabels, planNoSchedule } from './plan.ts';
import { lifecycleFlags } from './settings.ts';

/** What follows from a node at once: its `NoSchedule` taints and its beta labels. */
function planUpkeep(node: CachedNode): PatchBody | undefined {
  const taints = planNoSchedule(node, Date.now());
  const labels = planLabels(node);
  return taints || labels ? { metadata: { labels }, spec: taints && { taints } } : undefined;
}

function newcomerKey(pod: CachedPod, cache: CacheReader): string | undefined {
  const node = cache.of(CachedNodes).get(boundNodeOf(pod) ?? '');
  return node && distrustsNewPods(node) && needsMark(pod) ? keyOf(pod) : undefined;
}

export const nodeLifecycle = defineController({
  name: 'node-life-cycle-controller',
  aliases: ['nodelifecycle'],
  summary: 'Notices silent nodes, taints them, and marks their pods not ready unless the node is autonomous',
  workers: workersFlag('node-life-cycle', 8),
  flags: Object.values(lifecycleFlags),
  for: CachedNodes,
  only: (node) => planUpkeep(node) !== undefined,
  watches: [watch(CachedPods, newcomerKey, { when: (before, after) => boundNodeOf(before) !== boundNodeOf(after) })],
  reads: [read(NodeLeases)],
  rbac: [
    allow(Nodes, ['get', 'patch']),
    allow(Nodes, ['patch'], { subresource: 'status' }),
    allow(Pods, ['get']),
    allow(Pods, ['patch'], { subresource: 'status' }),
    allow(Leases, ['get']),
  ],
  state: (environment) => new Monitor(environment),

  async reconcile(node, { client, state }) {
    await state.nodes.patch(client, node.metadata.name, planUpkeep);
  },

  // The queue holds pods too. No node has a namespace, so their keys arrive here.
  async gone(object, context) {
    if (object.metadata.namespace) await context.state.marker.markNewcomer(keyOf(object), context);
  },

  loops: [
    {
      name: 'monitor',
      periodMs: (flags) => flags.get(lifecycleFlags.periodMs),
      run: (context) => context.state.run(context),
    },
  ],
});
