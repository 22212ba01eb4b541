import { loadCredentials } from '@yurt/kube';
import { buildInfo } from '@yurt/runtime';
import { loggerFor, stopOnSignals } from '@yurt/runtime/cli';
import { allFlags } from './catalogue.ts';
import type { Settings } from './command-line.ts';
import { composeManager } from './compose.ts';
import { apiFlags, loggingFlags } from './flags.ts';
import { describeSetUp } from './set-up.ts';

/** Runs the manager until a signal or a failure, and gives the exit code. */
export async function run(settings: Settings): Promise<number> {
  const { flags, controllers, webhooks, warnings } = settings;
  const log = loggerFor(flags);
  const stop = stopOnSignals(log);
  try {
    const credentials = await loadCredentials({ kubeconfig: flags.get(apiFlags.kubeconfig) });
    const enabled = {
      controllers: controllers.map(({ name }) => name),
      webhooks: webhooks.enabled.map(({ name }) => name),
    };
    log.info({ version: buildInfo.version, ...enabled }, 'starting');
    if (flags.get(loggingFlags.verbosity) >= 1) {
      log.info({ flags: Object.fromEntries(allFlags.map((flag) => [flag.name, flags.text(flag)])) }, 'flag values');
    }
    log.info(describeSetUp(controllers));
    for (const { message, fields = {} } of warnings) log.warn(fields, message);

    await composeManager(settings, credentials, log).run(stop);
    log.info('stopped');
    return 0;
  } catch (err) {
    log.fatal({ err }, 'exiting');
    return 1;
  }
}
