import { createLogUpdate } from 'log-update';
import { paint, print, printable, printData, remark, type OutputFormat } from '../output.ts';
import { MAX_POOLS, MAX_ROWS, renderProgress, type Look } from './render.ts';
import type { Outcome } from './report.ts';

/** Where the reports of a rollout go. */
export interface Display<Report> {
  /** `trouble` says why the report may be out of date. */
  update(report: Report, trouble?: string): void;
  /** The last report, which stays. */
  close(report: Report): void;
}

type Render<Report> = (report: Report, look: Look) => string;

/** The lines of a report besides its nodes and pools, and some room for those that wrap. */
const FRAME_ROWS = 15;

export function displayFor<Report extends Outcome>(format: OutputFormat, render: Render<Report>): Display<Report> {
  if (format === 'json' || format === 'yaml') return dataDisplay(format);
  const wide = format === 'wide';
  return process.stdout.isTTY && process.env.TERM !== 'dumb' ? liveDisplay(render, wide) : lineDisplay(render, wide);
}

function liveDisplay<Report extends Outcome>(render: Render<Report>, wide: boolean): Display<Report> {
  const draw = createLogUpdate(process.stdout, { showCursor: true });
  return {
    update(report, trouble) {
      // What has scrolled off the screen cannot be redrawn, so the wide table waits for the end.
      const room = (process.stdout.rows || 24) - FRAME_ROWS;
      const maxPools = Math.max(
        1,
        Math.min(MAX_POOLS, (report.standings && report.pools?.length) ?? 0, Math.floor(room / 3)),
      );
      const maxRows = Math.max(1, Math.min(wide ? Infinity : MAX_ROWS, room - maxPools));
      draw(
        render(report, { maxRows, maxPools, paint }) +
          (trouble ? `\n${paint('red', `${printable(trouble)}; retrying`)}` : ''),
      );
    },
    close(report) {
      draw.clear();
      print(render(report, { wide, paint }));
    },
  };
}

function lineDisplay<Report extends Outcome>(render: Render<Report>, wide: boolean): Display<Report> {
  const warn = onChange(warnOf);
  const progress = onChange(print);
  const note = onChange(remark);
  return {
    update(report, trouble = '') {
      warn(trouble);
      note((report.notes ?? []).map((text) => `note: ${text}`).join('\n'));
      progress(renderProgress(report));
    },
    close: (report) => print(render(report, { wide })),
  };
}

/** One document for each change, as `kubectl get --watch` prints them. */
function dataDisplay<Report>(format: 'json' | 'yaml'): Display<Report> {
  const warn = onChange(warnOf);
  let last: string | undefined;
  const update = (report: Report, trouble = ''): void => {
    warn(trouble);
    const text = JSON.stringify(report);
    if (text === last) return;
    if (last !== undefined && format === 'yaml') print('---');
    last = text;
    printData(report, format);
  };
  return { update, close: update };
}

function warnOf(trouble: string): void {
  remark(trouble ? `warning: ${printable(trouble)}; retrying` : 'in touch with the API server again');
}

function onChange(act: (text: string) => void): (text: string) => void {
  let last = '';
  return (text) => {
    if (text !== last) act(text);
    last = text;
  };
}
