import { z } from 'zod';
import { conditions, int32, labelSelector, stringMap, taint, time } from './common.ts';

const DESCRIPTION = 'A site or group of nodes. A Node joins it through the label apps.openyurt.io/nodepool.';

const commonSpec = {
  type: z.string().optional().describe('Edge (the default) or Cloud. It cannot be changed.'),
  labels: stringMap.optional().describe('Labels to keep on every member.'),
  annotations: stringMap.optional().describe('Annotations to keep on every member.'),
  taints: z.array(taint).optional().describe('Taints to keep on every member.'),
};

const hostNetwork = z
  .boolean()
  .optional()
  .describe(
    'Whether the members have only their host network, without a CNI. Not for Cloud pools. It cannot be changed.',
  );

const commonStatus = {
  nodes: z.array(z.string()).optional().describe('Names of the members, sorted.'),
  readyNodeNum: int32.optional().describe('How many members are Ready.'),
  unreadyNodeNum: int32.optional().describe('How many members are not Ready.'),
};

function nodePool<Spec extends z.ZodRawShape, Status extends z.ZodRawShape>(
  spec: Spec,
  status: Status,
): z.ZodObject<{ spec: z.ZodOptional<z.ZodObject<Spec>>; status: z.ZodOptional<z.ZodObject<Status>> }> {
  return z
    .object({
      spec: z.object(spec).optional().describe('What the pool is, and what it gives its members.'),
      status: z.object(status).optional().describe('What the manager last saw of the pool.'),
    })
    .describe(DESCRIPTION);
}

export const nodePoolV1alpha1 = nodePool(
  { ...commonSpec, selector: labelSelector.optional().describe('Has no effect: the label alone decides membership.') },
  commonStatus,
);

export const nodePoolV1beta1 = nodePool({ ...commonSpec, hostNetwork }, commonStatus);

export const nodePoolV1beta2 = nodePool(
  {
    ...commonSpec,
    hostNetwork,
    interConnectivity: z
      .boolean()
      .optional()
      .describe('Whether the members can reach one another directly. It cannot be changed.'),
    enableLeaderElection: z
      .boolean()
      .optional()
      .describe("Whether to elect hub leaders, from which the other members' YurtHubs get pool-scoped resources."),
    leaderElectionStrategy: z
      .string()
      .optional()
      .describe('random (the default) elects any ready member; mark only those that match leaderNodeLabelSelector.'),
    leaderNodeLabelSelector: stringMap
      .optional()
      .describe('Under the mark strategy, the labels that a leader must have.'),
    leaderReplicas: int32.optional().describe('How many leaders to elect. The default is 1.'),
    poolScopeMetadata: z
      .array(
        z.object({
          group: z.string().describe('API group; empty for the core group.'),
          version: z.string().describe('API version, such as v1.'),
          resource: z.string().describe('Plural name, such as services.'),
        }),
      )
      .optional()
      .describe(
        'Resources that the leaders fetch once for the whole pool. Services and EndpointSlices are added on creation.',
      ),
  },
  {
    ...commonStatus,
    leaderEndpoints: z
      .array(
        z.object({
          nodeName: z.string().describe('Name of the Node.'),
          address: z.string().describe('Its internal IP address.'),
        }),
      )
      .optional()
      .describe('The elected hub leaders.'),
    leaderNum: int32.optional().describe('How many leaders there are.'),
    leaderLastElectedTime: time.optional().describe('When the set of leaders last changed.'),
    conditions: conditions.optional().describe('Free for other tools. The manager writes none.'),
  },
);
