import path from 'node:path';
import { expect, it } from 'vitest';
import { checkImports } from '../src/imports/check.ts';
import { repositoryRoot } from '../src/workspaces.ts';
import { run, scratch } from './support.ts';

const FOLDERS = [
  ...['kube', 'informer', 'workqueue', 'runtime', 'admission', 'apis', 'testing'].map((name) => `packages/${name}`),
  'packages/controllers/hub',
  'packages/controllers/autonomy',
  'cmd/manager',
  'hack',
];

const repositoryWith = (files) =>
  scratch({
    'pnpm-workspace.yaml': 'packages: [cmd/*, packages/*, packages/controllers/*, hack]',
    ...Object.fromEntries(FOLDERS.map((it) => [`${it}/package.json`, `{"name": "@yurt/${path.basename(it)}"}`])),
    ...files,
  });

it.each([
  ['packages/informer/src/a.ts', '@yurt/kube'],
  ['packages/admission/src/a.ts', '@yurt/runtime'],
  ['packages/controllers/hub/src/a.ts', '@yurt/apis'],
  ['packages/kube/test/a.test.ts', '@yurt/testing'],
  ['packages/kube/test/a.test.ts', '../src/a.ts'],
  ['cmd/manager/src/a.ts', 'tsyringe'],
  ['hack/src/a.ts', '@yurt/testing'],
])('lets %s import %s', (file, specifier) => {
  expect(checkImports(repositoryWith({ [file]: `import '${specifier}';` }))).toEqual([]);
});

it.each([
  ['packages/kube/src/a.ts', '@yurt/informer', 'higher layer'],
  ['packages/informer/src/a.ts', '@yurt/workqueue', 'same layer'],
  ['packages/runtime/src/a.ts', '@yurt/admission', 'same layer'],
  ['packages/controllers/hub/src/deep/a.ts', '@yurt/autonomy/src/plan.ts', 'same layer'],
  ['packages/controllers/hub/test/a.test.ts', '@yurt/autonomy', 'same layer'],
  ['packages/runtime/src/a.ts', 'tsyringe', 'only cmd/'],
  ['cmd/manager/src/a.ts', '@yurt/testing', 'shipped source'],
  ['packages/informer/src/a.ts', '../../kube/src/index.ts', 'stay in its workspace'],
  ['packages/informer/src/a.ts', '../test/support.ts', 'outside src/'],
])('does not let %s import %s', (file, specifier, reason) => {
  expect(checkImports(repositoryWith({ [file]: `import '${specifier}';` }))).toEqual([expect.stringContaining(reason)]);
});

it('sees every form of import but not a comment, and fails with file and line', async () => {
  const root = repositoryWith({
    'packages/kube/src/a.ts': `// import '@yurt/apis';
      import type { A } from '@yurt/apis';
      export * from '@yurt/apis';
      export { b } from '@yurt/apis';
      await import('@yurt/apis');
      type C = import('@yurt/apis').C;`,
  });
  const { code, stderr } = await run(process.execPath, [`${repositoryRoot}/hack/src/imports/main.ts`, root]);
  expect(code).toBe(1);
  expect(stderr.match(/^\S+:\d+/gm)).toEqual([2, 3, 4, 5, 6].map((line) => `packages/kube/src/a.ts:${line}`));
});

it('asks for the layer of a new package', () => {
  const root = repositoryWith({ 'packages/new/package.json': '{"name": "@yurt/new"}' });
  expect(checkImports(root)).toEqual([expect.stringContaining('packages/new: give it a layer')]);
});
