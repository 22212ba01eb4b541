import type { CachedPod } from '@yurt/apis';
import { compareNames, isRecord, isTerminating, type ControllerRevision, type PodTemplate } from '@yurt/kube';
import { equalTemplates, hashOf, templateOf, type History } from '@yurt/revisions';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { CliError } from '../errors.ts';
import { toYaml } from '../output.ts';

export interface RevisionRow {
  readonly revision: number;
  readonly name: string;
  readonly hash?: string;
  readonly current: boolean;
  readonly pods: number;
  readonly created?: string;
  readonly changeCause?: string;
  readonly images: readonly string[];
}

const CHANGE_CAUSE_ANNOTATION = 'kubernetes.io/change-cause';

export function revisionRows(history: History, pods: readonly CachedPod[]): RevisionRow[] {
  const hashes = pods.filter((pod) => !isTerminating(pod)).map(hashOf);
  return oldestFirst(history).map((revision) => {
    const { name, creationTimestamp, annotations } = revision.metadata;
    const hash = hashOf(revision);
    return {
      revision: revision.revision,
      name,
      hash,
      current: revision === history.current,
      pods: hash === undefined ? 0 : hashes.filter((other) => other === hash).length,
      created: creationTimestamp,
      changeCause: annotations?.[CHANGE_CAUSE_ANNOTATION],
      images: imagesOf(revision),
    };
  });
}

export function revisionNumbered(history: History, number: number): ControllerRevision {
  const all = oldestFirst(history);
  const revision = all.findLast((candidate) => candidate.revision === number);
  if (revision) return revision;
  const known = all.map((candidate) => candidate.revision).join(', ');
  throw new CliError(`there is no revision ${number}; the history holds ${known || 'none'}`);
}

/**
 * The newest template other than the present one. Going by number alone would pick a twin of the present template,
 * or skip a revision in the moment before Kubernetes has recorded a change.
 */
export function previousRevision(history: History): ControllerRevision {
  const previous = oldestFirst(history).findLast(
    (revision) => templateOf(revision) && !history.matching.includes(revision),
  );
  if (!previous) throw new CliError('there is no earlier revision');
  return previous;
}

/** The newest revision below this one that holds another template. */
export function revisionBefore(history: History, later: ControllerRevision): ControllerRevision {
  const earlier = oldestFirst(history).findLast((revision) => {
    const template = templateOf(revision);
    return revision.revision < later.revision && template && !equalTemplates(template, podTemplateOf(later));
  });
  if (!earlier) throw new CliError(`there is no revision before ${later.revision} to compare it with`);
  return earlier;
}

/** The template without the patch directive and the nulls, which say nothing about the pods. */
export function podTemplateOf(revision: ControllerRevision): PodTemplate {
  const template = templateOf(revision);
  if (!template) throw new CliError(`revision ${revision.revision} holds no pod template`);
  const text = JSON.stringify({ ...template, $patch: null }, (_, value: unknown) => value ?? undefined);
  return JSON.parse(text) as PodTemplate;
}

export interface Side {
  readonly label: string;
  readonly template?: PodTemplate;
}

export function sideOf(revision: ControllerRevision): Side {
  return { label: `revision ${revision.revision}`, template: podTemplateOf(revision) };
}

/** A unified diff, or nothing if the templates are the same. */
export function diffTemplates(from: Side, to: Side): string {
  const before = toYaml(from.template, { sorted: true });
  const after = toYaml(to.template, { sorted: true });
  if (before === after) return '';
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(from.label, to.label, before, after, undefined, undefined, options);
}

function oldestFirst({ owned }: History): ControllerRevision[] {
  return owned.toSorted((a, b) => a.revision - b.revision || compareNames(a.metadata.name, b.metadata.name));
}

// The API server does not validate a revision's data.
function imagesOf(revision: ControllerRevision): string[] {
  const template = templateOf(revision);
  const containers = isRecord(template) && isRecord(template.spec) ? template.spec.containers : undefined;
  if (!Array.isArray(containers)) return [];
  return containers.filter(isRecord).flatMap(({ image }) => (typeof image === 'string' ? [image] : []));
}
