import { listCode, listWorkspaces, repositoryRoot } from './workspaces.ts';

const untested = listWorkspaces(repositoryRoot)
  .filter((workspace) => !listCode(repositoryRoot, workspace).some((file) => file.endsWith('.test.ts')))
  .map(({ folder }) => folder);

if (untested.length > 0) console.warn(`Warning: no tests in ${untested.join(', ')}`);
