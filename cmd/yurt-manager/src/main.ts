import { buildInfo } from '@yurt/runtime';
import { UsageError } from './arguments.ts';
import { readCommandLine } from './command-line.ts';
import { helpText } from './help.ts';
import { run } from './run.ts';

const MAX_HELP_WIDTH = 120;

const { version, gitCommit, buildDate } = buildInfo;
console.log(`yurt-manager version: v${version} (commit ${gitCommit}, built ${buildDate}, Node.js ${process.version})`);

try {
  const command = readCommandLine(process.argv.slice(2), process.env);
  if (command.kind === 'help') {
    console.log(`\n${await helpText(Math.min(MAX_HELP_WIDTH, process.stdout.columns || MAX_HELP_WIDTH))}`);
  } else if (command.kind === 'run') {
    // Nothing that is still in flight may outlive the lock, so the process does not wait for it.
    process.exit(await run(command.settings));
  }
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  for (const problem of error.problems) console.error(`yurt-manager: ${problem}`);
  console.error("Usage: yurt-manager [flags]. Run 'yurt-manager --help' for the flags.");
  process.exitCode = 1;
}
