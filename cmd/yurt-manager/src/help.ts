import type { Flag } from '@yurt/runtime';
import yargs from 'yargs';
import { controllers, flagGroups, unimplemented, type ControllerEntry } from './catalogue.ts';
import { generalFlags } from './flags.ts';

const USAGE = `Usage: yurt-manager [flags]

Runs the controllers of an edge fleet. Give a value as --flag=value or --flag value; a boolean takes only the first form.`;

export function helpText(width: number): Promise<string> {
  const page = yargs().scriptName('yurt-manager').help(false).version(false).detectLocale(false).wrap(width);
  for (const { title, flags } of flagGroups) {
    for (const flag of flags) page.option(flag.name, { group: `${title}:`, describe: describe(flag) });
  }
  return page.alias(generalFlags.help.name, 'h').usage(USAGE).epilogue(controllerList()).getHelp();
}

function describe({ help, type, default: text }: Flag): string {
  return `${help} (${type}${text ? `, default ${text}` : ''})`;
}

function controllerList(): string {
  const line = ({ name, aliases }: ControllerEntry): string => `  ${[name, ...aliases].join(', ')}`;
  return [
    'Controllers and their aliases:',
    ...controllers.flatMap((controller) => [line(controller), `      ${controller.summary}`]),
    '',
    'Not implemented (skipped under *, and accepted as -NAME):',
    ...unimplemented.map(line),
  ].join('\n');
}
