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
const TEXT_KEYS = [...FILE_KEYS, ...FILE_KEYS.map((key) => `${key}-data`), 'server', 'token', 'namespace', 'user'];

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
      if (!entry) continue;
      const settings = isRecord(entry[section]) ? entry[section] : {};
      const problem = typeProblem(settings);
      if (problem) fail(`${section} "${name}": ${problem}`);
      return normalized(settings, path.dirname(file));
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

// A value of the wrong type would be ignored or turned into nonsense, and fail far from its cause.
function typeProblem(settings: Settings): string | undefined {
  const isNot = (type: string) => (key: string) =>
    (settings[key] ?? undefined) !== undefined && typeof settings[key] !== type;
  const notText = TEXT_KEYS.find(isNot('string'));
  if (notText) return `${notText} must be text`;
  return isNot('boolean')('insecure-skip-tls-verify') ? 'insecure-skip-tls-verify must be true or false' : undefined;
}

function normalized(written: Settings, folder: string): Settings {
  // A YAML block ends in a line break, which is never part of a token.
  const settings: Settings = { ...written, token: textOf(written.token)?.trim() };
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
