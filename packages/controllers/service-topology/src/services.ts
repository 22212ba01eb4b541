import { hash } from 'node:crypto';
import { defineView } from '@yurt/informer';
import { identityOf, Services, type KubeObject } from '@yurt/kube';

const TOPOLOGY_ANNOTATION = 'openyurt.io/topologyKeys';
const POOL_TOPOLOGIES: ReadonlySet<string> = new Set(['openyurt.io/nodepool', 'kubernetes.io/zone']);
const MAX_TOPOLOGY_LENGTH = 64;

export interface CachedService extends KubeObject {
  /** Empty if it has none. A value too long to mean anything to YurtHub is replaced by its digest. */
  readonly topology: string;
}

export const CachedServices = defineView(Services, {
  subset: (service): CachedService => {
    const value = service.metadata.annotations?.[TOPOLOGY_ANNOTATION] ?? '';
    return {
      metadata: identityOf(service),
      topology: value.length > MAX_TOPOLOGY_LENGTH ? hash('sha256', value) : value,
    };
  },
});

/** Whether YurtHub filters its endpoints by the members of the hub's pool. */
export const isPoolScoped = ({ topology }: CachedService): boolean => POOL_TOPOLOGIES.has(topology);

export const topologyChanged = (before: CachedService, after: CachedService): boolean =>
  before.topology !== after.topology;
