import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { ref, type ObjectRef } from '@yurt/kube';
import { listen, type ListenAddress, type Logger } from '@yurt/runtime';
import type { Guard } from './guard.ts';
import { answerPage } from './page/index.ts';
import { plain, type Reply } from './reply.ts';
import { matchRoute, PAGE_ROUTE, type Action, type Match, type Route } from './routes.ts';

export type Handler = (request: { readonly url: URL; readonly pod: ObjectRef }) => Reply | Promise<Reply>;

export interface OtaServerOptions {
  readonly handlers: Readonly<Record<Exclude<Action, 'page'>, Handler>>;
  readonly guard: Guard;
  readonly log: Logger;
  readonly onAnswer: (route: Route | undefined, status: number) => void;
}

const MAX_CONNECTIONS = 64;
/** Also bounds how many requests one connection can have waiting. */
const MAX_REQUESTS_PER_CONNECTION = 100;
const RECEIVE_TIMEOUT_MS = 10_000;
const SILENCE_TIMEOUT_MS = 60_000;
const DRAIN_TIMEOUT_MS = 10_000;
const NOT_FOUND = plain(404, '404 page not found');

export class OtaServer {
  readonly #options: OtaServerOptions;
  readonly #server: Server;

  constructor(options: OtaServerOptions) {
    this.#options = options;
    this.#server = createServer(
      { headersTimeout: RECEIVE_TIMEOUT_MS, requestTimeout: RECEIVE_TIMEOUT_MS, connectionsCheckingInterval: 2_000 },
      (request, response) => void this.#serve(request, response),
    );
    this.#server.maxConnections = MAX_CONNECTIONS;
    this.#server.maxRequestsPerSocket = MAX_REQUESTS_PER_CONNECTION;
    this.#server.timeout = SILENCE_TIMEOUT_MS;
  }

  start(address: ListenAddress): Promise<ListenAddress> {
    return listen(this.#server, address, 'the OTA API');
  }

  /** Takes no new connections, and lets requests that are under way finish. */
  async stop(): Promise<void> {
    const deadline = setTimeout(() => this.#server.closeAllConnections(), DRAIN_TIMEOUT_MS);
    await once(this.#server.close(), 'close');
    clearTimeout(deadline);
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = `http://localhost${request.url}`;
    const url = request.url?.startsWith('/') && URL.canParse(target) ? new URL(target) : undefined;
    const match = url && (matchRoute(url.pathname) ?? matchPage(url.pathname));
    const { status, body, headers } = await this.#answer(request, url, match).catch((err: unknown) => {
      this.#options.log.error({ err, route: match?.route.path }, 'cannot answer a request');
      return plain(500, 'Internal error');
    });
    this.#options.onAnswer(match?.route, status);
    const defaults = { 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' };
    for (const [name, value] of Object.entries({ ...defaults, ...headers })) response.setHeader(name, value);
    if (!this.#server.listening) response.setHeader('Connection', 'close');
    response.statusCode = status;
    if (typeof body !== 'string') {
      response.setHeader(
        'Content-Length',
        body.reduce((sum, { length }) => sum + length, 0),
      );
      for (const part of body) response.write(part);
    }
    response.end(typeof body === 'string' ? body : undefined);
  }

  async #answer({ method, headers }: IncomingMessage, url?: URL, match?: Match): Promise<Reply> {
    const { guard, handlers } = this.#options;
    const foreign = guard.checkSite(headers);
    if (foreign) return foreign;
    if (!url || !match) return NOT_FOUND;
    const { route, pod } = match;
    if (method !== route.method) return { status: 405, body: '', headers: { Allow: route.method } };
    const unknownCaller = route.isPublic ? undefined : guard.checkToken(headers);
    if (unknownCaller) return unknownCaller;
    if (route.action !== 'page') return handlers[route.action]({ url, pod });
    const page = answerPage(url.pathname);
    return page ? { status: 200, ...page } : NOT_FOUND;
  }
}

function matchPage(pathname: string): Match | undefined {
  return answerPage(pathname) && { route: PAGE_ROUTE, pod: ref('') };
}
