import { NodePools } from '@yurt/apis';
import { Namespaces, Nodes, type Resource } from '@yurt/kube';
import { defineCli } from './cli.ts';
import { readLine, type Line } from './grammar.ts';
import { print, printable } from './output.ts';
import { withSession } from './session.ts';
import { KINDS, KINDS_BY_COMMAND, kindNamed, type Kind } from './target.ts';

/** The last line of an answer tells the shell whether to fall back on file names. */
const FILES = ':0';
const NO_FILES = ':4';
const PATIENCE_MS = 3000;

/** By flag, and by the command whose first argument it is. */
const NAMES: ReadonlyMap<string, Resource> = new Map<string, Resource>([
  ['--namespace', Namespaces],
  ['--node', Nodes],
  ['--pool', NodePools],
  ['pool describe', NodePools],
  ...['get', 'delete', 'location', 'autonomy'].map((verb) => [`node ${verb}`, Nodes] as const),
]);

const TARGETS: ReadonlyMap<string, readonly Kind[]> = new Map<string, readonly Kind[]>([
  ...Object.entries(KINDS_BY_COMMAND),
  ['ota list', KINDS_BY_COMMAND.ota],
  ['ota update', KINDS_BY_COMMAND.ota],
]);

/** Answers as kubectl expects of `kubectl_complete-yurt`. The last argument is the word being typed. */
export async function complete(args: readonly string[]): Promise<void> {
  const before = args.slice(0, -1);
  if (before.includes('--')) return print(NO_FILES);
  const last = args.at(-1) ?? '';
  const [, joinedFlag, partial = last] = /^--([^=]+)=(.*)$/.exec(last) ?? [];
  const line = readLine(defineCli, before);
  const flag = joinedFlag ?? line.pending;
  if (flag === 'kubeconfig') return print(FILES);

  // An error would land in the middle of the user's command line.
  const candidates = await candidatesFor(line, flag, partial).catch(() => []);
  for (const candidate of candidates) if (candidate.startsWith(partial)) print(candidate);
  print(NO_FILES);
}

async function candidatesFor(line: Line, flag: string | undefined, partial: string): Promise<string[]> {
  const { commands, options } = line.grammar;
  if (flag) return options.get(flag)?.choices?.map(String) ?? namesOf(NAMES.get(`--${flag}`), line);
  if (partial.startsWith('-')) return [...options].map(([name, { describe = '' }]) => `--${name}\t${describe}`);
  if (line.positionals.length > 0) return [];
  if (commands.size > 0) return [...commands].map(([name, { describe }]) => `${name}\t${describe}`);
  const kinds = TARGETS.get(line.command);
  return kinds ? targetsOf(kinds, line, partial) : namesOf(NAMES.get(line.command), line);
}

async function targetsOf(kinds: readonly Kind[], line: Line, partial: string): Promise<string[]> {
  const [, typed] = /^([^/]+)\//.exec(partial) ?? [];
  const wanted = kinds.filter((kind) => (typed ? kindNamed(typed) === kind : kind.startsWith(partial)));
  const lists = wanted.map(async (kind) => {
    // A kind that is not installed, or not for this user to see, must not hide the others.
    const names = await namesOf(KINDS[kind].resource, line).catch(() => []);
    return names.map((name) => `${typed ?? kind}/${name}`);
  });
  return (await Promise.all(lists)).flat();
}

async function namesOf(resource: Resource | undefined, { values }: Line): Promise<string[]> {
  let names: string[] = [];
  if (!resource) return names;
  await withSession(values, async ({ client, namespace }) => {
    const objects = await client.with({ signal: AbortSignal.timeout(PATIENCE_MS) }).list(resource, { namespace });
    names = objects.map(({ metadata }) => printable(metadata.name));
  });
  return names;
}
