import { CliError } from './errors.ts';

const DAEMON_SET = /^(ds|daemonsets?)(\.apps|\.v1\.apps)?$/i;

export function isDaemonSetKind(word: string): boolean {
  return DAEMON_SET.test(word);
}

/** Reads `ds/NAME` or `daemonset NAME`, as kubectl does. */
export function daemonSetName(words: readonly string[]): string {
  const [kind = '', name, ...rest] = words.flatMap((word) => word.split('/'));
  if (isDaemonSetKind(kind) && name && rest.length === 0) return name;
  throw new CliError(`expected a DaemonSet, as in ds/NAME, but got ${JSON.stringify(words.join(' '))}`);
}
