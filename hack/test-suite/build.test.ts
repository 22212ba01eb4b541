import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { buildExecutables } from '../src/build/bundle.ts';
import { repositoryRoot } from '../src/workspaces.ts';
import { run, scratch, write } from './support.ts';

const nodes = new Set([process.execPath, process.env.YURT_HOST_NODE || process.execPath]);

async function built(source) {
  const root = scratch({ 'package.json': '{"version": "1.2.3"}', 'cmd/tool/src/main.ts': source });
  symlinkSync(`${repositoryRoot}/packages/kube/node_modules`, `${root}/node_modules`);
  await buildExecutables(root);
  return { root, executable: `${root}/dist/bin/tool` };
}

it.each([
  ['no package.json', {}],
  ['a CommonJS package', { 'package.json': '{"type": "commonjs"}' }],
  ['a module package', { 'package.json': '{"type": "module"}' }],
])("runs alone in a folder with %s, on the pinned Node and on the machine's own", async (_, files) => {
  const { executable } = await built(`
    import { basename } from 'node:path';
    const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
    const config = new KubeConfig();
    config.loadFromClusterAndUser({ name: 'c', server: 'https://127.0.0.1:1' }, { name: 'u', token: 'abc' });
    const options = {};
    await config.applyToHTTPSOptions(options);
    console.log(basename(import.meta.url), options.headers.Authorization);`);
  const folder = scratch({ ...files, copy: readFileSync(executable, 'utf8') });

  for (const node of nodes) {
    expect(await run(node, ['copy'], { cwd: folder })).toEqual({ code: 0, stdout: 'copy Bearer abc\n', stderr: '' });
  }
  expect(statSync(executable).size).toBeLessThan(1024 * 1024);
});

it('stamps the commit and its date, or "unknown" without git', async () => {
  const { root, executable } = await built('console.log(JSON.stringify(BUILD_INFO));');
  const info = async () => JSON.parse((await run(executable)).stdout);
  expect(await info()).toEqual({ version: '1.2.3', gitCommit: 'unknown', buildDate: 'unknown' });

  const env = { PATH: process.env.PATH, GIT_COMMITTER_DATE: '2024-05-06T09:08:09+02:00' };
  const git = (...args) => execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  git('init');
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '--allow-empty', '-m', 'Start');
  await buildExecutables(root);
  const gitCommit = git('rev-parse', 'HEAD');
  expect(await info()).toEqual({ version: '1.2.3', gitCommit, buildDate: '2024-05-06T07:08:09Z' });
});

it('exits with a stack trace that names the function', async () => {
  const { executable } = await built(`function planRollout() { throw new Error('boom'); } planRollout();`);
  expect(await run(executable)).toMatchObject({ code: 1, stderr: expect.stringContaining('at planRollout') });
});

it('names the broken line and keeps the last good executable', async () => {
  const { root, executable } = await built(`console.log('good');`);
  write(`${root}/cmd/tool/src/main.ts`, `import './missing.ts';`);
  await expect(buildExecutables(root)).rejects.toThrow('cmd/tool/src/main.ts:1');
  expect((await run(executable)).stdout).toBe('good\n');
});
