import { defineWebhook, forbidden, invalid } from '@yurt/admission';
import { NODE_POOL_LABEL, NodePools } from '@yurt/apis';
import { labelValueProblem, messageOf, Nodes, type KubeClient } from '@yurt/kube';
import { allow } from '@yurt/runtime';
import { withStoredStatus } from '../conversion.ts';
import { withDefaults } from '../pool-defaults.ts';
import { firstPoolError, nameWarning } from './pool-rules.ts';

const MEMBERS_TO_NAME = 3;

export const nodePoolWebhook = defineWebhook({
  name: 'nodepool',
  summary: 'Fills in and checks NodePools, and keeps those with members from being deleted',
  controller: 'nodepool-controller',
  resource: NodePools,
  failurePolicy: 'Fail',
  rbac: [allow(Nodes, ['list'])],
  mutating: {
    name: 'm.v1beta2.nodepool.kb.io',
    // Also on update, so that a pool can be replaced with the short manifest that made it.
    operations: ['CREATE', 'UPDATE'],
    handle: ({ object, oldObject, operation }) =>
      withDefaults(withStoredStatus(object, oldObject), { isNew: operation === 'CREATE' }),
  },
  validating: {
    name: 'v.v1beta2.nodepool.kb.io',
    operations: ['CREATE', 'UPDATE', 'DELETE'],
    async handle({ operation, object: pool, oldObject }, { client, warn }) {
      if (operation === 'DELETE') {
        const message = await obstacleToDeleting(pool.metadata.name, client);
        if (!message) return;
        throw forbidden(NodePools, pool, [{ field: 'metadata.name', reason: 'FieldValueForbidden', message }]);
      }
      const error = firstPoolError(pool, oldObject);
      if (error) throw (oldObject ? forbidden : invalid)(NodePools, pool, [error]);
      const warning = operation === 'CREATE' && nameWarning(pool.metadata.name);
      if (warning) warn(warning);
    },
  },
});

/** Asks the API server: a cache could miss a node that has just joined, or hold one that has just left. */
async function obstacleToDeleting(pool: string, client: KubeClient): Promise<string | undefined> {
  if (labelValueProblem(pool)) return undefined;
  const members = { labelSelector: `${NODE_POOL_LABEL}=${pool}`, pageSize: MEMBERS_TO_NAME };
  try {
    for await (const { items } of client.mapPages(Nodes, members, ({ metadata }) => metadata.name)) {
      if (items.length === 0) continue;
      return `the pool still has members, such as ${items.slice(0, MEMBERS_TO_NAME).join(', ')}; take them out first`;
    }
    return undefined;
  } catch (error) {
    return `cannot tell whether the pool has members: ${messageOf(error)}`;
  }
}
