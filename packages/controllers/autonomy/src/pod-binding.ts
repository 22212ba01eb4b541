import { isDeepStrictEqual } from 'node:util';
import {
  AUTONOMY_DURATION_ANNOTATION,
  autonomyOf,
  boundNodeOf,
  CachedNodes,
  CachedPods,
  isEdgeNode,
  type CachedNode,
  type CachedPod,
} from '@yurt/apis';
import { ifUnchanged, ignoreNotFound, keyOf, mergePatch, Nodes, Pods } from '@yurt/kube';
import { allow, attemptAll, defineController, watch, workersFlag, type CacheReader, type Context } from '@yurt/runtime';
import { planTolerations } from './tolerations.ts';

const MAX_QUOTED_LENGTH = 64;

/** Its key is the node: a start costs one run for each edge node, and a node without pods is checked too. */
export const podBinding = defineController({
  name: 'pod-binding-controller',
  aliases: ['podbinding'],
  summary: 'Delays the eviction of pods from autonomous nodes',
  workers: workersFlag('podbinding', 5),
  rbac: [allow(Pods, ['patch'])],

  for: CachedNodes,
  only: (node) => isEdgeNode(node) || autonomyOf(node).kind === 'invalid',
  when: (before, after) =>
    isEdgeNode(before) !== isEdgeNode(after) || !isDeepStrictEqual(autonomyOf(before), autonomyOf(after)),
  watches: [watch(CachedPods, nodeIfUnsettled, { when: podChanged })],

  async reconcile(node, context) {
    const { cache, client, log } = context;
    reportInvalidDuration(node, context);
    const pods = cache.of(CachedPods).by(boundNodeOf, node.metadata.name);

    await attemptAll(
      pods.flatMap((pod) => {
        const plan = planTolerations(pod, node);
        if (!plan) return [];
        const { annotations, tolerations } = plan;
        const patch = mergePatch(ifUnchanged(pod, { metadata: { annotations }, spec: { tolerations } }));
        return async () => {
          const patched = await client.patch(Pods, pod, patch).catch(ignoreNotFound);
          if (patched) log.debug({ pod: keyOf(pod), autonomy: autonomyOf(node) }, 'set the tolerations of a pod');
        };
      }),
    );
  },
});

/** It judges the pod as it is now, so neither a deletion nor the echo of our own write wakes anything. */
function nodeIfUnsettled(changed: CachedPod, cache: CacheReader): string | undefined {
  const pod = cache.of(CachedPods).get(keyOf(changed));
  const node = cache.of(CachedNodes).get(pod?.spec?.nodeName ?? '');
  return pod && node && planTolerations(pod, node) ? node.metadata.name : undefined;
}

function podChanged(before: CachedPod, after: CachedPod): boolean {
  return (
    boundNodeOf(before) !== boundNodeOf(after) ||
    !isDeepStrictEqual(before.spec?.tolerations, after.spec?.tolerations) ||
    !isDeepStrictEqual(before.metadata.annotations, after.metadata.annotations) ||
    !isDeepStrictEqual(before.metadata.ownerReferences, after.metadata.ownerReferences)
  );
}

function reportInvalidDuration(node: CachedNode, { events }: Context): void {
  const autonomy = autonomyOf(node);
  if (autonomy.kind !== 'invalid') return;
  events.warnOnce(
    Nodes,
    node,
    'InvalidAutonomyDuration',
    `${AUTONOMY_DURATION_ANNOTATION} is ${JSON.stringify(autonomy.text.slice(0, MAX_QUOTED_LENGTH))}, which is not ` +
      'a duration such as 90s, 1h30m or 168h. In an outage, the pods stay in their Services but are evicted as usual',
  );
}
