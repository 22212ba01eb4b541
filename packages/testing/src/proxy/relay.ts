import type { IncomingMessage, ServerResponse } from 'node:http';
import { onAbort } from '@yurt/kube';
import { errorEvent, type ActiveRule } from './rules.ts';

interface Piece {
  readonly arrivedAt: number;
  readonly content: Buffer | 'end' | 'reset';
}

const MAX_QUEUED_BYTES = 32 * 1024 * 1024;
const NEWLINE = 0x0a;

/** Carries one response body to the client, as late and as finely cut as its rules say. */
export class Relay {
  readonly #from: IncomingMessage;
  readonly #to: ServerResponse;
  readonly #rules = new Set<ActiveRule>();
  #queue: Piece[] = [];
  #queuedBytes = 0;
  #timer?: NodeJS.Timeout;
  #isFailed = false;

  /** With `inLines`, only whole lines are passed on, so that an event can be put between any two. */
  constructor(from: IncomingMessage, to: ServerResponse, inLines: boolean) {
    this.#from = from;
    this.#to = to;
    let partial: Buffer = Buffer.alloc(0);
    from.on('data', (chunk: Buffer) => {
      const bytes = partial.length > 0 ? Buffer.concat([partial, chunk]) : chunk;
      const cut = inLines ? bytes.lastIndexOf(NEWLINE) + 1 : bytes.length;
      partial = bytes.subarray(cut);
      this.#add(bytes.subarray(0, cut));
    });
    from.once('close', () => {
      this.#add(partial);
      this.#add(from.complete ? 'end' : 'reset');
    });
    to.on('drain', () => this.#flush());
    to.once('close', () => clearTimeout(this.#timer));
  }

  obey(rule: ActiveRule): void {
    this.#rules.add(rule);
    const forget = onAbort(rule.released, () => {
      this.#rules.delete(rule);
      this.#flush();
    });
    this.#to.once('close', forget);
  }

  /** Ends a watch with an ERROR event. Events that were held back are lost. */
  fail(status: number): void {
    if (this.#isFailed || this.#to.writableEnded) return;
    this.#isFailed = true;
    this.#queue = [];
    this.#to.end(errorEvent(status));
    this.#from.destroy();
  }

  #add(content: Piece['content']): void {
    if (this.#isFailed) return;
    this.#queue.push({ arrivedAt: performance.now(), content });
    if (typeof content !== 'string') this.#queuedBytes += content.length;
    this.#flush();
  }

  #flush(): void {
    clearTimeout(this.#timer);
    const faults = [...this.#rules].map((rule) => rule.fault);
    const lagMs = Math.max(0, ...faults.map((fault) => (fault.kind === 'lag' ? fault.ms : 0)));
    const size = Math.min(...faults.map((fault) => (fault.kind === 'split' ? fault.bytes : Infinity)));

    for (let next = this.#queue[0]; next && !this.#to.destroyed && !this.#to.writableNeedDrain; next = this.#queue[0]) {
      const waitMs = next.arrivedAt + lagMs - performance.now();
      if (waitMs > 0) {
        if (waitMs < Infinity) this.#timer = setTimeout(() => this.#flush(), waitMs);
        break;
      }
      this.#queue.shift();
      this.#send(next.content, size);
    }
    if (this.#queuedBytes > MAX_QUEUED_BYTES) this.#from.pause();
    else this.#from.resume();
  }

  #send(content: Piece['content'], size: number): void {
    if (content === 'end') this.#to.end();
    else if (content === 'reset') this.#to.destroy();
    else {
      this.#queuedBytes -= content.length;
      // Each write is an HTTP chunk of its own, which the client's parser hands over by itself.
      for (let start = 0; start < content.length; start += size) this.#to.write(content.subarray(start, start + size));
    }
  }
}
