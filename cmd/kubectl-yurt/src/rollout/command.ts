import { parseDuration } from '@yurt/kube';
import type { Argv } from 'yargs';
import { CliError } from '../errors.ts';
import { dryRunOption, lastOf, revisionOption, textOption } from '../flags.ts';
import { outputOption } from '../output.ts';
import { withSession, type GlobalFlags, type Session } from '../session.ts';
import { daemonSetName } from '../target.ts';
import { showHistory } from './history.ts';
import { pauseRollout, resumeRollout } from './pause.ts';
import { showPlan } from './plan.ts';
import { showStatus } from './status.ts';
import { undo } from './undo.ts';

const target = { type: 'string', array: true, demandOption: true, describe: 'ds/NAME' } as const;

export function addRolloutCommand(cli: Argv<GlobalFlags>): Argv<GlobalFlags> {
  return cli.command('rollout', 'Plan, follow, pause and undo the rollout of a DaemonSet', (rollout) =>
    rollout
      .command(
        'status <target..>',
        'Show how far a rollout is, and who is behind and why',
        (status) =>
          status
            .positional('target', target)
            .options({
              watch: { type: 'boolean', alias: 'w', describe: 'Follow the rollout until it is finished' },
              timeout: {
                ...textOption('Follow for at most this long, such as 10m, and then fail. 0 means no limit'),
                coerce: parseTimeout,
              },
              'require-all': { type: 'boolean', describe: 'Wait for offline and failed nodes too' },
              'require-soak': { type: 'boolean', describe: 'Wait until the last node has soaked' },
              'allow-rollback': { type: 'boolean', describe: 'Follow an automatic rollback instead of failing' },
              output: outputOption,
            })
            .example('$0 rollout status ds/agent --timeout 10m', 'Wait for every online node'),
        (flags) => {
          const watch = flags.watch ?? flags.timeout !== undefined;
          return onTarget(flags, (session, name) =>
            showStatus(session, name, { ...flags, watch, timeoutMs: flags.timeout }),
          );
        },
      )
      .command(
        'plan <target..>',
        'Show the waves, the windows and the order of the nodes, without acting',
        (plan) => plan.positional('target', target).options({ output: outputOption }),
        (flags) => onTarget(flags, (session, name) => showPlan(session, name, flags.output)),
      )
      .command(
        'pause <target..>',
        'Start no further updates',
        (pause) => pause.positional('target', target),
        (flags) => onTarget(flags, pauseRollout),
      )
      .command(
        'resume <target..>',
        'Lift a pause, and end a halt by accepting the failures so far',
        (resume) => resume.positional('target', target),
        (flags) => onTarget(flags, resumeRollout),
      )
      .command(
        'history <target..>',
        'List the revisions, show one, or compare two',
        (history) =>
          history
            .positional('target', target)
            .options({
              revision: revisionOption('revision', "Show this revision's pod template"),
              diff: { type: 'boolean', describe: 'Show what --revision, or else the current revision, changed' },
              from: revisionOption('from', 'Compare with this revision instead of the one before. Implies --diff'),
              output: outputOption,
            })
            .example('$0 rollout history ds/agent --from 2 --revision 5', 'Compare revisions 2 and 5'),
        (flags) => onTarget(flags, (session, name) => showHistory(session, name, flags)),
      )
      .command(
        'undo <target..>',
        'Go back to an earlier revision',
        (command) =>
          command.positional('target', target).options({
            'to-revision': revisionOption('to-revision', 'The revision to go back to. By default, the previous one'),
            'dry-run': dryRunOption,
            output: outputOption,
          }),
        (flags) => onTarget(flags, (session, name) => undo(session, name, flags)),
      )
      .demandCommand(1, 'name a command; see kubectl yurt rollout --help'),
  );
}

/** Reads the name first, so that a mistake in it is reported without connecting. */
function onTarget(
  flags: GlobalFlags & { readonly target: readonly string[] },
  work: (session: Session, name: string) => Promise<void>,
): Promise<void> {
  const name = daemonSetName(flags.target);
  return withSession(flags, (session) => work(session, name));
}

function parseTimeout(value: string | string[]): number {
  const ms = parseDuration(lastOf(value));
  if (ms !== undefined && ms >= 0) return ms;
  throw new CliError(`--timeout takes a duration such as 90s or 10m, not ${JSON.stringify(lastOf(value))}`);
}
