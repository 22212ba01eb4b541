import { repositoryRoot } from '../workspaces.ts';
import { buildExecutables } from './bundle.ts';

try {
  for (const { file, bytes } of await buildExecutables(repositoryRoot)) {
    console.log(`${file}  ${Math.round(bytes / 1024)} KiB`);
  }
} catch (error) {
  console.error(`hack/build: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
