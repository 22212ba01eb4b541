import type { Argv, Options } from 'yargs';

type Builder = (cli: Argv) => unknown;

/** What may follow one command. */
export interface Grammar {
  readonly commands: Map<string, { readonly describe: string; readonly builder?: Builder }>;
  readonly options: Map<string, Options>;
}

/**
 * Reads a command's definition by showing its builder a stand-in for the parser. yargs' own completion parses the line,
 * and may then run it; here no handler is even kept.
 */
function grammarOf(builder: Builder | undefined, inherited?: Grammar['options']): Grammar {
  const grammar: Grammar = { commands: new Map(), options: new Map(inherited) };
  const recorders: Record<string | symbol, unknown> = {
    command(usage: string | readonly string[], describe: string | false, inner: unknown) {
      const [name] = [usage].flat().join(' ').split(' ');
      if (!name || !describe) return stand;
      grammar.commands.set(name, { describe, builder: typeof inner === 'function' ? (inner as Builder) : undefined });
      return stand;
    },
    options(options: Record<string, Options>) {
      for (const [name, option] of Object.entries(options)) grammar.options.set(name, option);
      return stand;
    },
    option(name: string, option: Options) {
      grammar.options.set(name, option);
      return stand;
    },
  };
  const stand: Argv = new Proxy({} as Argv, { get: (_, method) => recorders[method] ?? (() => stand) });
  builder?.(stand);
  return grammar;
}

/** A command line as far as it has been typed. */
export interface Line {
  readonly grammar: Grammar;
  /** Such as `rollout status`. */
  readonly command: string;
  readonly positionals: readonly string[];
  readonly values: Readonly<Record<string, string>>;
  /** The flag whose value comes next. */
  readonly pending?: string;
}

export function readLine(root: Builder, words: readonly string[]): Line {
  let grammar = grammarOf(root);
  let pending: string | undefined;
  const path: string[] = [];
  const positionals: string[] = [];
  const values: Record<string, string> = {};
  for (const word of words) {
    const [, flag, value] = /^--?([^=]+)(?:=(.*))?$/.exec(word) ?? [];
    const command = grammar.commands.get(word);
    if (pending) {
      values[pending] = word;
      pending = undefined;
    } else if (flag) {
      const [name, option] = [...grammar.options].find(([long, { alias }]) => flag === long || flag === alias) ?? [];
      if (name && value !== undefined) values[name] = value;
      // Alone, --dry-run is complete.
      else if (option?.type !== 'boolean' && name !== 'dry-run') pending = name;
    } else if (command) {
      path.push(word);
      grammar = grammarOf(command.builder, grammar.options);
    } else {
      positionals.push(word);
    }
  }
  return { grammar, command: path.join(' '), positionals, values, pending };
}
