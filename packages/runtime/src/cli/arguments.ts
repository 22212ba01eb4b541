import yargs from 'yargs';
import { FlagValues, type Flag } from '../flags.ts';
import { nearestHint } from './hint.ts';

/** The command line is wrong, in one way or in several. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
  readonly problems: readonly string[];

  constructor(...problems: string[]) {
    super(problems.join('\n'));
    this.problems = problems;
  }
}

/** Sorts arguments by flag, as Go's pflag does. Values stay text until their flag reads them. */
export function parseArguments(args: readonly string[], flags: readonly Flag[]): FlagValues {
  const { _: positionals, ...given } = yargs()
    .help(false)
    .version(false)
    .detectLocale(false)
    .parserConfiguration({
      'boolean-negation': false,
      'camel-case-expansion': false,
      'parse-positional-numbers': false,
      // A value can start with a dash, as in `--controllers -nodepool,*`.
      'nargs-eats-options': true,
    })
    .options(Object.fromEntries(flags.map(({ name }) => [name, { type: 'string', nargs: 1 } as const])))
    .updateStrings({ 'Not enough arguments following: %s': '--%s needs a value' })
    .fail((message) => {
      throw new UsageError(message);
    })
    .parseSync(toLongForms(args, flags));

  const stray = positionals.find((argument) => argument !== '');
  if (stray !== undefined) {
    throw new UsageError(`unexpected argument ${JSON.stringify(stray)}; give values as --flag=value`);
  }
  return new FlagValues(given as Record<string, string | string[] | undefined>);
}

/** Settles what yargs reads differently from pflag: short forms, and booleans, which never take the next argument. */
function toLongForms(args: readonly string[], flags: readonly Flag[]): string[] {
  const rest = [...args];
  const result: string[] = [];
  for (let argument = rest.shift(); argument !== undefined; argument = rest.shift()) {
    if (argument === '--') return [...result, argument, ...rest];
    if (!argument.startsWith('-') || argument === '-') {
      result.push(argument);
      continue;
    }

    const long = argument.replace(/^-h(?==|$)/, '--help').replace(/^-v(=|(?=[\d+-]))|^-v$/, expandVerbosity);
    const [spelling = ''] = long.split('=', 1);
    const flag = flags.find(({ name }) => `--${name}` === spelling);
    if (!flag) {
      const names = flags.map(({ name }) => name);
      const hint = nearestHint(spelling.replace(/^-+/, ''), names, '--');
      throw new UsageError(`unknown flag ${JSON.stringify(spelling)}; ${hint}`);
    }
    if (long !== spelling) result.push(long);
    else if (flag.type === 'bool') result.push(`${long}=true`);
    else result.push(long, ...rest.splice(0, 1));
  }
  return result;
}

const expandVerbosity = (_: string, separator?: string): string => (separator === undefined ? '--v' : '--v=');

/** For the `catch` around a program's `main`: prints a `UsageError` and sets the exit code. Other errors pass on. */
export function reportUsageError(program: string, error: unknown): void {
  if (!(error instanceof UsageError)) throw error;
  for (const problem of error.problems) console.error(`${program}: ${problem}`);
  console.error(`Usage: ${program} [flags]. Run '${program} --help' for the flags.`);
  process.exitCode = 1;
}
