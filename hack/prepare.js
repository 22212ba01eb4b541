// Builds the executables when npm packs this package or installs it from git.
// This is JavaScript because it runs on the user's Node, which may be 20, before anything is installed.
/* oxlint-disable typescript/no-unsafe-argument, typescript/no-unsafe-assignment, typescript/no-unsafe-call,
   typescript/no-unsafe-member-access, typescript/no-unsafe-return */
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, rmSync, unlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const { name, packageManager } = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));

/** pnpm runs this script after every install in a checkout too. The user agent is inherited, so it cannot tell. */
function isPackaging() {
  const { npm_execpath: client = '', npm_command: command = '' } = process.env;
  return path.basename(client).startsWith('npm') || ['pack', 'publish'].includes(command);
}

function installDependencies() {
  // These describe the installation that called us, and npx would obey them.
  const outerSetting = /^npm_config_(global|prefix|location|dry_run)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !outerSetting.test(key)));
  execFileSync('npx', ['--yes', packageManager, 'install', '--frozen-lockfile', '--ignore-scripts'], {
    cwd: root,
    env: { ...env, CI: 'true' },
    // Standard output is for the report of `npm pack --json`.
    stdio: ['ignore', process.stderr, process.stderr],
  });
}

/** Node 20 cannot run TypeScript, so the build script is compiled first. */
async function build() {
  const esbuild = createRequire(import.meta.url)('esbuild');
  const outfile = path.join(root, `hack/node_modules/.build-${process.pid}.mjs`);
  const entryPoints = [path.join(root, 'hack/src/build/bundle.ts')];
  try {
    await esbuild.build({ entryPoints, outfile, bundle: true, packages: 'external', platform: 'node', format: 'esm' });
    const { buildExecutables } = await import(pathToFileURL(outfile).href);
    await buildExecutables(root);
  } finally {
    rmSync(outfile, { force: true });
  }
}

/**
 * To prepare a git dependency, npm runs itself in a temporary clone. That run inherits --global and links the package
 * to the clone, which is then deleted: npm would report success and leave commands that point nowhere.
 */
function removeLinkToClone() {
  const { _PACOTE_NO_PREPARE_: isClone, npm_config_global_prefix: prefix } = process.env;
  if (!isClone || !prefix) return;
  const installed = path.join(prefix, 'lib/node_modules', name);
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

if (isPackaging()) {
  installDependencies();
  await build();
  removeLinkToClone();
}
