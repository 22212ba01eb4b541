import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { repositoryRoot } from '../src/workspaces.ts';
import { scratch, start, write } from './support.ts';

const UTILITIES = 'awk bash cat chmod cksum curl cut dirname ln mkdir mktemp mv readlink rm sleep tail tar touch';
const utilities = execFileSync('bash', ['-c', `type -P ${UTILITIES} gzip sha256sum shasum; true`], { encoding: 'utf8' })
  .trim()
  .split('\n');

export const printing = (text) => `#!/bin/sh\necho '${text}'\n`;
export const sha256 = (data) => createHash('sha256').update(data).digest('hex');

export const archiveOf = (files) => execFileSync('tar', ['-czf', '-', ...Object.keys(files)], { cwd: scratch(files) });

/** A copy of hack/env on a machine that has only the basic utilities, and a local server for its downloads. */
export async function sandbox({ system = 'Linux', machine = 'x86_64' } = {}) {
  const home = scratch({
    'repo/package.json': '{"packageManager": "pnpm@12.0.0"}',
    'repo/pnpm-lock.yaml': '',
    'repo/pnpm-workspace.yaml': '',
    'repo/hack/package.json': '{}',
    'bin/uname': `#!/bin/sh\n[ "$1" = -s ] && echo ${system} || echo ${machine}\n`,
  });
  mkdirSync(`${home}/repo/node_modules`);
  for (const name of ['env', 'lib', 'tools.txt']) {
    cpSync(`${repositoryRoot}/hack/${name}`, `${home}/repo/hack/${name}`, { recursive: true });
  }
  for (const utility of utilities) symlinkSync(utility, `${home}/bin/${path.basename(utility)}`);

  const published = new Map<string, string | Buffer>();
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const name = request.url!.slice(1);
    const body = published.get(name);
    requests.push(name);
    if (body === 'stall') response.write('partial');
    else response.writeHead(body ? 200 : 404).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const env: Record<string, string> = {
    HOME: home,
    PATH: `${home}/bin`,
    YURT_DOWNLOAD_MIRROR: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  };
  const launch = (...args) => start(`${home}/repo/hack/env`, args, { env, cwd: home });
  return {
    home,
    env,
    published,
    requests,
    start: launch,
    run: (...args) => launch(...args).done,
    install: (program, script) => write(`${home}/bin/${program}`, script),
  };
}
