import type { YurtAppSet } from '@yurt/apis';
import { defineView, type View } from '@yurt/informer';
import {
  ControllerRevisions,
  Deployments,
  StatefulSets,
  type ControllerRevision,
  type Deployment,
  type Resource,
  type Scope,
  type StatefulSet,
} from '@yurt/kube';
import { findCurrentRevision, kindOf, revisionNameOf, SET_LABEL, settledNameOf } from '@yurt/yurt-app-set';

export type Workload = Deployment | StatefulSet;

export function revisionsOf(set: YurtAppSet): View<ControllerRevision> {
  return defineView(ControllerRevisions, scopeOf(set));
}

// A set's kind never changes.
export function workloadsOf(set: YurtAppSet): View<Workload> {
  const resource: Resource<Workload> = kindOf(set) === 'StatefulSet' ? StatefulSets : Deployments;
  return defineView(resource, scopeOf(set));
}

/** The name that the present spec has, or is about to get. */
export function currentNameOf(set: YurtAppSet, revisions: readonly ControllerRevision[]): string {
  return findCurrentRevision(set, revisions)?.metadata.name ?? settledNameOf(set) ?? revisionNameOf(set);
}

function scopeOf({ metadata }: YurtAppSet): Scope {
  return { namespace: metadata.namespace, labelSelector: `${SET_LABEL}=${metadata.name}` };
}
