import { MAX_TIMER_MS } from '@yurt/kube';
import type { FlagValues } from '../flags.ts';
import { createLogger, type Logger } from '../log.ts';
import { commonFlags } from './common-flags.ts';

export function loggerFor(flags: FlagValues): Logger {
  const format = flags.get(commonFlags.format) || (process.stderr.isTTY ? 'text' : 'json');
  return createLogger({ verbosity: flags.get(commonFlags.verbosity), format: format === 'text' ? 'text' : 'json' });
}

/** The first signal asks for a graceful stop. The second ends the process. */
export function stopOnSignals(log: Logger): AbortSignal {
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
