import { defineWebhook, invalid, Refusal, type WebhookContext } from '@yurt/admission';
import {
  DESIRED_NODE_POOL_LABEL,
  HOST_NETWORK_LABEL,
  NODE_POOL_LABEL,
  NodePools,
  poolOf,
  type NodePool,
} from '@yurt/apis';
import { ignoreNotFound, labelValueProblem, Nodes, SubjectAccessReviews } from '@yurt/kube';
import { allow, read } from '@yurt/runtime';
import { isClusterAdministrator } from './administrators.ts';
import { EDGE_LABEL_ERROR, membershipErrors, needsAdministrator, recordErrors } from './node-rules.ts';

/** It sees every update of every node. Only joining an uncached pool and changing the edge label cost a request. */
export const nodeWebhook = defineWebhook({
  name: 'node',
  summary: 'Admits nodes to pools, and guards their pool, host network and edge labels',
  resource: Nodes,
  failurePolicy: 'Ignore',
  reads: [read(NodePools, { optional: true })],
  rbac: [allow(SubjectAccessReviews, ['create'])],
  mutating: {
    name: 'mutate.core.v1.node.openyurt.io',
    operations: ['CREATE', 'UPDATE'],
    async handle({ object: node, oldObject }, context) {
      const { labels } = node.metadata;
      const name = poolOf(node) ?? labels?.[DESIRED_NODE_POOL_LABEL];
      // The API server is about to refuse a malformed label, in better words.
      if (!name || labelValueProblem(name)) return undefined;

      const isJoining = !oldObject || poolOf(oldObject) !== name;
      const pool = context.cache.of(NodePools).get(name) ?? (isJoining ? await confirmPool(name, context) : undefined);
      // Validation would refuse a change of a stored value, and so every update of this node.
      const isHostNetwork =
        pool?.spec?.hostNetwork && (oldObject?.metadata.labels?.[HOST_NETWORK_LABEL] || 'true') === 'true';
      const wanted = { [NODE_POOL_LABEL]: name, ...(isHostNetwork && { [HOST_NETWORK_LABEL]: 'true' }) };
      if (Object.entries(wanted).every(([key, value]) => labels?.[key] === value)) return undefined;
      return { ...node, metadata: { ...node.metadata, labels: { ...labels, ...wanted } } };
    },
  },
  validating: {
    name: 'validate.core.v1.node.openyurt.io',
    operations: ['UPDATE'],
    async handle({ object: node, oldObject: stored = node, user }, { client, log, namespace }) {
      const errors = [...membershipErrors(node, stored), ...recordErrors(node, stored, user.username)];
      if (needsAdministrator(node, stored, user.username, namespace)) {
        // Any other failure would admit the request.
        const isAllowed = await isClusterAdministrator(user, client).catch((err: unknown) => {
          log.warn({ err }, 'cannot tell whether a user is an administrator');
          return false;
        });
        if (!isAllowed) errors.push(EDGE_LABEL_ERROR);
      }
      if (errors.length > 0) throw invalid(Nodes, node, errors);
    },
  },
});

/** Refuses a missing pool. In a cluster that has no NodePool CRD, the label is only a label. */
async function confirmPool(name: string, { client, warn }: WebhookContext): Promise<NodePool | undefined> {
  // Unlike a get, a list tells a missing pool from a missing CRD.
  const pools = await client.list(NodePools, { fieldSelector: `metadata.name=${name}` }).catch(ignoreNotFound);
  if (!pools) warn(`the NodePool CRD is not installed, so the node gets nothing from the pool "${name}"`);
  else if (pools.length === 0) throw new Refusal(404, 'NotFound', `NodePool "${name}" does not exist; create it first`);
  return pools?.[0];
}
