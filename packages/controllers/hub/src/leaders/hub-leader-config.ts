import { isDeepStrictEqual } from 'node:util';
import { NodePools } from '@yurt/apis';
import { defineView } from '@yurt/informer';
import { ConfigMaps, ifUnchanged, isAlreadyExists, isTerminating, mergePatch, objectKey, ref } from '@yurt/kube';
import { allow, attemptAll, defineController, watch, workersFlag, type Context } from '@yurt/runtime';
import {
  configOf,
  NAME_LABEL,
  NAME_PREFIX,
  planRepair,
  type LeaderConfig,
  type StoredLeaderConfig,
} from './config-map.ts';
import { reportOn } from './failures.ts';

const HUB_DEFAULT_NAMESPACE = 'kube-system';
const MAX_LABEL_VALUE_LENGTH = 63;

// A selector cannot match a prefix, so YurtHub's other labelled ConfigMaps come along, without their data.
const LeaderConfigs = defineView(ConfigMaps, {
  labelSelector: NAME_LABEL,
  subset: ({
    metadata: { name, namespace, uid, resourceVersion, labels, ownerReferences },
    data,
  }): StoredLeaderConfig => ({
    metadata: { name, namespace, uid, resourceVersion, labels, ownerReferences },
    data: name.startsWith(NAME_PREFIX) ? data : undefined,
  }),
});

export const hubLeaderConfig = defineController({
  name: 'hubleaderconfig-controller',
  aliases: ['hubleaderconfig'],
  summary: "Publishes each pool's hub leaders and shared resources in a ConfigMap",
  workers: workersFlag('hubleaderconfig', 3),
  for: NodePools,
  when: (before, after) => !isDeepStrictEqual(configOf(before), configOf(after)),
  watches: [
    watch(LeaderConfigs, ({ metadata: { name } }) =>
      name.startsWith(NAME_PREFIX) ? name.slice(NAME_PREFIX.length) : undefined,
    ),
  ],
  rbac: [allow(ConfigMaps, ['get', 'create', 'patch'])],

  async reconcile(pool, context) {
    if (isTerminating(pool)) return;
    const wanted = configOf(pool);
    if (wanted.metadata.name.length > MAX_LABEL_VALUE_LENGTH) {
      const limit = MAX_LABEL_VALUE_LENGTH - NAME_PREFIX.length;
      const message = `The pool gets no leader ConfigMap: YurtHub finds it by a label, which fits a pool name of ${limit} characters at most`;
      context.events.warnOnce(NodePools, pool, 'ReconcileError', message);
      return;
    }
    const namespaces = [...new Set([HUB_DEFAULT_NAMESPACE, context.namespace])];
    await attemptAll(
      namespaces.map((namespace) => () => publish(wanted, namespace, context).catch(reportOn(pool, context))),
    );
  },
});

async function publish(wanted: LeaderConfig, namespace: string, { cache, client }: Context): Promise<void> {
  const { name } = wanted.metadata;
  const found =
    cache.of(LeaderConfigs).get(objectKey(name, namespace)) ??
    (await client
      .create(ConfigMaps, { ...wanted, metadata: { ...wanted.metadata, namespace } })
      .catch((error: unknown) => {
        if (!isAlreadyExists(error)) throw error;
        // It has lost its label, or the cache has yet to show it.
        return client.get(ConfigMaps, ref(name, namespace));
      }));
  const repair = planRepair(found, wanted);
  if (repair) await client.patch(ConfigMaps, found, mergePatch(ifUnchanged(found, repair)));
}
