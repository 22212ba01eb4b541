import {
  compareNames,
  controllerOf,
  matchesSelector,
  type ControllerRevision,
  type DaemonSet,
  type StringMap,
} from '@yurt/kube';
import { equalTemplates, isPlaceholder, templateOf } from './templates.ts';

/** On revisions and their pods. Its value changes with Go's types, so it is only ever read, never computed. */
export const REVISION_HASH_LABEL = 'controller-revision-hash';
/** On a pod: the DaemonSet's template generation when the pod was made. */
export const TEMPLATE_GENERATION_LABEL = 'pod-template-generation';
/** On a DaemonSet. The API server raises it with each change of template. */
export const TEMPLATE_GENERATION_ANNOTATION = 'deprecated.daemonset.template.generation';

/** Whether a pod runs the present template. An undecided pod must be neither marked nor deleted. */
export type Verdict = 'current' | 'outdated' | 'undecided';

interface Labelled {
  readonly metadata: { readonly labels?: StringMap };
}

/** A DaemonSet's revisions, compared with its template once, so that judging a pod is a few look-ups. */
export interface History {
  readonly owned: readonly ControllerRevision[];
  /** Those that hold the present template, the current revision first. */
  readonly matching: readonly ControllerRevision[];
  readonly current?: ControllerRevision;
  /** The current revision's hash. */
  readonly version?: string;
  readonly judge: (pod: Labelled) => Verdict;
}

export function historyOf(daemonSet: DaemonSet, revisions: readonly ControllerRevision[]): History {
  const owned = revisions.filter((revision) => isOwnedBy(daemonSet, revision));
  const matching = owned.filter((revision) => holdsTemplateOf(daemonSet, revision)).sort(byPreference);
  const [current] = matching;
  const generation = templateGenerationOf(daemonSet);
  const knownHashes = new Set(owned.map(hashOf));
  const currentHashes = new Set(matching.map(hashOf));

  const judge = (pod: Labelled): Verdict => {
    if (generation !== undefined && pod.metadata.labels?.[TEMPLATE_GENERATION_LABEL] === generation) return 'current';
    const hash = hashOf(pod);
    if (hash !== undefined && currentHashes.has(hash)) return 'current';
    return current || (hash !== undefined && knownHashes.has(hash)) ? 'outdated' : 'undecided';
  };
  return { owned, matching, current, version: current && hashOf(current), judge };
}

export function hashOf({ metadata }: Labelled): string | undefined {
  return metadata.labels?.[REVISION_HASH_LABEL] || undefined;
}

function isOwnedBy(daemonSet: DaemonSet, revision: ControllerRevision): boolean {
  return (
    revision.metadata.namespace === daemonSet.metadata.namespace &&
    controllerOf(revision)?.uid === daemonSet.metadata.uid &&
    matchesSelector(daemonSet.spec?.selector, revision.metadata.labels)
  );
}

function holdsTemplateOf({ spec }: DaemonSet, revision: ControllerRevision): boolean {
  const template = templateOf(revision);
  return template !== undefined && spec !== undefined && equalTemplates(template, spec.template);
}

/** Orders revisions of one template: Kubernetes' own first, then the highest number, then the smallest name. */
export function byPreference(a: ControllerRevision, b: ControllerRevision): number {
  return (
    Number(isPlaceholder(a)) - Number(isPlaceholder(b)) ||
    b.revision - a.revision ||
    compareNames(a.metadata.name, b.metadata.name)
  );
}

/** In plain decimal, as pods carry it. */
export function templateGenerationOf({ metadata }: DaemonSet): string | undefined {
  const text = metadata.annotations?.[TEMPLATE_GENERATION_ANNOTATION] ?? '';
  return /^[+-]?\d{1,19}$/.test(text) ? BigInt(text).toString() : undefined;
}
