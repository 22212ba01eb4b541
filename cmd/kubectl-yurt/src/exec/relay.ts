import type { Readable, Writable } from 'node:stream';
import { formatDuration } from '@yurt/kube';
import type { WebSocket } from 'ws';
import { CliError } from '../errors.ts';
import { CHANNEL, exitCodeOf, frame, V5 } from './protocol.ts';

export interface RelayOptions {
  /** Absent if the command takes no input. */
  readonly stdin?: Readable;
  readonly stdout: Writable;
  readonly stderr: Writable;
  readonly warn: (message: string) => void;
  readonly pingIntervalMs?: number;
}

const PING_INTERVAL_MS = 5000;
const MAX_UNANSWERED_PINGS = 12;
const MAX_STATUS_BYTES = 64 * 1024;

/** Carries one command's streams over its socket. Each direction goes no faster than its reader. */
export class Relay {
  readonly #socket: WebSocket;
  readonly #options: RelayOptions;
  readonly #fullOutputs = new Set<Writable>();
  #status = Buffer.alloc(0);
  #unansweredPings = 0;
  #hadMessage = false;
  #problem?: string;

  constructor(socket: WebSocket, options: RelayOptions) {
    this.#socket = socket;
    this.#options = options;
  }

  /** Gives the command's exit code, once all its output has been passed on. */
  async run(): Promise<number> {
    const socket = this.#socket;
    const { stdin, pingIntervalMs = PING_INTERVAL_MS } = this.#options;
    const closed = new Promise<string>((resolve) => socket.once('close', (_, reason) => resolve(String(reason))));
    socket.on('message', (message: Buffer) => this.#receive(message));
    socket.on('pong', () => (this.#unansweredPings = 0));
    socket.on('error', (error) => (this.#problem ??= error.message));
    stdin?.on('data', (chunk: Buffer) => this.#sendInput(stdin, chunk));
    stdin?.once('end', () => this.#endInput());
    // Closing the remote input instead would pass off a part of it as the whole.
    stdin?.on('error', (error) => this.#abandon(`could not read the input: ${error.message}`));
    const timer = setInterval(() => this.#checkLink(pingIntervalMs), pingIntervalMs);
    socket.resume();

    const reason = await closed;
    clearInterval(timer);
    // An input that stays open must not keep the process alive.
    stdin?.pause();
    const code = exitCodeOf(this.#status.toString());
    if (code !== undefined) return code;
    const why = this.#problem ?? reason;
    throw new CliError(
      `the connection was lost before the command ended${why && ` (${why})`}; it may still be running`,
    );
  }

  resize(columns: number, rows: number): void {
    this.#socket.send(frame(CHANNEL.resize, Buffer.from(JSON.stringify({ Width: columns, Height: rows }))));
  }

  #receive(message: Buffer): void {
    this.#unansweredPings = 0;
    this.#hadMessage = true;
    const [channel] = message;
    const payload = message.subarray(1);
    if (channel === CHANNEL.stdout) this.#write(this.#options.stdout, payload);
    else if (channel === CHANNEL.stderr) this.#write(this.#options.stderr, payload);
    else if (channel === CHANNEL.status) {
      if (this.#status.length + payload.length > MAX_STATUS_BYTES) this.#abandon('the status is too large');
      else this.#status = Buffer.concat([this.#status, payload]);
    }
  }

  #write(output: Writable, payload: Buffer): void {
    if (output.write(payload) || this.#fullOutputs.has(output)) return;
    this.#fullOutputs.add(output);
    this.#socket.pause();
    output.once('drain', () => {
      this.#fullOutputs.delete(output);
      if (this.#fullOutputs.size === 0) this.#socket.resume();
    });
  }

  #sendInput(stdin: Readable, chunk: Buffer): void {
    stdin.pause();
    if (this.#status.length > 0) return;
    this.#socket.send(frame(CHANNEL.stdin, chunk), (error) => {
      if (!error && this.#socket.readyState === this.#socket.OPEN) stdin.resume();
    });
  }

  #endInput(): void {
    if (this.#socket.protocol === V5) this.#socket.send(frame(CHANNEL.close, Uint8Array.of(CHANNEL.stdin)));
    // Version 4 can close only the whole socket, which would lose the rest of the output and the exit code.
    else this.#options.warn('this server cannot pass on the end of input; a command that waits for it will not end');
  }

  #checkLink(intervalMs: number): void {
    const socket = this.#socket;
    const wasQuiet = !this.#hadMessage && !socket.isPaused;
    this.#hadMessage = socket.isPaused;
    // The command is over, but the server has not hung up.
    if (this.#status.length > 0 && wasQuiet) return socket.terminate();
    // A ping would wait behind input that the command has not read yet. TCP watches the link meanwhile.
    if (socket.bufferedAmount > 0) return;
    if (this.#unansweredPings >= MAX_UNANSWERED_PINGS) {
      return this.#abandon(`no answer for ${formatDuration(MAX_UNANSWERED_PINGS * intervalMs)}`);
    }
    // While we do not read, we cannot hear the answers.
    this.#unansweredPings = socket.isPaused ? 0 : this.#unansweredPings + 1;
    socket.ping();
  }

  #abandon(problem: string): void {
    this.#problem ??= problem;
    this.#socket.terminate();
  }
}
