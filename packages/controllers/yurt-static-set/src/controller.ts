import { boundNodeOf, CachedNodes, CachedPods, isNodeReady, YurtStaticSets, type CachedNode } from '@yurt/apis';
import { ConfigMaps, Pods } from '@yurt/kube';
import { allow, defineController, watch, workersFlag, type CacheReader } from '@yurt/runtime';
import { nodeServantImageFlag } from './flags.ts';
import { Memories } from './memory.ts';
import { setKeyOfConfigMap } from './names.ts';
import { withdraw } from './publish.ts';
import { reconcile } from './reconcile.ts';
import { setKeyOfPod } from './survey.ts';
import { ConfigMapStamps } from './views.ts';

export const yurtStaticSet = defineController({
  name: 'yurt-static-set-controller',
  aliases: ['yurtstaticset'],
  summary: 'Updates the static pods of each YurtStaticSet, in rounds or when a node asks',
  workers: workersFlag('yurtstaticset', 3),
  flags: [nodeServantImageFlag],
  for: YurtStaticSets,
  watches: [
    watch(CachedPods, setKeyOfPod),
    // This also finds the ConfigMap of a set that was deleted while no manager ran.
    watch(ConfigMapStamps, setKeyOfConfigMap),
    watch(CachedNodes, setKeysOn, { when: (before, after) => isNodeReady(before) !== isNodeReady(after) }),
  ],
  rbac: [
    allow(YurtStaticSets, ['get', 'patch']),
    allow(YurtStaticSets, ['patch'], { subresource: 'status' }),
    allow(YurtStaticSets, ['update'], { subresource: 'finalizers' }),
    allow(ConfigMaps, ['get', 'create', 'update', 'delete']),
    allow(Pods, ['get', 'list', 'create', 'delete']),
    allow(Pods, ['patch'], { subresource: 'status' }),
  ],

  state: () => new Memories(),
  reconcile,
  gone(set, context) {
    context.state.forget(set);
    return withdraw(set, context);
  },
});

function setKeysOn(node: CachedNode, cache: CacheReader): string[] {
  const pods = cache.of(CachedPods).by(boundNodeOf, node.metadata.name);
  return pods.flatMap((pod) => setKeyOfPod(pod) ?? []);
}
