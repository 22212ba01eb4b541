import {
  compareNames,
  isRecord,
  type ControllerRevision,
  type KubeClient,
  type KubeObject,
  type Resource,
} from '@yurt/kube';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { CliError } from '../errors.ts';
import { toYaml } from '../output.ts';

/** How one kind's revisions are read. A template is whatever part of the spec they record. */
export interface RevisionFormat<Template = unknown> {
  /** What users call the template. */
  readonly noun: string;
  /** Nothing if the revision holds none: the API server does not validate its data. */
  templateOf(revision: ControllerRevision): Template | undefined;
  equal(a: Template, b: Template): boolean;
  /** The value by which the revision's users name it. */
  hashOf(revision: ControllerRevision): string | undefined;
  imagesOf(template: Template): string[];
}

export interface Timeline {
  readonly format: RevisionFormat;
  readonly owned: readonly ControllerRevision[];
  /** Those that hold the present template. */
  readonly matching: readonly ControllerRevision[];
  readonly current?: ControllerRevision;
}

/** What `rollout history` and `undo` need to know of a kind. */
export interface Archive<Owner extends KubeObject> {
  readonly resource: Resource<Owner>;
  /** The field of the spec that revisions record. */
  readonly field: string;
  /** What runs a revision. */
  readonly user: 'pod' | 'pool';
  /** Whether revisions get their owner's change-cause. */
  readonly recordsCause: boolean;
  readTimeline(client: KubeClient, owner: Owner): Promise<Timeline>;
  /** One hash for each user. */
  readHashes(client: KubeClient, owner: Owner): Promise<(string | undefined)[]>;
  presentTemplate(owner: Owner): unknown;
  /** What to tell someone who has just gone back. */
  caveatOf(owner: Owner): string | undefined;
}

export interface RevisionRow {
  readonly revision: number;
  readonly name: string;
  readonly hash?: string;
  readonly current: boolean;
  readonly users: number;
  readonly created?: string;
  readonly changeCause?: string;
  readonly images: readonly string[];
}

const CHANGE_CAUSE_ANNOTATION = 'kubernetes.io/change-cause';

export function revisionRows(timeline: Timeline, hashes: readonly (string | undefined)[]): RevisionRow[] {
  const { format } = timeline;
  return oldestFirst(timeline).map((revision) => {
    const { name, creationTimestamp, annotations } = revision.metadata;
    const hash = format.hashOf(revision);
    const template = format.templateOf(revision);
    return {
      revision: revision.revision,
      name,
      hash,
      current: revision === timeline.current,
      users: hash === undefined ? 0 : hashes.filter((other) => other === hash).length,
      created: creationTimestamp,
      changeCause: annotations?.[CHANGE_CAUSE_ANNOTATION],
      images: template ? format.imagesOf(template) : [],
    };
  });
}

export function revisionNumbered(timeline: Timeline, number: number): ControllerRevision {
  const all = oldestFirst(timeline);
  const revision = all.findLast((candidate) => candidate.revision === number);
  if (revision) return revision;
  const known = all.map((candidate) => candidate.revision).join(', ');
  throw new CliError(`there is no revision ${number}; the history holds ${known || 'none'}`);
}

/**
 * The newest template other than the present one. Going by number alone would pick a twin of the present template,
 * or skip a revision in the moment before a change has been recorded.
 */
export function previousRevision(timeline: Timeline): ControllerRevision {
  const previous = oldestFirst(timeline).findLast(
    (revision) => timeline.format.templateOf(revision) && !timeline.matching.includes(revision),
  );
  if (!previous) throw new CliError('there is no earlier revision');
  return previous;
}

/** The newest revision below this one that holds another template. */
export function revisionBefore(timeline: Timeline, later: ControllerRevision): ControllerRevision {
  const { format } = timeline;
  const earlier = oldestFirst(timeline).findLast((revision) => {
    const template = format.templateOf(revision);
    return revision.revision < later.revision && template && !format.equal(template, templateIn(timeline, later));
  });
  if (!earlier) throw new CliError(`there is no revision before ${later.revision} to compare it with`);
  return earlier;
}

export function templateIn({ format }: Timeline, revision: ControllerRevision): unknown {
  const template = format.templateOf(revision);
  if (!template) throw new CliError(`revision ${revision.revision} holds no ${format.noun}`);
  return template;
}

export interface Side {
  readonly label: string;
  readonly template: unknown;
}

export function sideOf(timeline: Timeline, revision: ControllerRevision): Side {
  return { label: `revision ${revision.revision}`, template: templateIn(timeline, revision) };
}

/** A unified diff, or nothing if the templates are the same. */
export function diffTemplates(from: Side, to: Side): string {
  const before = toYaml(from.template, { sorted: true });
  const after = toYaml(to.template, { sorted: true });
  if (before === after) return '';
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(from.label, to.label, before, after, undefined, undefined, options);
}

/** The images of what should be a pod template, but may be anything. */
export function containerImages(template: unknown): string[] {
  const containers = isRecord(template) && isRecord(template.spec) ? template.spec.containers : undefined;
  if (!Array.isArray(containers)) return [];
  return containers.filter(isRecord).flatMap(({ image }) => (typeof image === 'string' ? [image] : []));
}

function oldestFirst({ owned }: Timeline): ControllerRevision[] {
  return owned.toSorted((a, b) => a.revision - b.revision || compareNames(a.metadata.name, b.metadata.name));
}
