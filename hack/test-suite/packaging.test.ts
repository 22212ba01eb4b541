import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { noticesFor } from '../src/build/notices.ts';
import { repositoryRoot } from '../src/workspaces.ts';
import { run, scratch } from './support.ts';

it('gives the licence and notice of each bundled package once', () => {
  const nested = 'node_modules/.pnpm/b@2/node_modules/@scope/b';
  const root = scratch({
    'node_modules/a/package.json': '{"name": "a", "version": "1.0.0", "license": "MIT"}',
    'node_modules/a/LICENCE.md': 'Terms of a',
    'node_modules/a/NOTICE': 'Notice of a',
    [`${nested}/package.json`]: '{"name": "@scope/b", "version": "2.0.0", "license": "ISC"}',
  });
  const sources = ['src/main.ts', 'node_modules/a/x.js', 'node_modules/a/lib/y.js', `${nested}/z.js`];
  expect(
    noticesFor(root, sources)
      .split('\n')
      .filter((line) => /^[^=]/.test(line))
      .slice(1),
  ).toEqual([
    '@scope/b 2.0.0 (ISC)',
    'The package names this licence and includes no text of it.',
    'a 1.0.0 (MIT)',
    'Terms of a',
    'Notice of a',
  ]);
});

it('refuses to bundle a package with no licence', () => {
  const root = scratch({ 'node_modules/a/package.json': '{"name": "a", "version": "1.0.0"}' });
  expect(() => noticesFor(root, ['node_modules/a/x.js'])).toThrow('a is bundled, but states no licence');
});

it('builds nothing after pnpm install, even one that npm started', async () => {
  const { scripts } = JSON.parse(readFileSync(`${repositoryRoot}/package.json`, 'utf8'));
  const cwd = scratch({
    'package.json': JSON.stringify({ name: 'checkout', type: 'module', scripts }),
    'hack/prepare.js': readFileSync(`${repositoryRoot}/hack/prepare.js`, 'utf8'),
  });
  const env = { ...process.env, npm_execpath: '/usr/lib/npm/bin/npm-cli.js', npm_command: 'test' };
  // There is nothing to build here, so an attempt would fail.
  const { code, stdout, stderr } = await run('pnpm', ['install', '--offline', '--no-frozen-lockfile'], { cwd, env });
  expect([code, stdout + stderr]).toEqual([0, expect.stringContaining('prepare')]);
  expect(readdirSync(cwd)).not.toContain('dist');
});
