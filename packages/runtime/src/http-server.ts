import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo, Server as NetServer } from 'node:net';
import { messageOf } from '@yurt/kube';
import type { Logger } from 'pino';
import type { Component } from './component.ts';

export interface ListenAddress {
  /** All addresses if absent. */
  readonly host?: string;
  /** 0 picks a free one. */
  readonly port: number;
}

/** Reads `:8080`, `127.0.0.1:8080` or `[::1]:8080`. Gives undefined for anything else. */
export function parseListenAddress(text: string): ListenAddress | undefined {
  const [, ipv6, name, port] = /^(?:\[([^\]]+)\]|([^:\s/]*)):(\d{1,5})$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65_535) return undefined;
  return { host: ipv6 ?? (name || undefined), port: Number(port) };
}

export function formatListenAddress({ host = '', port }: ListenAddress): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Gives the address that was bound, or throws an error that names the purpose and the address. */
export async function listen(server: NetServer, address: ListenAddress, purpose: string): Promise<ListenAddress> {
  try {
    await once(server.listen(address), 'listening');
  } catch (cause) {
    throw new Error(`cannot serve ${purpose} on ${formatListenAddress(address)}: ${messageOf(cause)}`, { cause });
  }
  return { host: address.host, port: (server.address() as AddressInfo).port };
}

export interface TextReply {
  readonly status: number;
  readonly body: string;
  readonly contentType?: string;
}

/** Gives undefined for a path that it does not serve. */
export type TextRoutes = (url: URL) => Promise<TextReply | undefined>;

const MAX_CONNECTIONS = 256;
const REQUEST_TIMEOUT_MS = 10_000;

/** A small read-only server, for probes and scrapes. */
export class TextServer implements Component {
  readonly #purpose: string;
  readonly #log: Logger;
  readonly #server: Server;
  #address: ListenAddress;

  constructor(options: { purpose: string; address: ListenAddress; routes: TextRoutes; log: Logger }) {
    this.#purpose = options.purpose;
    this.#address = options.address;
    this.#log = options.log;
    const limits = { headersTimeout: REQUEST_TIMEOUT_MS, requestTimeout: REQUEST_TIMEOUT_MS };
    this.#server = createServer({ ...limits, connectionsCheckingInterval: REQUEST_TIMEOUT_MS }, (request, response) => {
      void this.#answer(options.routes, request.url).then(({ status, body, contentType }) => {
        const type = contentType ?? 'text/plain; charset=utf-8';
        response.writeHead(status, { 'Content-Type': type, 'X-Content-Type-Options': 'nosniff' }).end(body);
      });
    });
    this.#server.maxConnections = MAX_CONNECTIONS;
  }

  /** After `start`, with the port that was bound. */
  get address(): ListenAddress {
    return this.#address;
  }

  async start(): Promise<void> {
    this.#address = await listen(this.#server, this.#address, this.#purpose);
    this.#log.info({ address: formatListenAddress(this.#address) }, `serving ${this.#purpose}`);
  }

  async stop(): Promise<void> {
    const closed = once(this.#server.close(), 'close');
    this.#server.closeAllConnections();
    await closed;
  }

  async #answer(routes: TextRoutes, path = '/'): Promise<TextReply> {
    const url = `http://localhost${path}`;
    try {
      return (URL.canParse(url) ? await routes(new URL(url)) : undefined) ?? { status: 404, body: 'not found\n' };
    } catch (err) {
      this.#log.error({ err }, `cannot serve ${this.#purpose}`);
      return { status: 500, body: 'internal error\n' };
    }
  }
}
