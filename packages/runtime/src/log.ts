import { messageOf } from '@yurt/kube';
import { destination as fileDestination, pino, type DestinationStream, type Logger } from 'pino';

export type { Logger };

export interface LoggerOptions {
  /** klog's `--v`: 0 to 3 is info, 4 and 5 debug, and more is trace. */
  readonly verbosity?: number;
  readonly format?: 'json' | 'text';
  /** Standard error if absent. */
  readonly destination?: DestinationStream;
}

export function createLogger({ verbosity = 0, format = 'json', destination }: LoggerOptions = {}): Logger {
  // Synchronous, so that the reason for an exit is never left in a buffer.
  const output = destination ?? fileDestination({ fd: 2, sync: true });
  return pino(
    {
      level: verbosity >= 6 ? 'trace' : verbosity >= 4 ? 'debug' : 'info',
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError },
    },
    format === 'text' ? { write: (line) => output.write(toText(line)) } : output,
  );
}

/** A mistake in our code, as opposed to trouble in the world. Go would call it a panic. */
export function isBug(error: unknown): error is Error {
  return [TypeError, ReferenceError, RangeError, SyntaxError].some((kind) => error instanceof kind);
}

// Only words: an error's fields can hold a request, and so a credential. A stack helps only with a bug.
function describeError(error: unknown): string {
  const bug = [error, error instanceof Error && error.cause].find(isBug);
  if (!bug?.stack) return messageOf(error);
  return bug === error ? bug.stack : `${messageOf(error)}: ${bug.stack}`;
}

function toText(line: string): string {
  const { time, level, msg, ...fields } = JSON.parse(line) as { time: string; level: string; msg?: string };
  const pairs = Object.entries(fields).map(([name, value]) => {
    const isWord = typeof value === 'string' && /^[\w./:@-]+$/.test(value);
    return ` ${name}=${isWord ? value : JSON.stringify(value)}`;
  });
  return `${time} ${level.toUpperCase().padEnd(5)} ${msg ?? ''}${pairs.join('')}\n`;
}
