import { helpWidth, reportUsageError, versionLine } from '@yurt/runtime/cli';
import { run } from './run.ts';
import { helpText, readCommandLine } from './settings.ts';

try {
  const command = readCommandLine(process.argv.slice(2));
  if (command === 'help') console.log(await helpText(helpWidth()));
  else if (command === 'version') console.log(versionLine('yurt-ota'));
  else process.exit(await run(command));
} catch (error) {
  reportUsageError('yurt-ota', error);
}
