import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { rulesFor } from '../src/generate/rules.ts';
import { repositoryRoot } from '../src/workspaces.ts';
import { run, scratch } from './support.ts';

const FILE = 'charts/yurt-manager/generated/definitions.yaml';

it('fails its check while a file is missing or edited, and repairs it', async () => {
  const root = scratch();
  const generate = (...args) => run(`${repositoryRoot}/hack/generate`, ['--root', root, ...args]);
  const outOfDate = { code: 1, stderr: expect.stringContaining(`${FILE} is out of date`) };

  expect(await generate('--check')).toMatchObject(outOfDate);
  expect(await generate()).toMatchObject({ code: 0 });
  expect(await generate('--check')).toMatchObject({ code: 0 });
  appendFileSync(path.join(root, FILE), 'edited: true\n');
  expect(await generate('--check')).toMatchObject(outOfDate);
});

it('merges and sorts permissions, and keeps those for named objects apart', () => {
  const permissions = [
    { group: 'apps', resource: 'daemonsets', verbs: ['get'] },
    { group: '', resource: 'pods', verbs: ['watch', 'list'] },
    { group: '', resource: 'pods', verbs: ['delete'], names: ['b', 'a'] },
    { group: '', resource: 'pods', verbs: ['list', 'get'] },
  ];
  expect(rulesFor(permissions)).toEqual([
    { apiGroups: [''], resources: ['pods'], verbs: ['get', 'list', 'watch'] },
    { apiGroups: [''], resources: ['pods'], resourceNames: ['a', 'b'], verbs: ['delete'] },
    { apiGroups: ['apps'], resources: ['daemonsets'], verbs: ['get'] },
  ]);
  expect(rulesFor(permissions.toReversed())).toEqual(rulesFor(permissions));
});

it('refuses an empty list of names, which would grant every name', () => {
  expect(() => rulesFor([{ group: '', resource: 'secrets', verbs: ['get'], names: [] }])).toThrow('empty list');
});
