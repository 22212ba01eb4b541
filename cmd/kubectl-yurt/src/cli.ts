import { messageOf } from '@yurt/kube';
import { buildInfo } from '@yurt/runtime';
import yargs, { type Argv } from 'yargs';
import { CliError } from './errors.ts';
import { printable, remark } from './output.ts';
import type { GlobalFlags } from './session.ts';

/** Each adds one top-level command. */
const COMMANDS: readonly ((cli: Argv<GlobalFlags>) => Argv<GlobalFlags>)[] = [];

/** Runs one command and gives the exit code. */
export async function runCli(args: readonly string[]): Promise<number> {
  const cli = yargs([...args])
    .scriptName('kubectl yurt')
    .version(`v${buildInfo.version}`)
    .locale('en')
    // What users type stays text: a node may well be called 007.
    .parserConfiguration({
      'populate--': true,
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'dot-notation': false,
    })
    .options({
      kubeconfig: { type: 'string', requiresArg: true, describe: 'Path of the kubeconfig' },
      context: { type: 'string', requiresArg: true, describe: 'The kubeconfig context to use' },
      namespace: { type: 'string', requiresArg: true, alias: 'n', describe: 'The namespace to act in' },
    })
    .alias('help', 'h')
    .demandCommand(1, 'name a command; see kubectl yurt --help')
    .recommendCommands()
    .strict()
    .exitProcess(false)
    .fail(false);

  try {
    await COMMANDS.reduce((built, add) => add(built), cli as Argv<GlobalFlags>).parseAsync();
    return Number(process.exitCode ?? 0);
  } catch (error) {
    remark(`error: ${messageOf(error).split('\n').map(printable).join('\n')}`);
    return error instanceof CliError ? error.exitCode : 1;
  }
}
