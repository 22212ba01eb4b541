import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { Socket } from 'node:net';
import type { Cache } from '@yurt/informer';
import { formatDuration, sleep, type KubeClient } from '@yurt/kube';
import {
  formatListenAddress,
  Inputs,
  listen,
  type Component,
  type FlagValues,
  type ListenAddress,
  type Logger,
} from '@yurt/runtime';
import type { Registry } from 'prom-client';
import { BodyReader, MAX_CONVERSION_MIB } from './bodies.ts';
import { answerConversion } from './conversion-review.ts';
import { CONVERSION_PATH, type Conversion } from './conversion.ts';
import { judge, type Route } from './judge.ts';
import { WebhookMetrics, type Outcome } from './metrics.ts';
import { formatReply, NO_ENVELOPE, parseReview, type Verdict } from './review.ts';
import { Refusal, type Webhook } from './webhook.ts';

export interface WebhookServerOptions {
  readonly webhooks: readonly Webhook[];
  /** Served at `/convert`. They read no cache, and so are answered from the start. */
  readonly conversions?: readonly Conversion[];
  /** It must not be running yet. */
  readonly cache: Cache;
  readonly client: KubeClient;
  readonly flags: FlagValues;
  readonly namespace: string;
  readonly log: Logger;
  readonly registry: Registry;
  readonly address: ListenAddress;
  /** For each of the handshake, the headers and the body. */
  readonly readTimeoutMs?: number;
  /** Below the API server's 10 s, so that the verdict is ours. */
  readonly handlerTimeoutMs?: number;
}

interface Answer {
  readonly reply: string;
  readonly outcome: Outcome;
}

const MAX_CONNECTIONS = 1024;
const MAX_WARNINGS = 20;
/** Longer than the API server's 90 s, so that it is never surprised by a closed connection. */
const KEEP_ALIVE_MS = 120_000;
/** A stop waits for this long without a request, and for at most the second figure. */
const QUIET_MS = 200;
const MAX_STOP_MS = 5000;

/** Serves admission and conversion webhooks over HTTPS. */
export class WebhookServer implements Component {
  readonly #options: WebhookServerOptions;
  readonly #routes = new Map<string, Route>();
  readonly #conversions: readonly Conversion[];
  readonly #metrics: WebhookMetrics;
  readonly #bodies: BodyReader;
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();
  #address: ListenAddress;
  #hasCertificate = false;
  #stopping = false;
  #inFlight = 0;
  #lastAnswerAt = -Infinity;

  constructor(options: WebhookServerOptions) {
    const { webhooks, cache, registry, address, log, readTimeoutMs = 3000 } = options;
    for (const webhook of webhooks) {
      const inputs = new Inputs(cache, webhook.reads);
      for (const entry of webhook.entries) {
        if (this.#routes.has(entry.path)) throw new RangeError(`two webhooks claim ${entry.path}`);
        this.#routes.set(entry.path, { webhook, entry, inputs });
      }
    }
    this.#options = options;
    this.#address = address;
    this.#conversions = options.conversions ?? [];
    this.#metrics = new WebhookMetrics(registry, [
      ...this.paths,
      ...(this.#conversions.length > 0 ? [CONVERSION_PATH] : []),
    ]);
    this.#bodies = new BodyReader(readTimeoutMs);

    const limits = {
      handshakeTimeout: readTimeoutMs,
      headersTimeout: readTimeoutMs,
      requestTimeout: 3 * readTimeoutMs,
      connectionsCheckingInterval: readTimeoutMs,
      keepAliveTimeout: KEEP_ALIVE_MS,
    };
    this.#server = createServer(limits, (request, response) => void this.#serve(request, response));
    this.#server.maxConnections = MAX_CONNECTIONS;
    this.#server.on('tlsClientError', (err, socket) => {
      log.debug({ err }, 'a TLS handshake failed');
      socket.destroy();
    });
    this.#server.on('connection', (socket: Socket) => {
      this.#sockets.add(socket.once('close', () => this.#sockets.delete(socket)));
    });
  }

  /** After `start`, with the port that was bound. */
  get address(): ListenAddress {
    return this.#address;
  }

  /** Those of the admission webhooks. */
  get paths(): string[] {
    return [...this.#routes.keys()];
  }

  /** New connections get it; those that are open carry on. Both parts are PEM. */
  setCertificate({ cert, key }: { readonly cert: string; readonly key: string }): void {
    this.#server.setSecureContext({ cert, key });
    this.#hasCertificate = true;
  }

  readinessProblem(): string | undefined {
    if (this.#stopping) return 'stopping';
    if (!this.#hasCertificate || !this.#server.listening) return 'TLS is not served yet';
    const unsynced = new Set([...this.#routes.values()].flatMap(({ inputs }) => inputs.unsynced));
    // Listing objects stored in an older version takes a conversion, which the Service sends only to a ready replica.
    for (const { crd } of this.#conversions) unsynced.delete(crd);
    return unsynced.size > 0 ? `not cached yet: ${[...unsynced].join(', ')}` : undefined;
  }

  async start(): Promise<void> {
    this.#address = await listen(this.#server, this.#address, 'webhooks');
    this.#options.log.info({ address: formatListenAddress(this.#address) }, 'serving webhooks');
  }

  /** The API server does not repeat a call whose connection closes under it, so callers are turned away gently. */
  async stop(): Promise<void> {
    this.#stopping = true;
    const deadline = performance.now() + MAX_STOP_MS;
    const isBusy = (): boolean => this.#inFlight > 0 || performance.now() - this.#lastAnswerAt < QUIET_MS;
    while (isBusy() && performance.now() < deadline) await sleep(QUIET_MS / 4);

    const closed = once(this.#server.close(), 'close');
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split('?', 1)[0] ?? '';
    const route = this.#routes.get(path);
    const isConversion = path === CONVERSION_PATH && this.#conversions.length > 0;
    if (!route && !isConversion) return void response.writeHead(404, { Connection: 'close' }).end('not found\n');

    const record = this.#metrics.begin(path);
    this.#inFlight++;
    try {
      const { reply, outcome } = await (route ? this.#review(route, request, response) : this.#convert(request));
      // What is left of a refused body must not be taken for the next request.
      if (this.#stopping || !request.complete) response.setHeader('Connection', 'close');
      response.setHeader('Content-Type', 'application/json').end(reply);
      record(200, outcome);
    } catch (err) {
      this.#options.log.error({ err, webhook: path }, 'cannot answer a request');
      response.writeHead(500, { Connection: 'close' }).end();
      record(500, 'failed');
    } finally {
      this.#inFlight--;
      this.#lastAnswerAt = performance.now();
    }
  }

  async #convert(request: IncomingMessage): Promise<Answer> {
    const body = await this.#bodies.read(request, MAX_CONVERSION_MIB);
    const { reply, failure } = await answerConversion(body, this.#conversions);
    if (failure) this.#options.log.warn({ failure }, 'refused a conversion');
    return { reply, outcome: failure ? 'failed' : 'converted' };
  }

  async #review(route: Route, request: IncomingMessage, response: ServerResponse): Promise<Answer> {
    const { client, flags, namespace, handlerTimeoutMs = 8000 } = this.#options;
    const body = await this.#bodies.read(request);
    const review = body instanceof Refusal ? { ...NO_ENVELOPE, refusal: body } : parseReview(body);
    const log = this.#options.log.child({ webhook: route.entry.path });
    if ('refusal' in review) {
      log.debug({ err: review.refusal }, 'refused a request that is not a review');
      const verdict: Verdict = { kind: 'refused', refusal: review.refusal };
      return { reply: formatReply(review, verdict), outcome: verdict.kind };
    }

    const abandon = new AbortController();
    const { signal } = abandon;
    const onClose = (): void => abandon.abort(new Error('the caller has gone'));
    const timer = setTimeout(
      () => abandon.abort(new Error(`no verdict within ${formatDuration(handlerTimeoutMs)}`)),
      handlerTimeoutMs,
    );
    response.once('close', onClose);

    const warnings: string[] = [];
    const warn = (message: string): void => {
      if (warnings.length < MAX_WARNINGS) warnings.push(message);
    };
    const context = { cache: route.inputs, client: client.with({ signal }), flags, log, namespace, signal, warn };
    const verdict = await judge(route, review.request, context, () => this.#metrics.panics.inc());
    clearTimeout(timer);
    response.off('close', onClose);
    return { reply: formatReply(review, verdict, warnings), outcome: verdict.kind };
  }
}
