import { setFlagsFromString } from 'node:v8';
import { helpWidth, reportUsageError, versionLine } from '@yurt/runtime/cli';
import { readCommandLine } from './command-line.ts';
import { helpText } from './help.ts';
import { run } from './run.ts';

// V8 takes a filling cache for a reason to grow the young heap, by tens of megabytes that it then keeps.
setFlagsFromString('--semi-space-growth-factor=1');
// A heap that small is collected sooner than helper threads can be woken.
setFlagsFromString('--no-parallel-scavenge');

console.log(versionLine('yurt-manager'));

try {
  const command = readCommandLine(process.argv.slice(2), process.env);
  if (command.kind === 'help') {
    console.log(`\n${await helpText(helpWidth())}`);
  } else if (command.kind === 'run') {
    // Nothing that is still in flight may outlive the lock, so the process does not wait for it.
    process.exit(await run(command.settings));
  }
} catch (error) {
  reportUsageError('yurt-manager', error);
}
