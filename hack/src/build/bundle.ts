import { globSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { build } from 'esbuild';
import { readBuildInfo, type BuildInfo } from './build-info.ts';
import { builtinsOnDemand, trimClientNode } from './plugins.ts';

export interface Executable {
  readonly file: string;
  readonly bytes: number;
}

// Node reads a file with no extension as CommonJS or as a module, by whichever package.json lies above it.
// Inside this function, with no `import` left, the bundle is valid as both.
const PROLOGUE = `#!/usr/bin/env node
(async () => {
'use strict';
if (!process.getBuiltinModule) {
  console.error('Node.js 20.19 or later is needed, but this is ' + process.version);
  process.exit(1);
}
const __executable = process.getBuiltinModule('node:url').pathToFileURL(process.argv[1]).href;`;
const EPILOGUE = '})();';

/** Bundles each cmd/NAME/src/main.ts into dist/bin/NAME. */
export async function buildExecutables(root: string): Promise<Executable[]> {
  const entries = globSync('cmd/*/src/main.ts', { cwd: root }).toSorted();
  if (entries.length === 0) throw new Error(`there is no cmd/*/src/main.ts in ${root}`);
  const info = readBuildInfo(root);
  return Promise.all(
    entries.map(async (entry) => {
      const file = path.join('dist/bin', path.basename(path.join(entry, '../..')));
      const code = await bundle(root, entry, info);
      await replaceExecutable(path.join(root, file), code);
      return { file, bytes: code.length };
    }),
  );
}

async function bundle(root: string, entry: string, info: BuildInfo): Promise<Uint8Array> {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    write: false,
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    // Node keeps the source in memory, so spaces go. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 160,
    banner: { js: PROLOGUE },
    footer: { js: EPILOGUE },
    define: { BUILD_INFO: JSON.stringify(info), 'import.meta.url': '__executable' },
    plugins: [trimClientNode, builtinsOnDemand],
    logLevel: 'silent',
  });
  const [output] = outputFiles;
  if (!output) throw new Error(`esbuild wrote nothing for ${entry}`);
  return output.contents;
}

/** A test may be starting the old file at this moment. */
async function replaceExecutable(file: string, code: Uint8Array): Promise<void> {
  const draft = path.join(file, '../..', `.${path.basename(file)}.${process.pid}`);
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(draft, code, { mode: 0o755 });
  await rename(draft, file);
}
