import { counted } from '../output.ts';
import type { Row } from './render.ts';
import type { Demands, Outcome, Progress, Verdict } from './report.ts';

export function tally(rows: readonly Row[]): Outcome['counts'] {
  const count = (wanted: Progress): number => rows.filter(({ state }) => state === wanted).length;
  return {
    total: rows.length,
    updated: count('updated'),
    updating: count('updating'),
    waiting: count('waiting'),
    deferred: count('deferred'),
    failed: rows.filter(({ failed }) => failed).length,
  };
}

export function progressing(message: string): Verdict {
  return { phase: 'progressing', message };
}

/** The verdict on a set's rollout that nothing blocks, and that has at least one node or pool. */
export function concludeFrom(counts: Outcome['counts'], unit: 'node' | 'pool', { requireAll }: Demands): Verdict {
  const { updated, updating, waiting, deferred } = counts;
  const offline = counted(deferred, `offline ${unit}`);
  if (updating + waiting > 0) return progressing(`${counted(updating + waiting, unit)} to go`);
  // With nobody online, nothing shows that the release works.
  if (updated === 0) return progressing(`every ${unit} is offline`);
  if (deferred === 0) return { phase: 'finished', message: `every ${unit} is up to date` };
  if (requireAll) return progressing(`${offline} to go`);
  return { phase: 'finished', message: `every online ${unit} is up to date; ${offline} deferred` };
}
