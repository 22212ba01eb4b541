import { isDeepStrictEqual } from 'node:util';
import { NodePools } from '@yurt/apis';
import { defineView } from '@yurt/informer';
import { applyPatch, ClusterRoles, ifUnchanged, mergePatch, ref } from '@yurt/kube';
import { allow, defineController, watch, workersFlag, type Context } from '@yurt/runtime';
import { entriesOf, formatEntry, isGrantable, planRules, type Rules } from './pool-scope.ts';

const ROLE = 'yurt-hub-multiplexer';

export const hubLeaderRbac = defineController({
  name: 'hubleaderrbac-controller',
  aliases: ['hubleaderrbac'],
  summary: 'Lets hub leaders list and watch the resources that their pools share',
  workers: workersFlag('hubleaderrbac', 1),
  for: defineView(ClusterRoles, { fieldSelector: `metadata.name=${ROLE}` }),
  startKeys: [ROLE],
  watches: [
    watch(NodePools, () => ROLE, { when: (before, after) => !isDeepStrictEqual(entriesOf(before), entriesOf(after)) }),
  ],
  rbac: [allow(ClusterRoles, ['create', 'patch', 'escalate'], { names: [ROLE] })],

  async reconcile(role, context) {
    const rules = reviewPools(context);
    if (!role.aggregationRule && isDeepStrictEqual(role.rules ?? [], rules)) return;
    // With an aggregation rule, kube-controller-manager and this controller would overwrite each other for ever.
    await context.client.patch(ClusterRoles, role, mergePatch(ifUnchanged(role, { rules, aggregationRule: null })));
  },

  // A POST has no name in its path, so it would need `create` and `escalate` on every role. An apply has one.
  async gone(_, context) {
    const { apiVersion, kind } = ClusterRoles;
    const role = { apiVersion, kind, ...ref(ROLE), rules: reviewPools(context) };
    await context.client.patch(ClusterRoles, role, applyPatch(role), { force: true });
  },
});

/** The rules that the pools ask for. A pool that asks for too much gets a warning. */
function reviewPools({ cache, events }: Context): Rules {
  const pools = [...cache.of(NodePools).values()];
  for (const pool of pools) {
    const refused = entriesOf(pool).filter((entry) => !isGrantable(entry));
    if (refused.length === 0) continue;
    events.warnOnce(
      NodePools,
      pool,
      'PoolScopeNotGranted',
      `${ROLE} grants no Secrets, wildcards or malformed entries. Left out: ${refused.map(formatEntry).join(' ')}`,
    );
  }
  return planRules(pools);
}
