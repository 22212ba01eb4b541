import { POOL_NAME_LABEL, POOL_TYPE_LABEL, type NodePool } from '@yurt/apis';
import { labelValueProblem } from '@yurt/kube';

/** What every hub watches, and so what a pool's leaders fetch once for all of them. */
export const DEFAULT_POOL_SCOPE_METADATA = [
  { group: '', version: 'v1', resource: 'services' },
  { group: 'discovery.k8s.io', version: 'v1', resource: 'endpointslices' },
] as const;

/** The pool with its defaults filled in. After its creation, a list of shared resources is left as its owner wrote it. */
export function withDefaults(pool: NodePool, { isNew }: { readonly isNew: boolean }): NodePool {
  const { metadata, spec = {} } = pool;
  const type = spec.type || 'Edge';
  const given = spec.poolScopeMetadata ?? [];
  const missing = DEFAULT_POOL_SCOPE_METADATA.filter(
    ({ group, version, resource }) =>
      !given.some((entry) => entry.group === group && entry.version === version && entry.resource === resource),
  );
  return {
    ...pool,
    metadata: {
      ...metadata,
      labels: {
        ...metadata.labels,
        // A type that makes no label is left for validation, which names the field at fault.
        ...(!labelValueProblem(type) && { [POOL_TYPE_LABEL]: type.toLowerCase() }),
        ...(metadata.name && !labelValueProblem(metadata.name) && { [POOL_NAME_LABEL]: metadata.name }),
      },
    },
    spec: {
      ...spec,
      type,
      leaderElectionStrategy: spec.leaderElectionStrategy || 'random',
      leaderReplicas: Math.max(spec.leaderReplicas ?? 1, 1),
      poolScopeMetadata: isNew || given.length === 0 ? [...given, ...missing] : given,
    },
  };
}
