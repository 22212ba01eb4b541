import type { ClientRequest, IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import type { TLSSocket } from 'node:tls';
import type { Authority } from '../authority.ts';

// Besides those of one hop, the length goes because bodies are cut anew, and compression so that they stay readable.
const NOT_PASSED_ON = new Set([
  'host',
  'connection',
  'keep-alive',
  'transfer-encoding',
  'content-length',
  'accept-encoding',
]);

export function endToEnd(headers: IncomingHttpHeaders | IncomingMessage['headersDistinct']): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !NOT_PASSED_ON.has(name)));
}

/** Connections to the API server, under the identity of whoever called the proxy. */
export class Upstream {
  readonly #url: URL;
  readonly #authority: Authority;
  readonly #agents = new Map<string, Promise<Agent>>();

  constructor(url: string, authority: Authority) {
    this.#url = new URL(url);
    this.#authority = authority;
  }

  /** A token passes through as a header. A client certificate cannot, so we get one for the same subject. */
  agentFor(socket: TLSSocket): Promise<Agent> {
    const subject = socket.authorized ? socket.getPeerCertificate().subject : undefined;
    const key = JSON.stringify(subject ?? null);
    const create = async (): Promise<Agent> => {
      const organizations = [subject?.O ?? []].flat();
      const pair = subject && (await this.#authority.issue({ commonName: String(subject.CN), organizations }));
      return new Agent({ ca: this.#authority.cert, keepAlive: true, timeout: 30_000, ...pair });
    };
    const agent = this.#agents.get(key) ?? create();
    this.#agents.set(key, agent);
    return agent;
  }

  send({ method, url: path, headersDistinct }: IncomingMessage, body: Buffer, agent: Agent): ClientRequest {
    const { hostname, port } = this.#url;
    const headers = { ...endToEnd(headersDistinct), 'content-length': String(body.length) };
    return request({ hostname, port, method, path, headers, agent }).end(body);
  }

  async close(): Promise<void> {
    for (const agent of this.#agents.values()) (await agent).destroy();
  }
}
