import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createLogger } from '@yurt/runtime';
import { run, tempDir } from '@yurt/testing';
import { afterAll, describe, expect, it } from 'vitest';
import { Guard } from '../src/guard.ts';
import { readCommandLine } from '../src/settings.ts';
import { StateFile } from '../src/state-file.ts';
import { EXECUTABLE } from './device.ts';

describe('the command line', () => {
  it("has YurtHub's defaults", () => {
    expect(readCommandLine(['--node-name', 'n1'])).toMatchObject({
      node: 'n1',
      address: { host: '127.0.0.1', port: 10_267 },
      manifestDir: '/etc/kubernetes/manifests',
    });
  });

  it.each([
    ['--node-name=', '--node-name: is required'],
    ['--node-name=a,b', 'is not an object name'],
    ['--serve-port=70000', 'is not a port'],
    ['--bind-address=localhost', 'is not an IP address'],
    ['--bind-address=0.0.0.0', '--token-file is required'],
    ['--bind-address=::', '--token-file is required'],
    ['--state-dir=/etc/kubernetes/manifests/', 'must be outside --manifest-dir'],
    ['--state-dir=/etc/kubernetes/manifests/..state', 'must be outside --manifest-dir'],
    ['--heartbeat-interval=0s', 'must be more than 0'],
    ['--statedir=x', 'the nearest is --state-dir'],
  ])('refuses %s', (flag, problem) => {
    expect(() => readCommandLine(['--node-name=n1', flag])).toThrow(problem);
  });

  it('prints help without a node name, and fails without one otherwise', async () => {
    expect(await run(EXECUTABLE, ['-h'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('--token-file'),
      stderr: '',
    });
    expect(await run(EXECUTABLE)).toMatchObject({ code: 1, stderr: expect.stringContaining('yurt-ota: --node-name') });
  });
});

describe('the site check', () => {
  it.each([
    ['127.0.0.1', 'LocalHost:1', 'http://localhost:1', undefined],
    ['::1', '[::1]:1', 'http://[::1]:1', undefined],
    ['127.0.0.1', '127.0.0.1', undefined, undefined],
    ['127.0.0.1', '127.0.0.1:1', 'http://127.0.0.1:2', 403],
    ['127.0.0.1', '127.0.0.1:1', 'null', 403],
    ['127.0.0.1', '127.0.0.1.shop.example:1', 'http://127.0.0.1.shop.example:1', 403],
    ['127.0.0.1', undefined, undefined, 403],
    ['0.0.0.0', 'till.example:1', 'http://till.example:1', undefined],
    ['0.0.0.0', 'till.example:1', 'http://shop.example', 403],
  ])('on %s, answers Host %s and Origin %s with %s', (address, host, origin, status) => {
    expect(new Guard(address).checkSite({ host, origin })?.status).toBe(status);
  });
});

describe('the state file', () => {
  const dir = tempDir();
  afterAll(() => dir.remove());
  const file = path.join(dir.path, 'pods.json');
  // As the first release wrote it. It must always open.
  const VERSION_1 =
    '{"version":1,"node":"n1","lastContact":"2026-01-02T03:04:05.000Z","podList":{"items":[{"metadata":{"name":"a","namespace":"b","uid":"c","resourceVersion":"1"},"spec":{"containers":[]}}]}}';

  async function load(text: string) {
    let logged = '';
    writeFileSync(file, text);
    const log = createLogger({ destination: { write: (line) => void (logged += line) } });
    const state = await new StateFile(dir.path, 'n1', log).load();
    return { state, logged };
  }

  it('opens version 1', async () => {
    expect((await load(VERSION_1)).state).toMatchObject({
      lastContact: '2026-01-02T03:04:05.000Z',
      pods: [{ summary: { name: 'a' } }],
    });
  });

  it.each([
    ['empty', '', 'not JSON'],
    ['cut short', VERSION_1.slice(0, 90), 'not JSON'],
    ['not an object', 'null', 'no version'],
    ['from a later release', VERSION_1.replace(':1,', ':2,'), 'its version is 2'],
    ["another node's", VERSION_1.replace('n1', 'n2'), 'another node'],
    ['without a name for a pod', VERSION_1.replace('"a"', '7'), 'no list of pods'],
    ['misshapen inside a pod', VERSION_1.replace('[]', '7'), 'corrupt'],
  ])('is reported and set aside if it is %s', async (_, text, problem) => {
    expect(await load(text)).toEqual({ state: undefined, logged: expect.stringContaining(problem) });
    expect(existsSync(file)).toBe(false);
  });
});
