import type { CachedPod } from '@yurt/apis';
import type { ControllerRevision, DaemonSet } from '@yurt/kube';

/** On a revision that is about to be merged: the name of the one that stays. */
export const DUPLICATE_OF_ANNOTATION = 'yurt-manager/duplicate-of';

/** The reason of the Warning that the present template has no revision of its own on top. */
export const NOT_RECORDED = 'RevisionNotRecorded';
/** Among `taken` when the server will not store a placeholder for this generation. */
export const CREATION_REFUSED = 'creation refused';

/** A DaemonSet's pods by hash label, which is undefined for those without one. No plan reads all of them. */
export interface PodsByHash {
  count(hash: string | undefined): number;
  list(hash: string | undefined): readonly CachedPod[];
}

/** All that a plan reads. */
export interface Situation {
  readonly daemonSet: DaemonSet;
  /** Those that it controls, and the ownerless ones of its namespace. */
  readonly revisions: readonly ControllerRevision[];
  readonly pods: PodsByHash;
  /** The uids of the revisions that the server will not let anyone patch. */
  readonly unpatchable: ReadonlySet<string>;
  /** The keys of the `once` steps that have been taken for this generation. */
  readonly taken: ReadonlySet<string>;
}

export type Write =
  | { readonly kind: 'adopt'; readonly revision: ControllerRevision }
  | { readonly kind: 'create'; readonly number: number }
  | { readonly kind: 'renumber'; readonly revision: ControllerRevision; readonly number: number }
  | { readonly kind: 'annotate'; readonly revision: ControllerRevision; readonly duplicateOf: string | null }
  | { readonly kind: 'label'; readonly pods: readonly CachedPod[]; readonly hash: string }
  | { readonly kind: 'delete'; readonly revision: ControllerRevision };

export interface Warning {
  readonly kind: 'warn';
  readonly reason: string;
  readonly message: string;
}

export interface Conditions {
  /** Names a need. The step is due only when every plan has had that need for the whole wait. */
  readonly after?: string;
  /** Names a step that is not taken again until the DaemonSet changes. */
  readonly once?: string;
  /** The step is right only while this revision is as it was read. */
  readonly survivor?: ControllerRevision;
}

export type Step = (Write | Warning) & Conditions;

export function warn(reason: string, message: string): Step {
  return { kind: 'warn', reason, message, once: message };
}
