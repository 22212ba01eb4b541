import type { ControllerRevision } from '@yurt/kube';
import { hashOf, isPlaceholder, nextNumber, type History } from '@yurt/revisions';
import { DUPLICATE_OF_ANNOTATION, warn, type PodsByHash, type Situation, type Step } from './steps.ts';
import type { Twins } from './twins.ts';

export function isInUse(revision: ControllerRevision, pods: PodsByHash): boolean {
  const hash = hashOf(revision);
  return hash !== undefined && pods.count(hash) > 0;
}

/** A placeholder that no pod needs makes way for anyone else's revision of its template. */
export function planYield({ survivor, duplicates }: Twins, { pods }: Situation): Step[] {
  if (isPlaceholder(survivor)) return [];
  return duplicates
    .filter((revision) => isPlaceholder(revision) && !isInUse(revision, pods))
    .map((revision) => ({ kind: 'delete', revision, survivor }));
}

/** The next stage of a merge: annotate, wait, move the duplicates' pods to the survivor, delete. */
export function planMerge(twins: Twins, history: History, situation: Situation): Step[] {
  const { survivor, duplicates } = twins;
  const { pods, unpatchable } = situation;
  const group = [survivor, ...duplicates];
  const hashes = new Set(group.flatMap((revision) => hashOf(revision) ?? []));
  const namesake = history.owned.find((revision) => !group.includes(revision) && hashes.has(hashOf(revision) ?? ''));
  if (namesake) {
    // The hash does not tell which of the two templates a pod runs.
    const clash = `${namesake.metadata.name} has the hash of one of them`;
    return [warn('AmbiguousRevisionHash', `Not merging revisions ${namesOf(group)}: ${clash}`)];
  }

  // This write wakes Kubernetes, which then raises its own copy to the top.
  const annotations = group.flatMap((revision): Step[] => {
    const duplicateOf = revision === survivor ? null : survivor.metadata.name;
    const isDone = (revision.metadata.annotations?.[DUPLICATE_OF_ANNOTATION] ?? null) === duplicateOf;
    return isDone || unpatchable.has(revision.metadata.uid) ? [] : [{ kind: 'annotate', revision, duplicateOf }];
  });
  if (annotations.length > 0) return annotations;

  const after = group.map(({ metadata, revision }) => `${metadata.uid}#${revision}`).join();
  const rival = duplicates.find(
    (twin) => twin.revision > survivor.revision && !isPlaceholder(twin) && !unpatchable.has(twin.metadata.uid),
  );
  if (rival && history.matching.includes(rival)) {
    // A controller manager of another version than the server's writes other bytes than we expect, and would restart
    // the pods that we moved off its copy. So the survivor must hold the top first. If it loses that, both stay.
    const once = `outrank ${rival.metadata.uid}`;
    return [{ kind: 'renumber', revision: survivor, number: nextNumber(history.owned), after, once }];
  }

  const hash = hashOf(survivor);
  return duplicates.flatMap((revision): Step[] => {
    if (hashOf(revision) === hash || !isInUse(revision, pods)) return [{ kind: 'delete', revision, survivor, after }];
    return hash ? [{ kind: 'label', pods: pods.list(hashOf(revision)), hash, survivor, after }] : [];
  });
}

export function namesOf(revisions: readonly ControllerRevision[]): string {
  const names = revisions.map(({ metadata }) => metadata.name).sort();
  return names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');
}
