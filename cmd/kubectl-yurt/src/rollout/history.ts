import type { KubeObject } from '@yurt/kube';
import { CliError } from '../errors.ts';
import {
  counted,
  formatAge,
  formatTable,
  paint,
  print,
  printable,
  printData,
  remark,
  toYaml,
  type Column,
  type OutputFormat,
} from '../output.ts';
import type { Session } from '../session.ts';
import { nounOf, readTarget } from '../target.ts';
import {
  diffTemplates,
  revisionBefore,
  revisionNumbered,
  revisionRows,
  sideOf,
  templateIn,
  type Archive,
  type RevisionRow,
  type Timeline,
} from './revisions.ts';

export interface HistoryOptions {
  /** As in kubectl, 0 is the same as none. */
  readonly revision?: number;
  readonly diff?: boolean;
  readonly from?: number;
  readonly output?: OutputFormat;
}

const columnsFor = ({
  user,
  recordsCause,
}: Pick<Archive<KubeObject>, 'user' | 'recordsCause'>): Column<RevisionRow>[] => [
  { title: 'REVISION', cell: ({ revision, current }) => (current ? `${revision} (current)` : revision) },
  { title: `${user.toUpperCase()}S`, cell: ({ users }) => users },
  { title: 'AGE', cell: ({ created }) => formatAge(created, Date.now()) },
  { title: 'HASH', wide: true, cell: ({ hash }) => hash },
  { title: 'IMAGES', cell: ({ images }) => images.join(',') },
  ...(recordsCause ? [{ title: 'CHANGE-CAUSE', cell: ({ changeCause }: RevisionRow) => changeCause }] : []),
];

export async function showHistory<Owner extends KubeObject>(
  archive: Archive<Owner>,
  session: Session,
  name: string,
  options: HistoryOptions,
): Promise<void> {
  const { revision, diff, from, output } = options;
  const { resource, field, user } = archive;
  const owner = await readTarget(session, resource, name);
  const timeline = await archive.readTimeline(session.client, owner);
  if (diff || from !== undefined) return showDiff(timeline, options);

  const rows = revisionRows(timeline, await archive.readHashes(session.client, owner));
  const dataOf = ({ users, ...row }: RevisionRow): object => ({ ...row, [`${user}s`]: users });
  if (revision) {
    const chosen = revisionNumbered(timeline, revision);
    const row = rows.find((candidate) => candidate.name === chosen.metadata.name);
    const template = templateIn(timeline, chosen);
    if (printData({ ...(row && dataOf(row)), [field]: template }, output)) return;
    const cause = row?.changeCause ? `: ${printable(row.changeCause)}` : '';
    print(`# ${nounOf(resource)}/${name} revision ${revision}, ${counted(row?.users ?? 0, user)}${cause}`);
    for (const line of linesOf(toYaml(template, { sorted: true }))) print(line);
  } else if (!printData({ items: rows.map(dataOf) }, output)) {
    if (rows.length > 0) print(formatTable(rows, columnsFor(archive), output));
    else remark(`No revisions of ${nounOf(resource)} "${name}" found.`);
  }
}

function showDiff(timeline: Timeline, { revision, from, output }: HistoryOptions): void {
  const later = revision ? revisionNumbered(timeline, revision) : timeline.current;
  if (!later) throw new CliError('the present template has no revision yet; name one with --revision');
  const earlier = from ? revisionNumbered(timeline, from) : revisionBefore(timeline, later);
  const diff = diffTemplates(sideOf(timeline, earlier), sideOf(timeline, later));
  if (printData({ from: earlier.revision, to: later.revision, diff }, output)) return;
  if (diff) printDiff(diff);
  else remark(`Revisions ${earlier.revision} and ${later.revision} hold the same template.`);
}

export function printDiff(diff: string): void {
  for (const line of linesOf(diff)) {
    const colour = ({ '+': 'green', '-': 'red', '@': 'cyan' } as const)[line.charAt(0)];
    print(colour ? paint(colour, line) : line);
  }
}

// A script in a template may be indented with tabs.
function linesOf(text: string): string[] {
  const lines = text.replace(/\n$/, '').split('\n');
  return lines.map((line) => line.split('\t').map(printable).join('\t'));
}
