import { CliError } from '../errors.ts';
import {
  abridge,
  counted,
  formatMoment,
  formatTable,
  omitted,
  print,
  printable,
  printData,
  type Column,
  type OutputFormat,
} from '../output.ts';
import type { Session } from '../session.ts';
import { forecastRollout, type Forecast, type Step, type WaveForecast, type WindowForecast } from './forecast.ts';
import { requireManaged } from './mode.ts';
import { observeOnce } from './observe.ts';
import { MAX_ROWS } from './render.ts';
import { readDaemonSet } from './sources.ts';
import { EXIT_BLOCKED } from './status.ts';

const MAX_NAMES = 5;

const WAVES: readonly Column<WaveForecast>[] = [
  { title: 'WAVE', cell: ({ wave }) => wave },
  { title: 'SELECTOR', cell: ({ selector }) => selector ?? '(the rest)' },
  { title: 'NODES', cell: ({ nodes }) => nodes },
  { title: 'OFFLINE', cell: ({ offline }) => offline },
  { title: 'TO GO', cell: ({ toGo }) => toGo },
  { title: 'STATE', cell: ({ open }) => (open ? 'open' : 'shut') },
];

const WINDOWS: readonly Column<WindowForecast>[] = [
  { title: 'WINDOW', cell: ({ window }) => window },
  { title: 'SET ON', cell: ({ source }) => source },
  { title: 'NODES', cell: ({ nodes }) => nodes },
  { title: 'STATE', cell: ({ state, opensAt }) => (opensAt ? `opens ${formatMoment(opensAt)}` : state) },
];

export async function showPlan(session: Session, name: string, output: OutputFormat): Promise<void> {
  const daemonSet = await readDaemonSet(session, name);
  requireManaged(daemonSet);
  const forecast = forecastRollout(await observeOnce(session.client, daemonSet));
  if (!printData(forecast, output)) print(renderForecast(forecast, output === 'wide'));
  if (forecast.errors.length > 0) {
    throw new CliError(`a malformed annotation blocks the rollout of daemonset "${name}"`, { exitCode: EXIT_BLOCKED });
  }
}

export function renderForecast(forecast: Forecast, wide = false): string {
  const { name, mode, hypothetical, waves, windows, steps, deferred, errors, warnings, notes } = forecast;
  const [maxRows, maxNames] = wide ? [Infinity, Infinity] : [MAX_ROWS, MAX_NAMES];
  const table = <Row>(rows: readonly Row[], columns: readonly Column<Row>[]): string =>
    rows.length > 0 ? formatTable(rows.slice(0, maxRows), columns) + omitted(rows.length - maxRows) : '';
  const hasWaits = steps.some(({ notBefore }) => notBefore);
  const order: readonly Column<Step>[] = [
    { title: 'STEP', cell: ({ step }) => step },
    { title: 'WAVE', wide: waves.length === 1, cell: ({ wave }) => wave },
    { title: 'NOT BEFORE', wide: !hasWaits, cell: ({ notBefore }) => (notBefore ? formatMoment(notBefore) : '-') },
    { title: mode === 'OTA' ? 'OFFERED TO' : 'NODES', cell: ({ nodes }) => abridge(nodes, maxNames) },
  ];
  const toGo = waves.reduce((sum, wave) => sum + wave.toGo, 0);
  const subject = hypothetical
    ? `no pod is outdated; a new template would go to ${counted(toGo, 'node')} as follows`
    : `${counted(toGo, 'node')} to go`;
  const remarks = [
    ...(deferred.length > 0 ? [`Offline, to catch up on return: ${abridge(deferred, maxNames)}`] : []),
    ...notes.map((note) => `Note: ${note}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...errors.map((error) => `Malformed: ${error}`),
  ];
  return [
    `daemonset/${name}: ${mode}, ${subject}`,
    renderSettings(forecast),
    waves.length > 1 ? formatTable(waves, WAVES) : '',
    table(windows, WINDOWS),
    table(steps, order),
    remarks.map(printable).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function renderSettings({ settings }: Forecast): string {
  const { maxUnavailable, maxUnavailablePerPool, maxFailures, onFailure, progressDeadline, soak, maxPulls } = settings;
  const perPool = maxUnavailablePerPool ? `, ${maxUnavailablePerPool} in each pool` : '';
  const limit = maxFailures ? `more than ${maxFailures} fail` : 'at least 3 nodes, and half of those touched, fail';
  return [
    maxUnavailable && `Budget:     ${counted(maxUnavailable, 'node')} at a time${perPool}`,
    maxPulls && `Pre-pull:   ${counted(maxPulls, 'node')} at a time`,
    `Each node:  ${progressDeadline} to become available, then ${soak} of soak`,
    `Failures:   ${onFailure === 'halt' ? 'halt' : 'roll back'} when ${limit}`,
  ]
    .filter(Boolean)
    .join('\n');
}
