import { existsSync, readdirSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { build } from 'esbuild';
import { readBuildInfo, type BuildInfo } from './build-info.ts';
import { NOTICES_FILE, noticesFor } from './notices.ts';
import { builtinsOnDemand, trimClientNode } from './plugins.ts';

export interface Executable {
  readonly file: string;
  readonly bytes: number;
}

interface Bundle {
  readonly code: Uint8Array;
  readonly sources: readonly string[];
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

/** Bundles each cmd/NAME/src/main.ts into dist/bin/NAME. An install from git runs this on Node 20 too. */
export async function buildExecutables(root: string): Promise<Executable[]> {
  const entries = readdirSync(path.join(root, 'cmd'))
    .map((name) => `cmd/${name}/src/main.ts`)
    .filter((entry) => existsSync(path.join(root, entry)))
    .toSorted();
  if (entries.length === 0) throw new Error(`there is no cmd/*/src/main.ts in ${root}`);
  const info = readBuildInfo(root);
  const built = await Promise.all(
    entries.map(async (entry) => {
      const file = path.join('dist/bin', path.basename(path.join(entry, '../..')));
      const { code, sources } = await bundle(root, entry, info);
      await replaceFile(root, file, code, 0o755);
      return { file, bytes: code.length, sources };
    }),
  );
  const bundled = built.flatMap(({ sources }) => sources);
  await replaceFile(root, NOTICES_FILE, noticesFor(root, bundled), 0o644);
  return built.map(({ file, bytes }) => ({ file, bytes }));
}

async function bundle(root: string, entry: string, info: BuildInfo): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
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
  return {
    code: output.contents,
    sources: Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs)),
  };
}

/** A test may be starting the old file at this moment. */
async function replaceFile(root: string, file: string, content: Uint8Array | string, mode: number): Promise<void> {
  const draft = path.join(root, 'dist', `.${path.basename(file)}.${process.pid}`);
  await mkdir(path.join(root, path.dirname(file)), { recursive: true });
  await writeFile(draft, content, { mode });
  await rename(draft, path.join(root, file));
}
