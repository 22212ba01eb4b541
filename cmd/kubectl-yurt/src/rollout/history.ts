import type { History } from '@yurt/revisions';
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
import {
  diffTemplates,
  podTemplateOf,
  revisionBefore,
  revisionNumbered,
  revisionRows,
  sideOf,
  type RevisionRow,
} from './revisions.ts';
import { readDaemonSet, readHistory, readPods } from './sources.ts';

export interface HistoryOptions {
  /** As in kubectl, 0 is the same as none. */
  readonly revision?: number;
  readonly diff?: boolean;
  readonly from?: number;
  readonly output?: OutputFormat;
}

const COLUMNS: readonly Column<RevisionRow>[] = [
  { title: 'REVISION', cell: ({ revision, current }) => (current ? `${revision} (current)` : revision) },
  { title: 'PODS', cell: ({ pods }) => pods },
  { title: 'AGE', cell: ({ created }) => formatAge(created, Date.now()) },
  { title: 'HASH', wide: true, cell: ({ hash }) => hash },
  { title: 'IMAGES', cell: ({ images }) => images.join(',') },
  { title: 'CHANGE-CAUSE', cell: ({ changeCause }) => changeCause },
];

export async function showHistory(session: Session, name: string, options: HistoryOptions): Promise<void> {
  const { revision, diff, from, output } = options;
  const daemonSet = await readDaemonSet(session, name);
  const history = await readHistory(session.client, daemonSet);
  if (diff || from !== undefined) return showDiff(history, options);

  const rows = revisionRows(history, await readPods(session.client, daemonSet));
  if (revision) {
    const chosen = revisionNumbered(history, revision);
    const row = rows.find((candidate) => candidate.name === chosen.metadata.name);
    const template = podTemplateOf(chosen);
    if (printData({ ...row, template }, output)) return;
    const cause = row?.changeCause ? `: ${printable(row.changeCause)}` : '';
    print(`# daemonset/${name} revision ${revision}, ${counted(row?.pods ?? 0, 'pod')}${cause}`);
    for (const line of linesOf(toYaml(template, { sorted: true }))) print(line);
  } else if (!printData({ items: rows }, output)) {
    if (rows.length > 0) print(formatTable(rows, COLUMNS, output));
    else remark(`No revisions of daemonset "${name}" found.`);
  }
}

function showDiff(history: History, { revision, from, output }: HistoryOptions): void {
  const later = revision ? revisionNumbered(history, revision) : history.current;
  if (!later) throw new CliError('the present template has no revision yet; name one with --revision');
  const earlier = from ? revisionNumbered(history, from) : revisionBefore(history, later);
  const diff = diffTemplates(sideOf(earlier), sideOf(later));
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
