import { formatDuration, MAX_TIMER_MS, type KubeObject, type Resource } from '@yurt/kube';
import { CliError } from '../errors.ts';
import type { OutputFormat } from '../output.ts';
import type { Session } from '../session.ts';
import { nounOf, readTarget } from '../target.ts';
import { displayFor } from './display.ts';
import type { Observer } from './follow.ts';
import type { Look } from './render.ts';
import type { Demands, Outcome } from './report.ts';

export interface StatusOptions extends Demands {
  readonly watch: boolean;
  /** None if 0 or absent. */
  readonly timeoutMs?: number;
  readonly output?: OutputFormat;
}

/** What `rollout status` needs to know of a kind. */
export interface Tracker<Owner extends KubeObject, Seen, Report extends Outcome> extends Observer<Owner, Seen> {
  readonly resource: Resource<Owner>;
  report(seen: Seen, demands: Demands): Report;
  readonly render: (report: Report, look: Look) => string;
}

/** Lets a pipeline tell a rollout that needs a person from one that needs more time. */
export const EXIT_BLOCKED = 2;
const EXIT_ROLLED_BACK = 3;

const FATES = {
  annotation: 'is blocked',
  spec: 'is blocked',
  halt: 'is halted',
  failure: 'has failed',
  rollback: 'was rolled back',
} as const;

export async function showStatus<Owner extends KubeObject, Seen, Report extends Outcome>(
  tracker: Tracker<Owner, Seen, Report>,
  session: Session,
  name: string,
  options: StatusOptions,
): Promise<void> {
  const { watch, timeoutMs = 0, output } = options;
  const signal =
    timeoutMs > 0 ? AbortSignal.timeout(Math.ceil(Math.min(timeoutMs, MAX_TIMER_MS))) : new AbortController().signal;
  const client = session.client.with({ signal });
  const display = displayFor(output, tracker.render);
  let report: Report | undefined;
  let trouble: string | undefined;

  try {
    const owner = await readTarget({ ...session, client }, tracker.resource, name);
    if (watch) {
      for await (const frame of tracker.follow(client, owner, signal)) {
        report = tracker.report(frame.seen, options);
        trouble = frame.trouble;
        if (!trouble && report.phase !== 'progressing') break;
        display.update(report, trouble);
      }
    } else {
      report = tracker.report(await tracker.once(client, owner), options);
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
  const exitCode = blockedBy === 'rollback' ? EXIT_ROLLED_BACK : EXIT_BLOCKED;
  throw new CliError(`the rollout of ${nounOf(tracker.resource)} "${name}" ${FATES[blockedBy]}`, { exitCode });
}
