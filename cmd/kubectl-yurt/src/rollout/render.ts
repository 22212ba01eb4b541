import { counted, formatTable, printable, type Colour, type Column } from '../output.ts';
import type { NodeReport, Progress, RolloutReport } from './report.ts';

export interface Look {
  /** Lists every node, with its pod. */
  readonly wide?: boolean;
  readonly maxRows?: number;
  readonly paint?: (colour: Colour, text: string) => string;
}

export const MAX_ROWS = 15;
const BAR_WIDTH = 20;

/** The marks differ, so that the bar reads without colour too. */
const SEGMENTS: readonly { readonly state: Progress; readonly mark: string; readonly colour: Colour }[] = [
  { state: 'updated', mark: '#', colour: 'green' },
  { state: 'updating', mark: '>', colour: 'cyan' },
  { state: 'waiting', mark: '-', colour: 'gray' },
  { state: 'deferred', mark: '.', colour: 'yellow' },
];
const BEHIND: readonly Progress[] = ['updating', 'waiting', 'deferred'];

const COLUMNS: readonly Column<NodeReport>[] = [
  { title: 'NODE', cell: ({ node }) => node },
  { title: 'STATE', cell: ({ state }) => state },
  { title: 'REVISION', cell: ({ revision }) => revision },
  { title: 'POD', wide: true, cell: ({ pod }) => pod },
  { title: 'REASON', cell: ({ reason }) => reason },
];

export function renderReport(report: RolloutReport, look: Look = {}): string {
  const { name, mode, revision, maxUnavailable, phase, message, warning } = report;
  const facts = [
    revision !== undefined && `revision ${revision}`,
    mode,
    maxUnavailable !== undefined && `at most ${counted(maxUnavailable, 'node')} at a time`,
  ];
  const verdict = { finished: 'Finished', progressing: 'In progress', blocked: 'Blocked' }[phase];
  return [
    `daemonset/${name}: ${facts.filter(Boolean).join(', ')}\n${renderProgress(report, look)}`,
    renderNodes(report.nodes, look),
    `${warning ? `Warning: ${printable(warning)}\n` : ''}${verdict}: ${printable(message)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** One line: the bar and the counts. */
export function renderProgress({ counts }: RolloutReport, { paint = (_, text) => text }: Look = {}): string {
  // A single node in a large fleet still gets a cell, so a full bar means that all are done.
  const widths = SEGMENTS.map(
    ({ state }) => counts[state] && Math.max(1, Math.round((counts[state] / counts.total) * BAR_WIDTH)),
  );
  const widest = widths.indexOf(Math.max(...widths));
  const excess = widths.reduce((sum, width) => sum + width) - BAR_WIDTH;
  const bar = SEGMENTS.map(({ mark, colour }, index) =>
    paint(colour, mark.repeat((widths[index] ?? 0) - (index === widest ? excess : 0))),
  );
  const behind = BEHIND.filter((state) => counts[state] > 0).map((state) => `, ${counts[state]} ${state}`);
  return `[${bar.join('')}] ${counts.updated}/${counts.total} updated${behind.join('')}`;
}

function renderNodes(nodes: readonly NodeReport[], { wide, maxRows = MAX_ROWS }: Look): string {
  if (wide) return nodes.length > 0 ? formatTable(nodes, COLUMNS, 'wide') : '';
  const behind = BEHIND.flatMap((state) => nodes.filter((node) => node.state === state));
  if (behind.length === 0) return '';

  // Each reason gets its turn, so that a thousand nodes that merely wait do not hide the one that fails.
  const turns = new Map<string | undefined, number>();
  const queue = behind.map((node) => {
    const turn = turns.get(node.reason) ?? 0;
    turns.set(node.reason, turn + 1);
    return { node, turn };
  });
  const chosen = new Set(queue.toSorted((a, b) => a.turn - b.turn).slice(0, maxRows));
  const shown = queue.filter((entry) => chosen.has(entry)).map(({ node }) => node);
  const hidden = behind.length - shown.length;
  return formatTable(shown, COLUMNS) + (hidden > 0 ? `\n... and ${hidden} more; -o wide lists all` : '');
}
