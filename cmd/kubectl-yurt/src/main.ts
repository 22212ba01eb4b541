import { runCli } from './cli.ts';

// A reader such as `head` may leave early, which is no failure of ours.
process.stdout.on('error', () => process.exit(0));
process.exitCode = await runCli(process.argv.slice(2));
