import { isDeepStrictEqual } from 'node:util';
import { CachedNodes, NodePools, poolOf } from '@yurt/apis';
import { ifUnchanged, ignoreNotFound, mergePatch } from '@yurt/kube';
import { allow, defineController, watch, workersFlag } from '@yurt/runtime';
import { leaderAddressOf, planLeaders } from './election.ts';
import { reportOn } from './failures.ts';

export const hubLeader = defineController({
  name: 'hubleader-controller',
  aliases: ['hubleader'],
  summary: 'Elects the YurtHubs that fetch pool-scoped resources for their pool',
  workers: workersFlag('hubleader', 3),
  for: NodePools,
  only: ({ spec, status }) =>
    Boolean(spec?.enableLeaderElection || status?.leaderEndpoints?.length || status?.leaderNum),
  watches: [
    watch(
      CachedNodes,
      (node, cache) => {
        const name = poolOf(node);
        return name && cache.of(NodePools).get(name)?.spec?.enableLeaderElection ? name : undefined;
      },
      {
        when: (before, after) =>
          leaderAddressOf(before) !== leaderAddressOf(after) ||
          !isDeepStrictEqual(before.metadata.labels, after.metadata.labels),
      },
    ),
  ],
  rbac: [allow(NodePools, ['patch'], { subresource: 'status' })],

  async reconcile(pool, context) {
    const status = planLeaders(pool, context.cache.of(CachedNodes).by(poolOf, pool.metadata.name), Date.now());
    if (!status) return;
    await context.client
      .patch(NodePools, pool, mergePatch(ifUnchanged(pool, { status })), { subresource: 'status' })
      .catch(ignoreNotFound)
      .catch(reportOn(pool, context));
  },
});
