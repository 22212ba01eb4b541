import { defineView } from '@yurt/informer';
import { Leases, ref, type KubeClient, type KubeObject } from '@yurt/kube';

export const LEASE_NAMESPACE = 'kube-node-lease';

export interface NodeLease extends KubeObject {
  readonly spec?: { readonly renewTime?: string };
}

export const NodeLeases = defineView(Leases, {
  namespace: LEASE_NAMESPACE,
  batchMs: 500,
  subset: ({ metadata: { name, namespace, uid, resourceVersion }, spec }): NodeLease => ({
    metadata: { name, namespace, uid, resourceVersion },
    spec: { renewTime: spec?.renewTime },
  }),
});

/** A list is one turn at the rate limit however many nodes it settles, but it carries every Lease. */
const MAX_SINGLE_READS = 10;

/** Asks the API server, not the cache, for the Leases of at least these nodes. */
export async function readLeases(
  client: KubeClient,
  names: readonly string[],
  found: (lease: NodeLease) => void,
): Promise<void> {
  if (names.length > MAX_SINGLE_READS) {
    for await (const { items } of client.listPages(Leases, { namespace: LEASE_NAMESPACE })) items.forEach(found);
    return;
  }
  const leases = await Promise.all(names.map((name) => client.find(Leases, ref(name, LEASE_NAMESPACE))));
  for (const lease of leases) if (lease) found(lease);
}
