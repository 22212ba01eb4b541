import { createHash, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { IncomingHttpHeaders } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { messageOf } from '@yurt/kube';
import { plain, type Reply } from './reply.ts';

const MIN_TOKEN_LENGTH = 16;
const MAX_TOKEN_LENGTH = 4096;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8, 'ipv4');
LOOPBACK.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family === 0 ? host === 'localhost' : LOOPBACK.check(host, family === 4 ? 'ipv4' : 'ipv6');
}

export async function readToken(file: string): Promise<string> {
  const text = await readFile(file, 'utf8').catch((cause: unknown) => {
    throw new Error(`cannot read --token-file: ${messageOf(cause)}`, { cause });
  });
  const token = text.trim();
  if (/^[!-~]+$/.test(token) && token.length >= MIN_TOKEN_LENGTH && token.length <= MAX_TOKEN_LENGTH) return token;
  throw new Error(
    `--token-file ${file} must hold one word of ${MIN_TOKEN_LENGTH} to ${MAX_TOKEN_LENGTH} printable ASCII characters`,
  );
}

/** Digests have one length, so comparing them does not give the token's away. */
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Decides who may call. Each check gives the refusal, if there is one. */
export class Guard {
  readonly #isOnLoopback: boolean;
  readonly #token?: Buffer;

  constructor(bindAddress: string, token?: string) {
    this.#isOnLoopback = isLoopback(bindAddress);
    if (token !== undefined) this.#token = digest(token);
  }

  /** Any page open on the device can send to loopback, and can point a name of its own there to read the answer. */
  checkSite({ host = '', origin }: IncomingHttpHeaders): Reply | undefined {
    const authority = host.toLowerCase();
    const [, ipv6, name] = /^(?:\[(.+)\]|([^:]+))(?::\d+)?$/.exec(authority) ?? [];
    if (this.#isOnLoopback && !isLoopback(ipv6 ?? name ?? '')) {
      return plain(403, 'The Host header must name a loopback address');
    }
    const isOwn =
      origin === undefined || [`http://${authority}`, `https://${authority}`].includes(origin.toLowerCase());
    return isOwn ? undefined : plain(403, 'Requests from other origins are not allowed');
  }

  checkToken({ authorization = '' }: IncomingHttpHeaders): Reply | undefined {
    if (!this.#token) return undefined;
    const [, given = ''] = /^Bearer +(\S+)$/i.exec(authorization) ?? [];
    if (timingSafeEqual(digest(given), this.#token)) return undefined;
    return plain(401, 'A valid bearer token is required', { 'WWW-Authenticate': 'Bearer' });
  }
}
