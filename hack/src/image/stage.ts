// The Dockerfile's build step: builds, then writes what this project adds to the image under the given folder.
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { buildExecutables } from '../build/bundle.ts';
import { repositoryRoot } from '../workspaces.ts';
import { programFiles } from './layout.ts';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('usage: node hack/src/image/stage.ts FOLDER');

await buildExecutables(repositoryRoot);
for (const file of programFiles(repositoryRoot)) {
  const target = path.join(folder, file.path);
  await mkdir(path.dirname(target), { recursive: true });
  await writeFile(target, file.content, { mode: file.mode });
}
