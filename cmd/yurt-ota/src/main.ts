import { setFlagsFromString } from 'node:v8';
import { helpWidth, reportUsageError, versionLine } from '@yurt/runtime/cli';
import { run } from './run.ts';
import { helpText, readCommandLine } from './settings.ts';

// On a small device memory counts for more than speed: keep the young heap at its first size, and do without the
// optimizing compilers, whose code and work space cost more than all the pods.
setFlagsFromString('--semi-space-growth-factor=1');
setFlagsFromString('--optimize-for-size');
setFlagsFromString('--no-opt');
setFlagsFromString('--no-maglev');

try {
  const command = readCommandLine(process.argv.slice(2));
  if (command === 'help') console.log(await helpText(helpWidth()));
  else if (command === 'version') console.log(versionLine('yurt-ota'));
  else process.exit(await run(command));
} catch (error) {
  reportUsageError('yurt-ota', error);
}
