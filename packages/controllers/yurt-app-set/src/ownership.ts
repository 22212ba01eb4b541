import type { YurtAppSet } from '@yurt/apis';
import { controllerOf, isTerminating, type OwnerReference, type StringMap } from '@yurt/kube';
import { SET_LABEL } from './names.ts';
import { ownerReferenceTo } from './render/index.ts';

/** What tells whose a revision or a workload is. */
export interface Claimable {
  readonly metadata: {
    readonly namespace?: string;
    readonly labels?: StringMap;
    readonly ownerReferences?: readonly OwnerReference[];
    readonly deletionTimestamp?: string;
  };
}

export type Claim = 'owned' | 'adopt' | 'release' | 'foreign';

export function claimOn(set: YurtAppSet, object: Claimable): Claim {
  if (object.metadata.namespace !== set.metadata.namespace) return 'foreign';
  const isLabelled = object.metadata.labels?.[SET_LABEL] === set.metadata.name;
  const controller = controllerOf(object);
  if (!controller) return isLabelled && !isTerminating(object) ? 'adopt' : 'foreign';
  if (controller.uid !== set.metadata.uid) return 'foreign';
  return isLabelled ? 'owned' : 'release';
}

/** Whether the set owns it, or is about to. */
export function belongsTo(set: YurtAppSet, object: Claimable): boolean {
  return ['owned', 'adopt'].includes(claimOn(set, object));
}

/** The owners that it should have, or undefined if it has them. */
export function correctedOwners(set: YurtAppSet, object: Claimable): OwnerReference[] | undefined {
  const claim = claimOn(set, object);
  if (claim === 'owned' || claim === 'foreign') return undefined;
  const others = object.metadata.ownerReferences?.filter(({ uid }) => uid !== set.metadata.uid) ?? [];
  return claim === 'adopt' ? [...others, ownerReferenceTo(set)] : others;
}
