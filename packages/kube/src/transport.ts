import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { urlToHttpOptions } from 'node:url';
import { readInBatches } from './batching.ts';
import type { Authentication, Credentials } from './credentials.ts';
import { formatDuration } from './duration.ts';
import { TransportError, type Operation } from './errors.ts';
import { MAX_TIMER_MS, onAbort, unlessAborted } from './timers.ts';

export interface RequestRecord {
  readonly operation: Operation;
  readonly method: string;
  /** With the port. */
  readonly host: string;
  /** Undefined when no response came. */
  readonly status?: number;
}

export interface TransportOptions {
  /** Told of every request that was sent. */
  readonly observe?: (request: RequestRecord) => void;
}

export interface HttpRequest {
  readonly operation: Operation;
  readonly method: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string;
  /** Limits the whole exchange, body included. */
  readonly timeoutMs: number;
  /** A watch holds its socket for long, so it never takes one that short requests wait for. */
  readonly longLived?: boolean;
  /** Read the body only this often. */
  readonly batchMs?: number;
  readonly signal?: AbortSignal;
  /** Runs when the connection is ready, in the same step as the first byte leaves. Throw to send nothing. */
  readonly beforeSend?: () => void;
}

export interface HttpResponse {
  readonly status: number;
  readonly headers: IncomingMessage['headers'];
  /** Read it to the end, or stop iterating, to free the socket. */
  readonly body: AsyncIterable<Buffer>;
  /** What the request was sent with. */
  readonly authentication: Authentication;
}

interface Supervision {
  readonly cancelled: AbortSignal;
  readonly cancel: (reason: unknown) => void;
  readonly release: () => void;
}

const MAX_SOCKETS = 32;
/** Below the idle limit of common load balancers, which drop a connection without a word. */
const IDLE_SOCKET_MS = 30_000;

/** Keep-alive connections to one API server. Each instance has sockets of its own. */
export class Transport {
  readonly credentials: Credentials;
  readonly #observe?: TransportOptions['observe'];
  readonly #protocol: typeof http | typeof https;
  readonly #host: string;
  readonly #inFlight = new Set<(problem: string) => void>();
  #pools?: { readonly tls: Authentication['tls']; readonly short: http.Agent; readonly long: http.Agent };

  constructor(credentials: Credentials, { observe }: TransportOptions = {}) {
    const { protocol, hostname, port } = credentials.server;
    this.credentials = credentials;
    this.#observe = observe;
    this.#protocol = protocol === 'http:' ? http : https;
    this.#host = `${hostname}:${port || (protocol === 'http:' ? 80 : 443)}`;
  }

  /** Fails, as does the body, with the signal's reason, what `beforeSend` threw, or a `TransportError`. */
  async send(request: HttpRequest): Promise<HttpResponse> {
    request.signal?.throwIfAborted();
    const supervision = this.#supervise(request);
    try {
      const authentication = await unlessAborted(this.credentials.current(), supervision.cancelled);
      return await this.#transmit(request, authentication, supervision);
    } catch (error) {
      supervision.release();
      throw error;
    }
  }

  failure(operation: Operation, cause: unknown): TransportError {
    return new TransportError(operation, this.credentials.server.origin, cause);
  }

  /** Fails the requests in flight and closes all connections. */
  close(): void {
    for (const abandon of this.#inFlight) abandon('the client was closed');
    this.#pools?.short.destroy();
    this.#pools?.long.destroy();
    this.#pools = undefined;
  }

  /** Cancels a request on its timeout, on its signal or on `close`, until it is released. */
  #supervise({ operation, signal, timeoutMs }: HttpRequest): Supervision {
    const controller = new AbortController();
    const cancel = (reason: unknown): void => controller.abort(reason);
    const abandon = (problem: string): void => cancel(this.failure(operation, problem));
    const timer = setTimeout(
      () => abandon(`timed out after ${formatDuration(timeoutMs)}`),
      Math.min(timeoutMs, MAX_TIMER_MS),
    );
    const forgetSignal = onAbort(signal, () => cancel(signal?.reason));
    this.#inFlight.add(abandon);
    const release = (): void => {
      clearTimeout(timer);
      forgetSignal();
      this.#inFlight.delete(abandon);
    };
    return { cancelled: controller.signal, cancel, release };
  }

  async #transmit(
    request: HttpRequest,
    authentication: Authentication,
    supervision: Supervision,
  ): Promise<HttpResponse> {
    const { operation, method } = request;
    const { cancelled, cancel, release } = supervision;
    const explain = (cause: unknown): unknown =>
      cancelled.aborted ? cancelled.reason : this.failure(operation, cause);
    const outgoing = this.#open(request, authentication);
    const response = new Promise<IncomingMessage>((resolve, reject) => {
      outgoing.on('error', reject).once('response', (incoming) => resolve(incoming.once('close', release)));
    });
    const forgetOutgoing = onAbort(cancelled, () => outgoing.destroy(new Error('cancelled')));
    whenConnected(outgoing, () => {
      try {
        request.beforeSend?.();
        outgoing.end(request.body);
      } catch (refusal) {
        cancel(refusal);
      }
    });

    let incoming: IncomingMessage;
    try {
      // A request that waits for a socket would report its destruction only when it gets one.
      incoming = await unlessAborted(response, cancelled);
    } catch (cause) {
      forgetOutgoing();
      // The server may close an idle connection just as we reuse it. Each retry uses up one such connection.
      if (!cancelled.aborted && method === 'GET' && outgoing.reusedSocket) {
        return this.#transmit(request, authentication, supervision);
      }
      const error = explain(cause);
      if (error instanceof TransportError) this.#observe?.({ operation, method, host: this.#host });
      throw error;
    }

    if (request.batchMs) readInBatches(incoming, request.batchMs);
    const status = incoming.statusCode ?? 0;
    this.#observe?.({ operation, method, host: this.#host, status });
    return { status, headers: incoming.headers, body: chunksOf(incoming, explain), authentication };
  }

  #open({ method, path, headers, body, longLived }: HttpRequest, authentication: Authentication): ClientRequest {
    const { server } = this.credentials;
    const { hostname, port } = urlToHttpOptions(server);
    return this.#protocol.request({
      hostname,
      port,
      method,
      path: server.pathname.replace(/\/$/, '') + path,
      headers: {
        // As with kubectl, credentials never travel in the clear.
        ...(this.#protocol === https && authentication.headers),
        ...headers,
        // Node does not frame the body of a DELETE by itself.
        ...(body && { 'Content-Length': Buffer.byteLength(body) }),
      },
      agent: authentication.proxyAgent ?? this.#agent(authentication.tls, longLived),
    });
  }

  // A connection keeps the certificate it was opened with, so rotation needs new pools. The old ones idle out.
  #agent(tls: Authentication['tls'], longLived?: boolean): http.Agent {
    if (!this.#pools || (this.#pools.tls !== tls && JSON.stringify(this.#pools.tls) !== JSON.stringify(tls))) {
      const pool = (maxSockets: number): http.Agent =>
        new this.#protocol.Agent({ ...tls, keepAlive: true, maxSockets, timeout: IDLE_SOCKET_MS });
      this.#pools = { tls, short: pool(MAX_SOCKETS), long: pool(Infinity) };
    } else if (this.#pools.tls !== tls) {
      this.#pools = { ...this.#pools, tls };
    }
    return longLived ? this.#pools.long : this.#pools.short;
  }
}

function whenConnected(outgoing: ClientRequest, ready: () => void): void {
  outgoing.once('socket', (socket) => {
    // `secureConnecting` is how Node's own HTTP/2 client tells that a handshake is still under way.
    if ('secureConnecting' in socket && socket.secureConnecting) socket.once('secureConnect', ready);
    else if (socket.connecting) socket.once('connect', ready);
    else ready();
  });
}

async function* chunksOf(incoming: IncomingMessage, explain: (cause: unknown) => unknown): AsyncGenerator<Buffer> {
  try {
    yield* incoming as AsyncIterable<Buffer>;
  } catch (cause) {
    throw explain(cause);
  }
}
