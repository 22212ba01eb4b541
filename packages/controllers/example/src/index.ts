import { boundNodeOf, CachedNodes, CachedPods } from '@yurt/apis';
import { ifUnchanged, mergePatch, Nodes } from '@yurt/kube';
import { allow, defineController, stringFlag, watch, workersFlag } from '@yurt/runtime';
import { planLabels } from './plan.ts';

const labelFlag = stringFlag({
  name: 'pods-ready-label',
  default: 'example.com/pods-ready',
  help: 'The node label that says whether all of its pods are ready',
});

export const podsReady = defineController({
  name: 'pods-ready-controller',
  aliases: ['podsready'],
  summary: 'Labels each node with whether all of its pods are ready',
  workers: workersFlag('pods-ready', 3),
  flags: [labelFlag],
  for: CachedNodes,
  watches: [watch(CachedPods, boundNodeOf)],
  rbac: [allow(Nodes, ['patch'])],

  async reconcile(node, { cache, client, events, flags }) {
    const pods = cache.of(CachedPods).by(boundNodeOf, node.metadata.name);
    const labels = planLabels(node, pods, flags.get(labelFlag));
    if (!labels) return;

    await client.patch(Nodes, node, mergePatch(ifUnchanged(node, { metadata: { labels } })));
    events.normal(Nodes, node, 'Labelled', `Set ${JSON.stringify(labels)}`);
  },
});
