import { defineView } from '@yurt/informer';
import { identityOf, Leases, type KubeObject } from '@yurt/kube';

export const LEASE_NAMESPACE = 'kube-node-lease';

export interface NodeLease extends KubeObject {
  readonly spec?: { readonly renewTime?: string };
}

/** The nodes' heartbeats. Each Lease is named after its node. */
export const NodeLeases = defineView(Leases, {
  namespace: LEASE_NAMESPACE,
  batchMs: 500,
  subset: (lease): NodeLease => ({ metadata: identityOf(lease), spec: { renewTime: lease.spec?.renewTime } }),
});
