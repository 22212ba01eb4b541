import path from 'node:path';
import { runCli } from './cli.ts';
import { complete } from './completion.ts';
import { remark } from './output.ts';

const KILLED_BY_SIGPIPE = 141;

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early. That needs no message, but the work was not finished.
  if (error.code === 'EPIPE') process.exit(KILLED_BY_SIGPIPE);
  remark(`error: cannot write the output: ${error.message}`);
  process.exit(1);
});

const [, program = '', ...args] = process.argv;
if (path.basename(program) === 'kubectl_complete-yurt') await complete(args);
else if (args[0] === '__complete') await complete(args.slice(1));
else process.exitCode = await runCli(args);
