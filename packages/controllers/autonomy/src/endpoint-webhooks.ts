import { defineWebhook } from '@yurt/admission';
import { CachedNodes, CachedPods } from '@yurt/apis';
import { Endpoints, EndpointSlices, type EndpointSlice, type EndpointsObject } from '@yurt/kube';
import { choosePromoted, type Backend } from './promotion.ts';

type Subset = NonNullable<EndpointsObject['subsets']>[number];
type Endpoint = NonNullable<EndpointSlice['endpoints']>[number];

const reads = [{ source: CachedNodes }, { source: CachedPods }];

export const endpointsWebhook = defineWebhook({
  name: 'endpoints',
  summary: 'Keeps the pods of silent autonomous nodes ready in Endpoints',
  resource: Endpoints,
  failurePolicy: 'Ignore',
  reads,
  mutating: {
    name: 'mutate.core.v1.endpoints.openyurt.io',
    operations: ['UPDATE'],
    async handle({ object }, context) {
      const { subsets = [], metadata } = object;
      const notReady = subsets.flatMap(({ notReadyAddresses = [] }) => notReadyAddresses);
      const promoted = await choosePromoted(notReady, metadata.namespace, context);
      if (promoted.size === 0) return undefined;
      return { ...object, subsets: subsets.map((subset) => promoteAddresses(subset, promoted)) };
    },
  },
});

export const endpointSliceWebhook = defineWebhook({
  name: 'endpointslice',
  summary: 'Keeps the pods of silent autonomous nodes ready in EndpointSlices',
  resource: EndpointSlices,
  failurePolicy: 'Ignore',
  reads,
  mutating: {
    name: 'mutate.discovery.v1.endpointslice.k8s.io',
    operations: ['UPDATE'],
    async handle({ object }, context) {
      // A slice without endpoints has `null` there.
      const endpoints = object.endpoints ?? [];
      const promoted = await choosePromoted(endpoints.filter(isOutOfService), object.metadata.namespace, context);
      if (promoted.size === 0) return undefined;
      return { ...object, endpoints: endpoints.map((each) => (promoted.has(each) ? inService(each) : each)) };
    },
  },
});

function promoteAddresses(subset: Subset, promoted: ReadonlySet<Backend>): Subset {
  const { addresses = [], notReadyAddresses = [], ...rest } = subset;
  const moving = notReadyAddresses.filter((address) => promoted.has(address));
  if (moving.length === 0) return subset;
  const staying = notReadyAddresses.filter((address) => !promoted.has(address));
  return { ...rest, addresses: [...addresses, ...moving], ...(staying.length > 0 && { notReadyAddresses: staying }) };
}

/** An absent `ready` or `serving` already reads as true. */
function isOutOfService({ conditions: { ready, serving, terminating } = {} }: Endpoint): boolean {
  return !ready && !terminating && (ready === false || serving === false);
}

function inService(endpoint: Endpoint): Endpoint {
  const conditions = { ...endpoint.conditions };
  if (conditions.ready === false) conditions.ready = true;
  if (conditions.serving === false) conditions.serving = true;
  return { ...endpoint, conditions };
}
