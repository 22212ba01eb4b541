import { CliError } from './errors.ts';

/** As in kubectl, a repeated flag has its last value. */
export function lastOf<T extends string>(value: T | T[]): T {
  return Array.isArray(value) ? (value.at(-1) as T) : value;
}

export interface ValueOption<T> {
  readonly type: 'string';
  readonly requiresArg: true;
  readonly coerce: (value: string | string[]) => T;
  readonly describe: string;
}

export function textOption(describe: string): ValueOption<string> {
  return { type: 'string', requiresArg: true, coerce: lastOf<string>, describe };
}

export function revisionOption(flag: string, describe: string): ValueOption<number> {
  const coerce = (value: string | string[]): number => {
    const text = lastOf(value);
    if (/^\d{1,15}$/.test(text)) return Number(text);
    throw new CliError(`--${flag} takes a revision number, not ${JSON.stringify(text)}`);
  };
  return { type: 'string', requiresArg: true, coerce, describe };
}

export type DryRun = 'none' | 'client' | 'server';

// Not a boolean, which would read `--dry-run=server` as false and act.
export const dryRunOption = {
  type: 'string',
  choices: ['none', 'client', 'server'],
  coerce: lastOf<DryRun>,
  describe: 'Only say what would be done. Alone it means "client"; "server" also asks the API server',
} as const;

/** Keeps a bare `--dry-run` from taking the next word for its value. */
export function spellOutDryRun(args: readonly string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.map((arg, index) => (arg === '--dry-run' && index < end ? '--dry-run=client' : arg));
}

export function dryRunSuffix(dryRun: DryRun): string {
  return { none: '', client: ' (dry run)', server: ' (server dry run)' }[dryRun];
}
