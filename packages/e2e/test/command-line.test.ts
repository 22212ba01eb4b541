import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { run, tempDir } from '@yurt/testing';
import { afterAll, expect, it } from 'vitest';
import { executable } from '../src/manager.ts';

const home = tempDir();
afterAll(() => home.remove());

// The machine's own cluster, if it has one, must stay out of reach.
const env = { HOME: home.path, KUBECONFIG: undefined, KUBERNETES_SERVICE_HOST: undefined };
const manager = (...args) => run(executable('yurt-manager'), args, { env });
const VERSION_LINE = /^yurt-manager version: v\d.*\n$/;

it('prints only its version, whatever else is wrong', async () => {
  const stdout = expect.stringMatching(VERSION_LINE);
  expect(await manager('--version', '--controllers=bogus')).toMatchObject({ code: 0, stdout, stderr: '' });
});

it('prints help on standard output', async () => {
  const { code, stdout, stderr } = await manager('-h');
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(
    /^yurt-manager version: [^]*Leader election:[^]*daemon-pod-updater-controller, daemonpodupdater/,
  );
});

it.each([
  [['--logtostderr'], ['unknown flag "--logtostderr"']],
  [['--kubeconfig'], ['--kubeconfig needs a value']],
  [
    ['--webhook-port=0', '--max-nodes-per-bucket=0'],
    ['--max-nodes-per-bucket: 0', '--webhook-port: 0'],
  ],
])('exits 1 for %j, with a line for each problem', async (args, problems) => {
  const { code, stdout, stderr } = await manager(...args);
  expect({ code, stdout }).toEqual({ code: 1, stdout: expect.stringMatching(VERSION_LINE) });
  expect(stderr.trimEnd().split('\n')).toEqual([...problems, '--help'].map((text) => expect.stringContaining(text)));
});

it.each([
  ['missing', undefined],
  ['malformed', 'users: [{user: {token: s3cret}'],
  ['empty', ''],
])('exits 1 with one line that names a kubeconfig that is %s', async (name, content) => {
  const file = path.join(home.path, name);
  if (content !== undefined) writeFileSync(file, content);
  const { code, stderr } = await manager(`--kubeconfig=${file}`);
  expect(code).toBe(1);
  expect(JSON.parse(stderr)).toMatchObject({ level: 'fatal', err: expect.stringContaining(file) });
  expect(stderr).not.toMatch(/s3cret|\\n +at /);
});

it('says where credentials can come from when it has none, in text if asked', async () => {
  const { code, stderr } = await manager('--logging-format=text');
  expect(code).toBe(1);
  expect(stderr).toMatch(/^\S+ FATAL exiting err="no credentials: pass --kubeconfig.*\n$/);
});
