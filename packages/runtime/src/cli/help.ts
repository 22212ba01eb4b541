import yargs from 'yargs';
import { buildInfo } from '../build-info.ts';
import type { Flag } from '../flags.ts';

const MAX_HELP_WIDTH = 120;

export interface HelpPage {
  readonly usage: string;
  readonly groups: readonly { readonly title: string; readonly flags: readonly Flag[] }[];
  readonly epilogue: string;
  readonly width: number;
}

export function helpPage({ usage, groups, epilogue, width }: HelpPage): Promise<string> {
  const page = yargs().help(false).version(false).detectLocale(false).wrap(width);
  for (const { title, flags } of groups) {
    for (const flag of flags) page.option(flag.name, { group: `${title}:`, describe: describe(flag) });
  }
  return page.alias('help', 'h').usage(usage).epilogue(epilogue).getHelp();
}

export function helpWidth(): number {
  return Math.min(MAX_HELP_WIDTH, process.stdout.columns || MAX_HELP_WIDTH);
}

export function versionLine(program: string): string {
  const { version, gitCommit, buildDate } = buildInfo;
  return `${program} version: v${version} (commit ${gitCommit}, built ${buildDate}, Node.js ${process.version})`;
}

function describe({ help, type, default: text }: Flag): string {
  return `${help} (${type}${text ? `, default ${text}` : ''})`;
}
