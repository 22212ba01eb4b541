import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { pause, type ClientOptions, type KubeClient } from '@yurt/kube';
import type { KeyPair } from '../authority.ts';
import type { ControlPlane, Identity } from '../control-plane.ts';
import { freePort, LOOPBACK, retryIfPortTaken } from '../ports.ts';
import { Relay } from './relay.ts';
import {
  ActiveRule,
  errorEvent,
  matches,
  statusObject,
  type Answer,
  type Fault,
  type Match,
  type ProxiedRequest,
  type Rule,
  type Stage,
} from './rules.ts';
import { endToEnd, Upstream } from './upstream.ts';

export interface RuleOptions {
  /** Catch only this many requests. */
  readonly times?: number;
}

export interface StagedRuleOptions extends RuleOptions {
  /** `request` by default. */
  readonly stage?: Stage;
}

const MAX_RECORDS = 50_000;
const MAX_RECORDED_BODY_BYTES = 16 * 1024;
const MAX_BODY_BYTES = 16 * 1024 * 1024;
const JSON_TYPE = { 'Content-Type': 'application/json' };

/** An HTTP/1.1 proxy in front of the API server that misbehaves on demand. It does not carry WebSockets. */
export async function startFaultProxy(plane: ControlPlane): Promise<FaultProxy> {
  const serving = await plane.authority.issue({ commonName: 'fault-proxy', hosts: [LOOPBACK] });
  return retryIfPortTaken(async () => {
    const url = `https://${LOOPBACK}:${await freePort()}`;
    const proxy = new FaultProxy(plane, serving, url, await plane.kubeconfigFor(plane.admin, { server: url }));
    await proxy.up();
    plane.beforeStop(() => proxy.stop());
    return proxy;
  });
}

export class FaultProxy {
  readonly url: string;
  /** The admin's kubeconfig, pointed at the proxy. */
  readonly kubeconfig: string;
  /** The latest requests, oldest first, each with the start of its body. */
  readonly requests: ProxiedRequest[] = [];
  readonly #plane: ControlPlane;
  readonly #server: Server;
  readonly #upstream: Upstream;
  readonly #sockets = new Set<Socket>();
  readonly #connectionNumbers = new WeakMap<Socket, number>();
  readonly #watches = new Map<ProxiedRequest, { readonly relay: Relay; readonly response: ServerResponse }>();
  #rules: ActiveRule[] = [];
  #connections = 0;

  constructor(plane: ControlPlane, serving: KeyPair, url: string, kubeconfig: string) {
    this.url = url;
    this.kubeconfig = kubeconfig;
    this.#plane = plane;
    this.#upstream = new Upstream(plane.url, plane.authority);
    const tls = { ...serving, ca: plane.authority.cert, requestCert: true, rejectUnauthorized: false };
    // Idle connections stay open, so that a client's own habits show in the counts.
    this.#server = createServer({ ...tls, keepAliveTimeout: 0 }, (incoming, response) => {
      // Like any proxy that has lost its server, it hangs up.
      this.#handle(incoming, response).catch(() => response.destroy());
    });
    this.#server.on('secureConnection', (socket) => this.#connectionNumbers.set(socket, ++this.#connections));
    this.#server.on('connection', (socket: Socket) => {
      this.#sockets.add(socket);
      socket.once('close', () => this.#sockets.delete(socket));
    });
  }

  kubeconfigFor(identity: Identity): Promise<string> {
    return this.#plane.kubeconfigFor(identity, { server: this.url });
  }

  /** An admin client that goes through the proxy, on connections of its own. */
  connect(options?: ClientOptions): Promise<KubeClient> {
    return this.#plane.connect(this.kubeconfig, options);
  }

  get openSockets(): number {
    return this.#sockets.size;
  }

  seen(match: Match = {}): ProxiedRequest[] {
    return this.requests.filter((request) => matches(match, request));
  }

  /** The watches that the API server has accepted and that the client still has open. */
  liveWatches(match: Match = {}): ProxiedRequest[] {
    return [...this.#watches.keys()].filter((request) => matches(match, request));
  }

  /** Answers in the API server's place. */
  respond(match: Match, { times, ...answer }: Answer & RuleOptions): Rule {
    return this.#add(match, { kind: 'answer', ...answer }, times);
  }

  /** Holds requests until the rule is released. One whose client has hung up by then is not passed on. */
  hold(match: Match, options?: StagedRuleOptions): Rule {
    return this.delay(match, Infinity, options);
  }

  delay(match: Match, ms: number, { stage = 'request', times }: StagedRuleOptions = {}): Rule {
    return this.#add(match, { kind: 'hold', stage, ms }, times);
  }

  /** Closes the connection instead of answering. */
  drop(match: Match, { stage = 'request', times }: StagedRuleOptions = {}): Rule {
    return this.#add(match, { kind: 'drop', stage }, times);
  }

  /** Keeps back all bytes of live and future watches, their end included, and leaves the sockets open. */
  freezeWatches(match: Match = {}, options?: RuleOptions): Rule {
    return this.delayWatches(match, Infinity, options);
  }

  /** Each event of live and future watches arrives this much later. */
  delayWatches(match: Match, ms: number, { times }: RuleOptions = {}): Rule {
    return this.#add(onlyWatches(match), { kind: 'lag', ms }, times);
  }

  /** Cuts the bodies of live watches and future responses into chunks of this size. */
  splitChunks(match: Match = {}, bytes = 1): Rule {
    if (!(bytes >= 1)) throw new RangeError('a chunk needs at least one byte');
    return this.#add(match, { kind: 'split', bytes });
  }

  /** Ends live watches with an ERROR event, losing whatever a freeze or delay kept back. Says how many there were. */
  injectWatchError(match: Match = {}, status = 410): number {
    const live = this.liveWatches(match);
    for (const request of live) this.#watches.get(request)?.relay.fail(status);
    return live.length;
  }

  /** Answers future watches with a 200 whose only event is an ERROR. */
  failWatches(match: Match = {}, { status = 410, times }: RuleOptions & { readonly status?: number } = {}): Rule {
    return this.#add(onlyWatches(match), { kind: 'watch-error', status }, times);
  }

  dropWatches(match: Match = {}): void {
    for (const request of this.liveWatches(match)) this.#watches.get(request)?.response.destroy();
  }

  dropConnections(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  releaseAll(): void {
    for (const rule of this.#rules.splice(0)) rule.release();
  }

  /** Drops every connection and refuses new ones. */
  async down(): Promise<void> {
    if (!this.#server.listening) return;
    const closed = once(this.#server.close(), 'close');
    this.dropConnections();
    await closed;
  }

  async up(): Promise<void> {
    if (!this.#server.listening) await once(this.#server.listen(Number(new URL(this.url).port), LOOPBACK), 'listening');
  }

  async stop(): Promise<void> {
    await this.down();
    this.releaseAll();
    await this.#upstream.close();
  }

  #add(match: Match, fault: Fault, times?: number): Rule {
    const rule = new ActiveRule(match, fault, times);
    this.#rules = [...this.#rules.filter(({ released }) => !released.aborted), rule];
    for (const [request, { relay }] of this.#watches) if (shapesBodies(rule) && rule.claim(request)) relay.obey(rule);
    return rule;
  }

  async #handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const socket = incoming.socket as TLSSocket;
    const time = Date.now();
    const [agent, body] = await Promise.all([this.#upstream.agentFor(socket), readBody(incoming)]);
    const request = this.#record(incoming, body, time);
    if (!(await this.#survives('request', request, response)) || this.#answers(request, response)) return;

    const outgoing = this.#upstream.send(incoming, body, agent);
    response.once('close', () => outgoing.destroy());
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      outgoing.once('response', resolve).on('error', reject);
    });
    if (!(await this.#survives('response', request, response))) return;
    if (answer.destroyed) return void response.destroy();

    request.status = answer.statusCode ?? 502;
    response.writeHead(request.status, endToEnd(answer.headers)).flushHeaders();
    const isLive = request.isWatch && request.status === 200;
    const relay = new Relay(answer, response, isLive && !!answer.headers['content-type']?.includes('json'));
    for (const rule of this.#rules) if (shapesBodies(rule) && rule.claim(request)) relay.obey(rule);
    if (isLive) {
      this.#watches.set(request, { relay, response });
      response.once('close', () => this.#watches.delete(request));
    }
  }

  /** Applies the holds and drops of one stage, and says whether the client is still there. */
  async #survives(stage: Stage, request: ProxiedRequest, response: ServerResponse): Promise<boolean> {
    for (const rule of this.#rules) {
      const { fault } = rule;
      if (response.destroyed || !('stage' in fault) || fault.stage !== stage || !rule.claim(request)) continue;
      if (fault.kind === 'drop') response.destroy();
      else await pause(fault.ms, rule.released);
    }
    return !response.destroyed;
  }

  #answers(request: ProxiedRequest, response: ServerResponse): boolean {
    for (const rule of this.#rules) {
      const { fault } = rule;
      if (fault.kind === 'answer' && rule.claim(request)) {
        if (fault.retryAfter !== undefined) response.setHeader('Retry-After', fault.retryAfter);
        response.writeHead(fault.status, JSON_TYPE).end(fault.body ?? JSON.stringify(statusObject(fault.status)));
      } else if (fault.kind === 'watch-error' && rule.claim(request)) {
        response.writeHead(200, JSON_TYPE).end(errorEvent(fault.status));
      } else continue;
      request.status = response.statusCode;
      return true;
    }
    return false;
  }

  #record({ method = '', url = '', headers, socket }: IncomingMessage, body: Buffer, time: number): ProxiedRequest {
    const { pathname, searchParams } = new URL(url, this.url);
    const request = {
      method,
      path: pathname,
      query: Object.fromEntries(searchParams),
      userAgent: headers['user-agent'] ?? '',
      body: body.toString('utf8', 0, MAX_RECORDED_BODY_BYTES),
      isWatch: ['true', '1'].includes(searchParams.get('watch') ?? ''),
      time,
      connection: this.#connectionNumbers.get(socket) ?? 0,
    };
    if (this.requests.push(request) > MAX_RECORDS) this.requests.splice(0, MAX_RECORDS / 10);
    return request;
  }
}

const shapesBodies = ({ fault }: ActiveRule): boolean => fault.kind === 'lag' || fault.kind === 'split';

function onlyWatches(match: Match): Match {
  return (request) => request.isWatch && matches(match, request);
}

async function readBody(incoming: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_BODY_BYTES) throw new RangeError('the request is too large');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
