import { readFileSync } from 'node:fs';
import path from 'node:path';
import { LineCounter, parseDocument } from 'yaml';
import { CredentialsError, messageOf } from './errors.ts';
import { isRecord } from './objects.ts';

export type Settings = Record<string, unknown>;

/** What one context of a kubeconfig comes to, under the kubeconfig's own keys, with absolute paths. */
export interface Selection {
  readonly cluster: Settings;
  readonly user: Settings;
  readonly namespace?: string;
}

const FILE_KEYS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile'];

/**
 * Merges files as kubectl does: the first to set a name or `current-context` wins. client-node's own loader
 * refuses a name that two files share, drops `tokenFile`, and quotes the file, secrets included, in syntax errors.
 */
export function selectContext(files: readonly string[], contextName?: string): Selection {
  const documents = files.map((file) => ({ file, root: readDocument(file) }));
  const fail = (problem: string): never => {
    throw new CredentialsError(`kubeconfig ${files.join(path.delimiter)}: ${problem}`);
  };
  const lookUp = (section: 'context' | 'cluster' | 'user', name: string): Settings => {
    for (const { file, root } of documents) {
      const entries = root[`${section}s`];
      const entry = Array.isArray(entries) ? entries.filter(isRecord).find((it) => it.name === name) : undefined;
      if (entry) return withAbsolutePaths(entry[section], path.dirname(file));
    }
    return fail(`there is no ${section} named "${name}"`);
  };

  const name =
    contextName ??
    documents.map(({ root }) => textOf(root['current-context'])).find(Boolean) ??
    fail('current-context is not set');
  const context = lookUp('context', name);
  const userName = textOf(context.user);
  return {
    cluster: lookUp('cluster', textOf(context.cluster) ?? fail(`context "${name}" names no cluster`)),
    user: userName ? lookUp('user', userName) : {},
    namespace: textOf(context.namespace),
  };
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

function readDocument(file: string): Settings {
  const lineCounter = new LineCounter();
  const document = parseDocument(readText(file), { lineCounter, prettyErrors: false, merge: true, logLevel: 'silent' });
  const [error] = document.errors;
  if (error) {
    // The parser's own message may quote the line, and the line may be a token.
    const problem = error.code.toLowerCase().replaceAll('_', ' ');
    const { line } = lineCounter.linePos(error.pos[0]);
    throw new CredentialsError(`kubeconfig ${file}: line ${line} is not valid YAML (${problem})`);
  }
  let root: unknown;
  try {
    root = document.toJS() ?? {};
  } catch {
    throw new CredentialsError(`kubeconfig ${file}: a YAML alias cannot be resolved`);
  }
  if (!isRecord(root)) throw new CredentialsError(`kubeconfig ${file}: expected clusters, users and contexts`);
  return root;
}

function readText(file: string): string {
  try {
    const bytes = readFileSync(file);
    // PowerShell's `>` writes UTF-16.
    const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
    return new TextDecoder(encoding).decode(bytes);
  } catch (cause) {
    throw new CredentialsError(`kubeconfig ${file} cannot be read: ${messageOf(cause)}`, { cause });
  }
}

function withAbsolutePaths(value: unknown, folder: string): Settings {
  const settings = isRecord(value) ? { ...value } : {};
  for (const key of FILE_KEYS) {
    const file = textOf(settings[key]);
    // Inline data wins over a file.
    if (file) settings[key] = settings[`${key}-data`] ? undefined : path.resolve(folder, file);
  }
  const { exec } = settings;
  if (isRecord(exec) && typeof exec.command === 'string' && exec.command.includes('/')) {
    settings.exec = { ...exec, command: path.resolve(folder, exec.command) };
  }
  return settings;
}
