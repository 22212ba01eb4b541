import { LEASE_NAMESPACE, type NodeLease } from '@yurt/apis';
import { Leases, ref, type KubeClient } from '@yurt/kube';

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
