import { parseDuration } from '@yurt/kube';
import type { Argv } from 'yargs';
import { appSetArchive } from '../app-set/history.ts';
import { appSetTracker } from '../app-set/status.ts';
import { CliError } from '../errors.ts';
import { dryRunOption, lastOf, revisionOption, textOption } from '../flags.ts';
import { outputOption } from '../output.ts';
import { withSession, type GlobalFlags, type Session } from '../session.ts';
import { staticSetTracker } from '../static-set/status.ts';
import { parseTarget, targetArgument, type Command, type Target } from '../target.ts';
import { daemonSetArchive, daemonSetTracker } from './daemon-sets.ts';
import { showHistory } from './history.ts';
import { pauseRollout, resumeRollout } from './pause.ts';
import { showPlan } from './plan.ts';
import { showStatus } from './status.ts';
import { undo } from './undo.ts';

export function addRolloutCommand(cli: Argv<GlobalFlags>): Argv<GlobalFlags> {
  return cli.command('rollout', 'Plan, follow, pause and undo rollouts', (rollout) =>
    rollout
      .command(
        'status <target..>',
        'Show how far a rollout is, and who is behind and why',
        (status) =>
          status
            .positional('target', targetArgument('rollout status'))
            .options({
              watch: { type: 'boolean', alias: 'w', describe: 'Follow the rollout until it is finished' },
              timeout: {
                ...textOption('Follow for at most this long, such as 10m, and then fail. 0 means no limit'),
                coerce: parseTimeout,
              },
              'require-all': { type: 'boolean', describe: 'Wait for offline and failed nodes, or offline pools, too' },
              'require-soak': { type: 'boolean', describe: 'Wait until the last node has soaked' },
              'allow-rollback': { type: 'boolean', describe: 'Follow an automatic rollback instead of failing' },
              output: outputOption,
            })
            .example('$0 rollout status ds/agent --timeout 10m', 'Wait for every online node'),
        (flags) => {
          const options = { ...flags, watch: flags.watch ?? flags.timeout !== undefined, timeoutMs: flags.timeout };
          const { kind, name } = parseTarget('rollout status', flags.target);
          if (kind !== 'ds' && (flags.requireSoak || flags.allowRollback)) {
            throw new CliError('--require-soak and --allow-rollback apply only to a DaemonSet');
          }
          return withSession(flags, (session) => {
            if (kind === 'yas') return showStatus(appSetTracker, session, name, options);
            if (kind === 'yss') return showStatus(staticSetTracker, session, name, options);
            return showStatus(daemonSetTracker, session, name, options);
          });
        },
      )
      .command(
        'plan <target..>',
        'Show the waves, the windows and the order of the nodes, without acting',
        (plan) => plan.positional('target', targetArgument('rollout plan')).options({ output: outputOption }),
        (flags) => onTarget('rollout plan', flags, (session, name) => showPlan(session, name, flags.output)),
      )
      .command(
        'pause <target..>',
        'Start no further updates',
        (pause) => pause.positional('target', targetArgument('rollout pause')),
        (flags) => onTarget('rollout pause', flags, pauseRollout),
      )
      .command(
        'resume <target..>',
        'Lift a pause, and end a halt by accepting the failures so far',
        (resume) => resume.positional('target', targetArgument('rollout resume')),
        (flags) => onTarget('rollout resume', flags, resumeRollout),
      )
      .command(
        'history <target..>',
        'List the revisions, show one, or compare two',
        (history) =>
          history
            .positional('target', targetArgument('rollout history'))
            .options({
              revision: revisionOption('revision', "Show this revision's template"),
              diff: { type: 'boolean', describe: 'Show what --revision, or else the current revision, changed' },
              from: revisionOption('from', 'Compare with this revision instead of the one before. Implies --diff'),
              output: outputOption,
            })
            .example('$0 rollout history ds/agent --from 2 --revision 5', 'Compare revisions 2 and 5'),
        (flags) =>
          onTarget('rollout history', flags, (session, name, kind) =>
            kind === 'yas'
              ? showHistory(appSetArchive, session, name, flags)
              : showHistory(daemonSetArchive, session, name, flags),
          ),
      )
      .command(
        'undo <target..>',
        'Go back to an earlier revision',
        (command) =>
          command.positional('target', targetArgument('rollout undo')).options({
            'to-revision': revisionOption('to-revision', 'The revision to go back to. By default, the previous one'),
            'dry-run': dryRunOption,
            output: outputOption,
          }),
        (flags) =>
          onTarget('rollout undo', flags, (session, name, kind) =>
            kind === 'yas' ? undo(appSetArchive, session, name, flags) : undo(daemonSetArchive, session, name, flags),
          ),
      )
      .demandCommand(1, 'name a command; see kubectl yurt rollout --help'),
  );
}

/** Reads the name first, so that a mistake in it is reported without connecting. */
function onTarget<C extends Command>(
  command: C,
  flags: GlobalFlags & { readonly target: readonly string[] },
  work: (session: Session, name: string, kind: Target<C>['kind']) => Promise<void>,
): Promise<void> {
  const { kind, name } = parseTarget(command, flags.target);
  return withSession(flags, (session) => work(session, name, kind));
}

function parseTimeout(value: string | string[]): number {
  const ms = parseDuration(lastOf(value));
  if (ms !== undefined && ms >= 0) return ms;
  throw new CliError(`--timeout takes a duration such as 90s or 10m, not ${JSON.stringify(lastOf(value))}`);
}
