import { pick, share, YurtAppSets } from '@yurt/apis';
import { defineView, type View } from '@yurt/informer';
import {
  controllerOf,
  Deployments,
  identityOf,
  StatefulSets,
  type KubeObject,
  type Resource,
  type StringMap,
} from '@yurt/kube';
import { POOL_LABEL, REVISION_LABEL, SET_LABEL, TWEAKS_ANNOTATION } from './names.ts';
import type { Claimable } from './ownership.ts';
import type { Workload } from './render/index.ts';

export interface CachedWorkload {
  readonly metadata: KubeObject['metadata'] & Claimable['metadata'] & { readonly annotations?: StringMap };
  readonly status?: { readonly replicas?: number; readonly readyReplicas?: number; readonly updatedReplicas?: number };
}

export const poolOf = ({ metadata }: Claimable): string | undefined => metadata.labels?.[POOL_LABEL] || undefined;
export const revisionOf = ({ metadata }: Claimable): string => metadata.labels?.[REVISION_LABEL] ?? '';

/** The names of the sets that have a say in an object: by its label, and as its controller. */
export function setNamesOf(object: Claimable): string[] {
  const controller = controllerOf(object);
  const names = [object.metadata.labels?.[SET_LABEL], controller?.kind === YurtAppSets.kind && controller.name];
  return [...new Set(names)].flatMap((name) => name || []);
}

export function subsetOf(workload: Workload): CachedWorkload {
  const { labels, annotations, ownerReferences, deletionTimestamp } = workload.metadata;
  if (setNamesOf(workload).length === 0) return { metadata: identityOf(workload) };
  const { replicas, readyReplicas, updatedReplicas } = workload.status ?? {};
  return {
    metadata: {
      ...identityOf(workload),
      deletionTimestamp,
      labels: pick(labels, [SET_LABEL, POOL_LABEL, REVISION_LABEL]),
      annotations: share(pick(annotations, [TWEAKS_ANNOTATION])),
      ownerReferences: share(ownerReferences),
    },
    status: share({ replicas, readyReplicas, updatedReplicas }),
  };
}

export interface WorkloadSource {
  readonly resource: Resource<Workload>;
  readonly view: View<CachedWorkload>;
}

// A label selector would hide a workload that lost its label while no manager ran, and that one must be released.
const sourceOf = (resource: Resource<Workload>): WorkloadSource => ({
  resource,
  view: defineView(resource, { subset: subsetOf }),
});

export const WORKLOAD_SOURCES = { Deployment: sourceOf(Deployments), StatefulSet: sourceOf(StatefulSets) };
