import { isInvalid, jsonPatch, sameSpecTests } from '@yurt/kube';
import { CliError } from '../errors.ts';
import { dryRunSuffix, type DryRun } from '../flags.ts';
import { print, printData, remark, type OutputFormat } from '../output.ts';
import type { Session } from '../session.ts';
import { nounOf, readTarget } from '../target.ts';
import type { Whole } from './follow.ts';
import { printDiff } from './history.ts';
import { diffTemplates, previousRevision, revisionNumbered, sideOf, type Archive } from './revisions.ts';

export interface UndoOptions {
  /** As in kubectl, 0 means the previous one. */
  readonly toRevision?: number;
  readonly dryRun?: DryRun;
  readonly output?: OutputFormat;
}

type Specified = Whole & { readonly spec?: object };

export async function undo<Owner extends Specified>(
  archive: Archive<Owner>,
  session: Session,
  name: string,
  options: UndoOptions,
): Promise<void> {
  const { toRevision, dryRun = 'none', output } = options;
  const { resource, field } = archive;
  const title = `${nounOf(resource)}.${resource.apiVersion.split('/')[0]}/${name}`;
  const owner = await readTarget(session, resource, name);
  const timeline = await archive.readTimeline(session.client, owner);
  const target = toRevision ? revisionNumbered(timeline, toRevision) : previousRevision(timeline);
  if (timeline.matching.includes(target)) {
    if (!printData(owner, output)) print(`${title} already has revision ${target.revision}`);
    return;
  }

  const then = sideOf(timeline, target);
  const result =
    dryRun === 'client'
      ? { ...owner, spec: { ...owner.spec, [field]: then.template } }
      : await replaceTemplate(archive, session, owner, { template: then.template, dryRun: dryRun === 'server' });
  if (printData(result, output)) return;

  if (dryRun !== 'none') printDiff(diffTemplates({ label: 'now', template: archive.presentTemplate(owner) }, then));
  print(`${title} rolled back to revision ${target.revision}${dryRunSuffix(dryRun)}`);
  const caveat = archive.caveatOf(owner);
  if (caveat && dryRun === 'none') remark(caveat);
}

export async function replaceTemplate<Owner extends Specified>(
  { resource, field }: Archive<Owner>,
  session: Session,
  owner: Owner,
  { template, dryRun }: { readonly template: unknown; readonly dryRun: boolean },
): Promise<Owner> {
  const { name, uid, generation } = owner.metadata;
  const patch = jsonPatch([...sameSpecTests(owner), { op: 'replace', path: `/spec/${field}`, value: template }]);
  try {
    return await session.client.patch(resource, owner, patch, { dryRun });
  } catch (cause) {
    if (!isInvalid(cause)) throw cause;
    // A failed test is reported like an invalid template, with no detail.
    const { metadata } = await readTarget(session, resource, name);
    if (metadata.uid === uid && metadata.generation === generation) throw cause;
    throw new CliError(`${nounOf(resource)} "${name}" changed meanwhile, so nothing was undone`, { cause });
  }
}
