import { boundNodeOf, CachedNodes, CachedPods, isPodReady, isProtected, type CachedPod } from '@yurt/apis';
import {
  ignoreNotFound,
  isTerminating,
  keyOf,
  matchesSelector,
  mergePatch,
  Pods,
  Services,
  type KubeClient,
} from '@yurt/kube';
import { allow, attemptAll, defineController, watch } from '@yurt/runtime';
import { isMarked } from './promotion.ts';

const RESYNC_ANNOTATION = 'yurt-manager/resync';

/**
 * Kubernetes looks at a pod's Services again only when its readiness changes. A pod that the webhooks keep in service
 * is not ready already, so without a nudge it would keep its traffic after it breaks.
 */
export const endpointResync = defineController({
  name: 'endpoint-resync-controller',
  aliases: ['endpointresync'],
  summary: 'Takes a pod out of its Services when it breaks, or its node loses autonomy, during an outage',
  for: CachedPods,
  only: isMarked,
  watches: [
    watch(
      CachedNodes,
      ({ metadata }, cache) => cache.of(CachedPods).by(boundNodeOf, metadata.name).filter(isMarked).map(keyOf),
      {
        when: (before, after) => isProtected(before) !== isProtected(after),
      },
    ),
  ],
  rbac: [allow(Pods, ['get']), allow(Services, ['list', 'patch'])],
  /** The keys of the pods that the webhooks may be keeping in service. */
  state: () => new Set<string>(),

  async reconcile(pod, { cache, client, state: kept }) {
    const key = keyOf(pod);
    if (isMarked(pod) && isProtected(cache.of(CachedNodes).get(boundNodeOf(pod) ?? ''))) {
      kept.add(key);
      return;
    }
    if (kept.has(key) && !isPodReady(pod) && !isTerminating(pod)) await nudgeServicesOf(pod, client);
    kept.delete(key);
  },
  gone(pod, { state: kept }) {
    kept.delete(keyOf(pod));
  },
});

// This is rare, so Services and the pod's labels are read when needed rather than cached.
async function nudgeServicesOf(pod: CachedPod, client: KubeClient): Promise<void> {
  const live = await client.find(Pods, pod);
  if (!live) return;
  const { namespace, labels } = live.metadata;
  const services = (await client.list(Services, { namespace })).filter(
    ({ spec }) => spec?.selector && matchesSelector({ matchLabels: spec.selector }, labels),
  );
  const patch = mergePatch({ metadata: { annotations: { [RESYNC_ANNOTATION]: new Date().toISOString() } } });
  await attemptAll(services.map((service) => () => client.patch(Services, service, patch).catch(ignoreNotFound)));
}
