import type { IncomingMessage } from 'node:http';
import { badRequest } from './review.ts';
import { Refusal } from './webhook.ts';

const MIB = 1024 * 1024;
/** The API server's own limit is 3 MiB an object, and a review holds two. */
const MAX_ADMISSION_MIB = 7;
/** A conversion holds a whole list. */
export const MAX_CONVERSION_MIB = 32;
/** Over all requests that are still arriving. */
const MAX_BUFFERED_BYTES = 64 * MIB;

/** Reads JSON bodies within limits of size, time and total memory. */
export class BodyReader {
  readonly #timeoutMs: number;
  #buffered = 0;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  /** Gives a refusal as soon as one is certain, and keeps nothing of what follows. */
  async read(request: IncomingMessage, maxMib = MAX_ADMISSION_MIB): Promise<string | Refusal> {
    const tooLarge = (): Refusal => new Refusal(413, 'RequestEntityTooLarge', `the body is ${maxMib} MiB or larger`);
    if (!/^application\/json *(;|$)/i.test(request.headers['content-type'] ?? '')) {
      return badRequest('the content type is not application/json');
    }
    if (Number(request.headers['content-length']) >= maxMib * MIB) return tooLarge();

    return new Promise((resolve) => {
      const chunks: Buffer[] = [];
      let size = 0;
      const onData = (chunk: Buffer): void => {
        chunks.push(chunk);
        size += chunk.length;
        this.#buffered += chunk.length;
        if (size >= maxMib * MIB) finish(tooLarge());
        else if (this.#buffered > MAX_BUFFERED_BYTES) finish(new Refusal(429, 'TooManyRequests', 'too much at once'));
      };
      const onEnd = (): void => finish(Buffer.concat(chunks, size).toString());
      const onClose = (): void => finish(badRequest('the body is incomplete'));
      const timer = setTimeout(() => finish(new Refusal(408, 'Timeout', 'the body is too slow')), this.#timeoutMs);
      const finish = (result: string | Refusal): void => {
        clearTimeout(timer);
        request.off('data', onData).off('end', onEnd).off('close', onClose);
        this.#buffered -= size;
        resolve(result);
      };
      request.on('data', onData).on('end', onEnd).on('close', onClose);
    });
  }
}
