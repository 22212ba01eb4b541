import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { executable } from '@yurt/e2e';
import { messageOf } from '@yurt/kube';
import { attemptAll } from '@yurt/runtime';
import { run, tempDir } from '@yurt/testing';
import { parseOptions, USAGE, type Options } from './options.ts';
import { plant } from './plants.ts';
import { runSeed, type Outcome } from './run.ts';

const SHOWN_VIOLATIONS = 8;

/** A copy, so that a build during the run changes nothing. */
function copyManager(bug?: string): string {
  const bundle = readFileSync(executable('yurt-manager'), 'utf8');
  const program = path.join(tempDir('yurt-chaos').path, 'yurt-manager');
  writeFileSync(program, bug === undefined ? bundle : plant(bundle, bug), { mode: 0o755 });
  return program;
}

async function runSeeds(options: Options): Promise<boolean> {
  const program = copyManager(options.plant);
  console.log((await run(program, ['--version'])).stdout.trim());
  const failed: number[] = [];
  const tasks = options.seeds.map((seed) => async () => {
    const startedAt = performance.now();
    const log = (line: string): void => {
      if (options.verbose) console.log(`seed ${seed}: ${line}`);
    };
    const { notes, violations } = await runSeed({ ...options, program, seed, log }).catch(
      (error: unknown): Outcome => ({ notes: [], violations: [`the run broke off: ${messageOf(error)}`] }),
    );
    if (violations.length > 0) failed.push(seed);
    const verdict = violations.length > 0 ? `FAILED (violations: ${violations.length})` : 'passed';
    const heading = `seed ${seed} ${verdict} in ${Math.round((performance.now() - startedAt) / 1000)} s`;
    console.log([heading, ...notes, ...violations.slice(0, SHOWN_VIOLATIONS)].join('\n  '));
  });
  await attemptAll(tasks, options.jobs);
  const failures = failed.length > 0 ? `; failed: ${failed.join(', ')}` : '';
  console.log(`${tasks.length - failed.length} of ${tasks.length} passed${failures}`);
  return failed.length === 0;
}

try {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) console.log(USAGE);
  else process.exitCode = (await runSeeds(options)) ? 0 : 1;
} catch (error) {
  console.error(`hack/chaos: ${messageOf(error)}`);
  process.exitCode = 2;
}
