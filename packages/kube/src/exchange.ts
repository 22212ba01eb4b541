import { setImmediate } from 'node:timers/promises';
import { LineSplitter, parseJson, readBytes, readText } from './bodies.ts';
import { ApiError, type Operation } from './errors.ts';
import { jsonList, protobufList } from './list-readers.ts';
import type { Message } from './protobuf/codecs.ts';
import { decodeStatus, PROTOBUF } from './protobuf/envelope.ts';
import { sleep } from './timers.ts';
import type { TokenBucket } from './token-bucket.ts';
import type { HttpResponse, Transport } from './transport.ts';

export interface ClientOptions {
  readonly userAgent?: string;
  /** Recorded in `managedFields` for this client's writes. */
  readonly fieldManager?: string;
  /** Paces every request but watches and the later pages of a list. */
  readonly limiter?: TokenBucket;
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
  /** Called at the last moment before each write leaves, after any wait. Throw to stop the write. */
  readonly fence?: () => void;
}

export interface ApiRequest {
  readonly operation: Operation;
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly path: string;
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  /** JSON text, sent byte for byte. */
  readonly body?: string;
  readonly contentType?: string;
  readonly timeoutMs?: number;
  readonly unpaced?: boolean;
  readonly batchMs?: number;
}

const JSON_TYPE = 'application/json';
const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_BODY_BYTES = 256 * 1024 * 1024;
const MAX_ERROR_BYTES = 4 * 1024 * 1024;
const MAX_EVENT_BYTES = 16 * 1024 * 1024;
const MAX_THROTTLED_ATTEMPTS = 10;

/** One request with the API's rules of conduct: pacing, `Retry-After`, renewed credentials and typed refusals. */
export class Exchange {
  readonly #transport: Transport;
  readonly #options: ClientOptions;
  readonly #request: ApiRequest;

  constructor(transport: Transport, options: ClientOptions, request: ApiRequest) {
    this.#transport = transport;
    this.#options = options;
    this.#request = request;
  }

  async json(): Promise<unknown> {
    const { body } = await this.#succeed(false);
    try {
      return JSON.parse(await readText(body, MAX_BODY_BYTES));
    } catch (error) {
      throw this.#ifMalformed(error);
    }
  }

  /** Hands over each item of a list as it arrives, and gives the list's metadata, if it is a whole list. */
  async list(onItem: (item: unknown) => void, fields?: Message<unknown>): Promise<unknown> {
    const response = await this.#succeed(false, fields ? `${PROTOBUF}, ${JSON_TYPE}` : JSON_TYPE);
    const reader = fields && isProtobuf(response) ? protobufList(fields, MAX_EVENT_BYTES) : jsonList(MAX_EVENT_BYTES);
    let size = 0;
    try {
      for await (const chunk of response.body) {
        if ((size += chunk.length) > MAX_BODY_BYTES)
          throw new RangeError(`the body is larger than ${MAX_BODY_BYTES} bytes`);
        reader.push(chunk, onItem);
        // One turn of the event loop can otherwise deliver megabytes, while renewals and webhooks wait.
        await setImmediate();
      }
      return reader.end();
    } catch (error) {
      throw this.#ifMalformed(error);
    }
  }

  /** One value for each line of a streamed body. */
  async *jsonLines(): AsyncGenerator<unknown, void> {
    const { body } = await this.#succeed(true);
    const splitter = new LineSplitter(MAX_EVENT_BYTES);
    try {
      for await (const chunk of body) for (const line of splitter.push(chunk)) yield JSON.parse(line);
      if (splitter.isMidLine) throw new RangeError('the stream ended inside an event');
    } catch (error) {
      throw this.#ifMalformed(error);
    }
  }

  async #succeed(longLived: boolean, accept = JSON_TYPE): Promise<HttpResponse> {
    const { operation, method, path, query, body, contentType = JSON_TYPE, unpaced, batchMs } = this.#request;
    const { userAgent = 'yurt-manager', limiter, signal, fence } = this.#options;
    const timeoutMs = this.#request.timeoutMs ?? this.#options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const headers = {
      Accept: accept,
      'User-Agent': userAgent,
      ...(body && { 'Content-Type': contentType }),
    };
    let patienceMs = timeoutMs;
    let renewedCredentials = false;

    for (let attempt = 1; ; attempt++) {
      if (!unpaced) await limiter?.take(signal);
      const response = await this.#transport.send({
        operation,
        method,
        path: path + queryString(query),
        headers,
        body,
        timeoutMs,
        longLived,
        batchMs,
        signal,
        beforeSend: method === 'GET' ? undefined : fence,
      });
      if (response.status >= 200 && response.status < 300) return response;

      const refusal = new ApiError(operation, response.status, await statusOf(response));
      if (response.status === 401 && !renewedCredentials) {
        renewedCredentials = true;
        this.#transport.credentials.invalidate(response.authentication);
        continue;
      }
      // A throttled request was not carried out, so even a write is safe to repeat.
      const waitMs = response.status === 429 ? retryAfterMs(response) : Infinity;
      if (waitMs > patienceMs || attempt === MAX_THROTTLED_ATTEMPTS) throw refusal;
      patienceMs -= waitMs;
      await sleep(waitMs, signal);
    }
  }

  #ifMalformed(error: unknown): unknown {
    const { operation } = this.#request;
    // A JSON error quotes the body, which may be a Secret's.
    if (error instanceof SyntaxError) return this.#transport.failure(operation, 'the body is not JSON');
    return error instanceof RangeError ? this.#transport.failure(operation, error) : error;
  }
}

function queryString(query: ApiRequest['query'] = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === '' ? [] : [`${name}=${encodeURIComponent(value)}`],
  );
  return pairs.length > 0 ? `?${pairs.join('&')}` : '';
}

function retryAfterMs({ headers }: HttpResponse): number {
  const seconds = headers['retry-after'] ?? '';
  return /^\d+$/.test(seconds) ? Number(seconds) * 1000 : 1000;
}

// The status code already tells the outcome, so a body that fails to arrive or to parse only costs detail.
async function statusOf(response: HttpResponse): Promise<unknown> {
  try {
    const body = await readBytes(response.body, MAX_ERROR_BYTES);
    if (isProtobuf(response)) return decodeStatus(body);
    const text = body.toString();
    return parseJson(text) ?? text.slice(0, 200);
  } catch {
    return '';
  }
}

function isProtobuf({ headers }: HttpResponse): boolean {
  return headers['content-type']?.startsWith(PROTOBUF) ?? false;
}
