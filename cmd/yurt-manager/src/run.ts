import { loadCredentials, MAX_TIMER_MS } from '@yurt/kube';
import { buildInfo, createLogger, type FlagValues, type Logger } from '@yurt/runtime';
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

function loggerFor(flags: FlagValues): Logger {
  const format = flags.get(loggingFlags.format) || (process.stderr.isTTY ? 'text' : 'json');
  return createLogger({ verbosity: flags.get(loggingFlags.verbosity), format: format === 'text' ? 'text' : 'json' });
}

/** The first signal asks for a graceful stop. The second ends the process. */
function stopOnSignals(log: Logger): AbortSignal {
  const stop = new AbortController();
  const onSignal = (signal: NodeJS.Signals): void => {
    if (stop.signal.aborted) {
      log.fatal({ signal }, 'exiting on a second signal');
      process.exit(1);
    }
    log.info({ signal }, 'asked to stop; a second signal exits at once');
    stop.abort();
  };
  process.on('SIGTERM', onSignal).on('SIGINT', onSignal);
  // Waiting for a signal does not keep Node running, and with no controller, server or lock nothing else would.
  setInterval(() => undefined, MAX_TIMER_MS);
  return stop.signal;
}
