import { messageOf } from '@yurt/kube';
import { buildInfo } from '@yurt/runtime';
import yargs, { type Argv } from 'yargs';
import { addRenderCommand } from './app-set/render.ts';
import { CliError } from './errors.ts';
import { spellOutDryRun, textOption } from './flags.ts';
import { addExecCommand } from './exec/command.ts';
import { addNodeCommand } from './node/command.ts';
import { addOtaCommand } from './ota/command.ts';
import { printable, remark } from './output.ts';
import { addPoolCommand } from './pool/command.ts';
import { addRolloutCommand } from './rollout/command.ts';
import type { GlobalFlags } from './session.ts';

/** Each adds one top-level command. */
const COMMANDS: readonly ((cli: Argv<GlobalFlags>) => Argv<GlobalFlags>)[] = [
  addRolloutCommand,
  addRenderCommand,
  addOtaCommand,
  addNodeCommand,
  addPoolCommand,
  addExecCommand,
];

export function defineCli(parser: Argv): Argv<GlobalFlags> {
  const cli: Argv<GlobalFlags> = parser
    .scriptName('kubectl yurt')
    .usage('Operate a fleet of edge nodes.\n\nUsage: $0 COMMAND [flags]')
    .version(`v${buildInfo.version}`)
    .locale('en')
    .updateStrings({ 'Did you mean %s?': 'unknown command; did you mean %s?' })
    .wrap(Math.min(process.stdout.columns || 120, 120))
    // What users type stays text: a node may well be called 007.
    .parserConfiguration({
      'populate--': true,
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'dot-notation': false,
    })
    .options({
      kubeconfig: textOption('Path of the kubeconfig'),
      context: textOption('The kubeconfig context to use'),
      namespace: { ...textOption('The namespace to act in'), alias: 'n' },
    })
    .alias('help', 'h')
    .demandCommand(1, 'name a command; see kubectl yurt --help')
    .recommendCommands()
    .strict()
    .exitProcess(false)
    .fail(false);
  return COMMANDS.reduce((built, add) => add(built), cli);
}

/** Runs one command and gives the exit code. */
export async function runCli(args: readonly string[]): Promise<number> {
  try {
    await defineCli(yargs()).parseAsync(spellOutDryRun(args));
    return Number(process.exitCode ?? 0);
  } catch (error) {
    const lines = messageOf(error).split('\n');
    remark(`error: ${printable(lines.map((line) => line.trim()).join(' '))}`);
    return error instanceof CliError ? error.exitCode : 1;
  }
}
