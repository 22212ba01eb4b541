import { formatDuration, MAX_TIMER_MS } from '@yurt/kube';
import { CliError } from '../errors.ts';
import type { OutputFormat } from '../output.ts';
import type { Session } from '../session.ts';
import { displayFor } from './display.ts';
import { observe, observeOnce } from './observe.ts';
import { reportRollout, type Demands, type RolloutReport } from './report.ts';
import { readDaemonSet } from './sources.ts';

export interface StatusOptions extends Demands {
  readonly watch: boolean;
  /** None if 0 or absent. */
  readonly timeoutMs?: number;
  readonly output?: OutputFormat;
}

/** Lets a pipeline tell a rollout that needs a person from one that needs more time. */
export const EXIT_BLOCKED = 2;
const EXIT_ROLLED_BACK = 3;

export async function showStatus(session: Session, name: string, options: StatusOptions): Promise<void> {
  const { watch, timeoutMs = 0, output } = options;
  const signal =
    timeoutMs > 0 ? AbortSignal.timeout(Math.ceil(Math.min(timeoutMs, MAX_TIMER_MS))) : new AbortController().signal;
  const client = session.client.with({ signal });
  const display = displayFor(output);
  let report: RolloutReport | undefined;
  let trouble: string | undefined;

  try {
    const daemonSet = await readDaemonSet({ ...session, client }, name);
    if (watch) {
      for await (const observation of observe(client, daemonSet, signal)) {
        report = reportRollout(observation.fleet, options);
        trouble = observation.trouble;
        if (!trouble && report.phase !== 'progressing') break;
        display.update(report, trouble);
      }
    } else {
      report = reportRollout(await observeOnce(client, daemonSet), options);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }

  if (report && !trouble) display.close(report);
  if (!report || trouble || (watch && report.phase === 'progressing')) {
    const cause = trouble ?? report?.message ?? 'the API server has not answered';
    throw new CliError(`timed out after ${formatDuration(timeoutMs)}: ${cause}`);
  }
  const { blockedBy } = report;
  if (!blockedBy) return;
  const fate = { annotation: 'is blocked', halt: 'is halted', rollback: 'was rolled back' }[blockedBy];
  const exitCode = blockedBy === 'rollback' ? EXIT_ROLLED_BACK : EXIT_BLOCKED;
  throw new CliError(`the rollout of daemonset "${name}" ${fate}`, { exitCode });
}
