import { canonicalJson, hasExactNumbers, isRecord, type ControllerRevision, type DaemonSet } from '@yurt/kube';
import { byPreference, equalTemplates, isPlaceholder, templateKey, templateOf } from '@yurt/revisions';
import { dataFor } from './placeholder.ts';

/** Revisions that hold equal templates. */
export interface Twins {
  readonly survivor: ControllerRevision;
  readonly duplicates: readonly ControllerRevision[];
  /** Those of them that may be byte-equal to another, which is what makes Kubernetes relabel every pod. */
  readonly identical: readonly ControllerRevision[];
}

export function findTwins(daemonSet: DaemonSet, revisions: readonly ControllerRevision[]): Twins[] {
  const groups = groupsOfSeveral(revisions, (revision) => {
    const template = templateOf(revision);
    // Rounded numbers can make different templates look equal.
    return template && hasExactNumbers(revision.data) ? templateKey(template) : undefined;
  });
  return groups.map((group) => {
    const ranked = group.sort(byPreference);
    const survivor = ranked.find((revision) => looksNative(revision, daemonSet)) ?? ranked[0];
    const identical = groupsOfSeveral(ranked, (revision) =>
      isPlaceholder(revision) ? undefined : JSON.stringify(revision.data),
    );
    return { survivor, duplicates: ranked.filter((revision) => revision !== survivor), identical: identical.flat() };
  });
}

/** Whether `data`, as read, is what this server's controller manager would write. A read keeps the order of keys. */
function looksNative(revision: ControllerRevision, { spec }: DaemonSet): boolean {
  const template = templateOf(revision);
  if (!template || !spec || hasTimestamp(template) !== hasTimestamp(spec.template)) return false;
  const native = dataFor(equalTemplates(template, spec.template) ? spec.template : template);
  // Both sides have been parsed, which moves integer-like keys in the same way.
  return JSON.stringify(revision.data) === JSON.stringify(JSON.parse(canonicalJson(native)));
}

/** Up to 1.33, Kubernetes writes `"creationTimestamp":null` in every template. */
function hasTimestamp({ metadata }: { readonly metadata?: unknown }): boolean {
  return isRecord(metadata) && 'creationTimestamp' in metadata;
}

function groupsOfSeveral<T>(items: readonly T[], keyOf: (item: T) => string | undefined): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}
