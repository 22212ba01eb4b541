import { createHash } from 'node:crypto';
import {
  canonicalJson,
  DaemonSets,
  type ControllerRevision,
  type DaemonSet,
  type Draft,
  type ObjectRef,
  type OwnerReference,
} from '@yurt/kube';
import { REVISION_HASH_LABEL } from '@yurt/revisions';

/** Leaves room for a dash and the hash in a name of 253 characters. */
const MAX_PREFIX = 242;

/** The `data` that Kubernetes stores for a template. */
export function dataFor(template: object | undefined): object {
  return { spec: { template: { ...template, $patch: 'replace' } } };
}

/**
 * A revision of the present template. `collisions` counts the names that were found taken.
 *
 * The empty `metadata` keeps it from being byte-equal to Kubernetes' own. On finding two that are, Kubernetes gives the
 * current hash to every pod, outdated or not, and the rollout stops for good.
 */
export function placeholderFor(
  daemonSet: DaemonSet,
  number: number,
  collisions = 0,
): Draft<ControllerRevision> & ObjectRef {
  const { metadata, spec } = daemonSet;
  const data = { metadata: {}, ...dataFor(spec?.template) };
  const digest = createHash('sha256').update(canonicalJson(data) + (collisions || ''));
  // Kubernetes' hashes never contain a `y`.
  const hash = `y${digest.digest('hex').slice(0, 9)}`;
  return {
    metadata: {
      name: `${metadata.name.slice(0, MAX_PREFIX).replace(/[.-]+$/, '')}-${hash}`,
      namespace: metadata.namespace,
      labels: { ...spec?.template.metadata?.labels, [REVISION_HASH_LABEL]: hash },
      annotations: metadata.annotations,
      ownerReferences: [referenceTo(daemonSet)],
    },
    revision: number,
    data,
  };
}

export function referenceTo({ metadata: { name, uid } }: DaemonSet): OwnerReference {
  const { apiVersion, kind } = DaemonSets;
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}
