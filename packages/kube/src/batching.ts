import type { IncomingMessage } from 'node:http';

/** The part of a socket's native handle that turns reading on and off. `reading` is what the stream itself wants. */
interface ReadSwitch {
  readonly reading?: boolean;
  readStart?(): void;
  readStop?(): void;
}

const DRAIN_MS = 2;
/** A look that finds more than this may have left some behind. */
const BACKLOG_BYTES = 16 * 1024;

/**
 * Lets a busy stream collect in the kernel, and reads it once in each period. Waking the process costs more than a
 * small event does. `socket.pause()` would not help, since a paused socket goes on reading into its own buffer; so
 * this uses the native handle, and changes nothing where that is not to be had.
 */
export function readInBatches(incoming: IncomingMessage, periodMs: number): void {
  const { socket } = incoming;
  const handle = (): ReadSwitch | undefined => (socket as { _handle?: ReadSwitch | null })._handle ?? undefined;
  let bytesSeen = socket.bytesRead;

  const resume = (): void => {
    if (handle()?.reading) handle()?.readStart?.();
  };
  const drain = (): void => {
    resume();
    timer = setTimeout(rest, DRAIN_MS);
  };
  const rest = (): void => {
    // Once the response is whole, the socket may go to another request.
    if (incoming.complete) return;
    const hasBacklog = socket.bytesRead - bytesSeen > BACKLOG_BYTES;
    bytesSeen = socket.bytesRead;
    if (hasBacklog) return drain();
    handle()?.readStop?.();
    timer = setTimeout(drain, periodMs);
  };

  let timer = setTimeout(rest, DRAIN_MS);
  incoming.once('close', () => {
    clearTimeout(timer);
    resume();
  });
}
