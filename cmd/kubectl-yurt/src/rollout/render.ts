import { STANDINGS } from '@yurt/daemon-pod-updater';
import { counted, formatTable, omitted, printable, type Colour, type Column } from '../output.ts';
import type { NodeReport, Outcome, PoolReport, Progress, RolloutReport } from './report.ts';

export interface Look {
  /** Lists every node, with its pod. */
  readonly wide?: boolean;
  readonly maxRows?: number;
  readonly maxPools?: number;
  readonly paint?: (colour: Colour, text: string) => string;
}

export const MAX_ROWS = 15;
export const MAX_POOLS = 10;
const BAR_WIDTH = 20;

/** The marks differ, so that the bar reads without colour too. */
const SEGMENTS: readonly { readonly state: Progress; readonly mark: string; readonly colour: Colour }[] = [
  { state: 'updated', mark: '#', colour: 'green' },
  { state: 'updating', mark: '>', colour: 'cyan' },
  { state: 'waiting', mark: '-', colour: 'gray' },
  { state: 'deferred', mark: '.', colour: 'yellow' },
];
const BEHIND: readonly Progress[] = ['updating', 'waiting', 'deferred'];

const VERDICTS = {
  finished: 'Finished',
  progressing: 'In progress',
  blocked: 'Blocked',
  annotation: 'Blocked',
  spec: 'Blocked',
  failure: 'Failed',
  halt: 'Halted',
  rollback: 'Rolled back',
} as const;

export function renderReport(report: RolloutReport, look: Look = {}): string {
  const { name, mode, revision, maxUnavailable, blockedBy } = report;
  const facts = [
    revision !== undefined && `revision ${revision}${report.rollback ? ' (a rollback)' : ''}`,
    mode,
    maxUnavailable !== undefined && `at most ${counted(maxUnavailable, 'node')} at a time`,
  ];
  const advice = 'Release a fix, go back with "rollout undo", or go on with "rollout resume".';
  return renderPage(report, look, {
    title: `daemonset/${name}`,
    facts,
    tables: [renderPools(report, look), renderNodes(report, look)],
    advice: blockedBy === 'halt' ? advice : undefined,
  });
}

/** The parts of a report that differ between kinds. */
interface Page {
  readonly title: string;
  readonly facts: readonly (string | false | undefined)[];
  readonly tables: readonly string[];
  readonly advice?: string;
}

export function renderPage(report: Outcome, look: Look, { title, facts, tables, advice }: Page): string {
  const { phase, blockedBy, message, warning, notes = [] } = report;
  const ending = [
    ...notes.map((note) => `Note: ${note}`),
    ...(warning ? [`Warning: ${warning}`] : []),
    `${VERDICTS[blockedBy ?? phase]}: ${message}`,
    ...(advice ? [advice] : []),
  ];
  const heading = printable(`${title}: ${facts.filter(Boolean).join(', ')}`);
  return [`${heading}\n${renderProgress(report, look)}`, ...tables, ending.map(printable).join('\n')]
    .filter(Boolean)
    .join('\n\n');
}

/** One line: the bar and the counts. */
export function renderProgress(report: Outcome, { paint = (_, text) => text }: Look = {}): string {
  const { counts, standings, waves, paused } = report;
  const failed = standings?.failed ?? counts.failed;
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
  const asides = [
    waves && waves.total > 1 && counts.waiting > 0 && `wave ${waves.open} of ${waves.total}`,
    failed && paint('red', `${failed} failed`),
    paused && 'paused',
  ].filter(Boolean);
  const aside = asides.length > 0 ? ` (${asides.join(', ')})` : '';
  return `[${bar.join('')}] ${counts.updated}/${counts.total} updated${behind.join('')}${aside}`;
}

function renderPools({ pools = [], standings }: RolloutReport, { wide, maxPools = MAX_POOLS }: Look): string {
  if (!pools.some(({ pool }) => pool !== undefined)) return '';
  const columns: Column<PoolReport>[] = [
    { title: 'POOL', cell: ({ pool }) => pool },
    { title: 'NODES', cell: ({ total }) => total },
    ...STANDINGS.filter((standing) => standing === 'updated' || standings?.[standing]).map((standing) => ({
      title: standing.toUpperCase(),
      cell: (pool: PoolReport) => pool.standings[standing] || '-',
    })),
  ];
  const urgency = ({ total, standings: { failed, updating, updated } }: PoolReport): number =>
    [updated < total, updating > 0, failed > 0].lastIndexOf(true);
  const chosen = new Set(pools.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, wide ? Infinity : maxPools));
  const shown = pools.filter((pool) => chosen.has(pool));
  return formatTable(shown, columns) + omitted(pools.length - shown.length);
}

function renderNodes({ nodes }: RolloutReport, look: Look): string {
  const pooled: Column<NodeReport>[] = [{ title: 'POOL', cell: ({ pool }) => pool }];
  const columns: Column<NodeReport>[] = [
    { title: 'NODE', cell: ({ node }) => node },
    ...(nodes.some(({ pool }) => pool !== undefined) ? pooled : []),
    { title: 'STATE', cell: ({ standing, state }) => standing ?? state },
    { title: 'REVISION', cell: ({ revision }) => revision },
    { title: 'POD', wide: true, cell: ({ pod }) => pod },
    { title: 'REASON', cell: ({ reason }) => reason },
  ];
  return renderRows(nodes, columns, look);
}

/** A node or a pool. */
export type Row = Pick<NodeReport, 'state' | 'standing' | 'reason'> & { readonly failed?: boolean };

/** Those that are behind, the failed ones first. */
export function renderRows<R extends Row>(
  rows: readonly R[],
  columns: readonly Column<R>[],
  { wide, maxRows = MAX_ROWS }: Look,
): string {
  if (wide) return rows.length > 0 ? formatTable(rows, columns, 'wide') : '';
  const rank = ({ standing, failed, state }: R): number =>
    failed || standing === 'failed' ? -1 : BEHIND.indexOf(state);
  const behind = rows.filter(({ state }) => state !== 'updated').sort((a, b) => rank(a) - rank(b));
  if (behind.length === 0) return '';

  // Each reason gets its turn, so that a thousand nodes that merely wait do not hide the one that fails.
  const turns = new Map<string | undefined, number>();
  const queue = behind.map((row) => {
    // Windows give as many reasons as there are nodes.
    const kind = row.standing === 'outside-window' ? row.standing : row.reason;
    const turn = turns.get(kind) ?? 0;
    turns.set(kind, turn + 1);
    return { row, turn };
  });
  const chosen = new Set(queue.toSorted((a, b) => a.turn - b.turn).slice(0, maxRows));
  const shown = queue.filter((entry) => chosen.has(entry)).map(({ row }) => row);
  return formatTable(shown, columns) + omitted(behind.length - shown.length);
}
