import { DaemonSets, isInvalid, jsonPatch, type DaemonSet, type PodTemplate } from '@yurt/kube';
import { CliError } from '../errors.ts';
import { dryRunSuffix, type DryRun } from '../flags.ts';
import { print, printData, remark, type OutputFormat } from '../output.ts';
import type { Session } from '../session.ts';
import { printDiff } from './history.ts';
import { modeOf, type Mode } from './mode.ts';
import { diffTemplates, podTemplateOf, previousRevision, revisionNumbered, sideOf } from './revisions.ts';
import { readDaemonSet, readHistory } from './sources.ts';

export interface UndoOptions {
  /** As in kubectl, 0 means the previous one. */
  readonly toRevision?: number;
  readonly dryRun?: DryRun;
  readonly output?: OutputFormat;
}

const CAVEATS: Partial<Record<Mode, string>> = {
  OTA: 'Each node keeps its pod until it takes the update; see kubectl yurt ota list.',
  OnDelete: 'Each node keeps its pod until someone deletes it.',
};

export async function undo(session: Session, name: string, options: UndoOptions): Promise<void> {
  const { toRevision, dryRun = 'none', output } = options;
  const daemonSet = await readDaemonSet(session, name);
  const history = await readHistory(session.client, daemonSet);
  const target = toRevision ? revisionNumbered(history, toRevision) : previousRevision(history);
  if (history.matching.includes(target)) {
    if (!printData(daemonSet, output)) print(`daemonset.apps/${name} already has revision ${target.revision}`);
    return;
  }

  const template = podTemplateOf(target);
  const result =
    dryRun === 'client'
      ? { ...daemonSet, spec: { ...daemonSet.spec, template } }
      : await replaceTemplate(session, daemonSet, template, dryRun === 'server');
  if (printData(result, output)) return;

  if (dryRun !== 'none') printDiff(diffTemplates({ label: 'now', template: daemonSet.spec?.template }, sideOf(target)));
  print(`daemonset.apps/${name} rolled back to revision ${target.revision}${dryRunSuffix(dryRun)}`);
  const caveat = CAVEATS[modeOf(daemonSet)];
  if (caveat && dryRun === 'none') remark(caveat);
}

async function replaceTemplate(
  session: Session,
  daemonSet: DaemonSet,
  template: PodTemplate,
  dryRun: boolean,
): Promise<DaemonSet> {
  const { name, uid, generation } = daemonSet.metadata;
  // Not the resource version, which changes with the status all through a rollout.
  const patch = jsonPatch([
    { op: 'test', path: '/metadata/uid', value: uid },
    { op: 'test', path: '/metadata/generation', value: generation },
    { op: 'replace', path: '/spec/template', value: template },
  ]);
  try {
    return await session.client.patch(DaemonSets, daemonSet, patch, { dryRun });
  } catch (cause) {
    if (!isInvalid(cause)) throw cause;
    // A failed test is reported like an invalid template, with no detail.
    const { metadata } = await readDaemonSet(session, name);
    if (metadata.uid === uid && metadata.generation === generation) throw cause;
    throw new CliError(`daemonset "${name}" changed meanwhile, so nothing was undone`, { cause });
  }
}
