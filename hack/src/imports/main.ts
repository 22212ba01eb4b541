import { repositoryRoot } from '../workspaces.ts';
import { checkImports } from './check.ts';

const problems = checkImports(process.argv[2] ?? repositoryRoot);
for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exitCode = 1;
