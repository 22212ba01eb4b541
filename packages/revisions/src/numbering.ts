import { compareNames, type ControllerRevision } from '@yurt/kube';

/** What an unset `revisionHistoryLimit` means. */
export const DEFAULT_HISTORY_LIMIT = 10;

/** Oldest first: by number, then creation time, then name. */
export function byAge(a: ControllerRevision, b: ControllerRevision): number {
  return (
    a.revision - b.revision ||
    compareNames(a.metadata.creationTimestamp ?? '', b.metadata.creationTimestamp ?? '') ||
    compareNames(a.metadata.name, b.metadata.name)
  );
}

/** The number of a revision that follows all of these. The first is 1. */
export function nextNumber(revisions: readonly ControllerRevision[]): number {
  return revisions.reduce((highest, { revision }) => Math.max(highest, revision), 0) + 1;
}

/** The number that puts `current` above all of `others`, or undefined if it is there already. Never a lower one. */
export function raisedNumber(current: ControllerRevision, others: readonly ControllerRevision[]): number | undefined {
  return others.some(({ revision }) => revision >= current.revision) ? nextNumber(others) : undefined;
}

/**
 * The revisions to delete so that `limit` of the `old` ones remain, oldest first. Those in use stay but count toward
 * the limit, so newer ones go in their place.
 */
export function excessRevisions(
  old: readonly ControllerRevision[],
  limit: number,
  isInUse: (revision: ControllerRevision) => boolean = () => false,
): ControllerRevision[] {
  if (old.length <= limit) return [];
  const unused = old.filter((revision) => !isInUse(revision));
  return unused.sort(byAge).slice(0, old.length - limit);
}
