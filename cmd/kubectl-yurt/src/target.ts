import { YurtAppSets, YurtStaticSets } from '@yurt/apis';
import { DaemonSets, ref, type KubeObject, type Resource } from '@yurt/kube';
import { CliError } from './errors.ts';
import type { Session } from './session.ts';

/** By the short name that help and completion use. */
export const KINDS = {
  ds: { resource: DaemonSets, spelling: /^(ds|daemonsets?)((\.v1)?\.apps)?$/i },
  yas: { resource: YurtAppSets, spelling: /^(yas|yurtappsets?)((\.v1beta1)?\.apps\.openyurt\.io|\.apps)?$/i },
  yss: { resource: YurtStaticSets, spelling: /^(yss|yurtstaticsets?)((\.v1alpha1)?\.apps\.openyurt\.io|\.apps)?$/i },
} as const;

export type Kind = keyof typeof KINDS;

/** The kinds that each command takes. */
export const KINDS_BY_COMMAND = {
  'rollout status': ['ds', 'yas', 'yss'],
  'rollout history': ['ds', 'yas'],
  'rollout undo': ['ds', 'yas'],
  'rollout plan': ['ds'],
  'rollout pause': ['ds'],
  'rollout resume': ['ds'],
  render: ['yas'],
  ota: ['ds'],
  exec: ['ds'],
} as const satisfies Record<string, readonly Kind[]>;

export type Command = keyof typeof KINDS_BY_COMMAND;

export interface Target<C extends Command> {
  readonly kind: (typeof KINDS_BY_COMMAND)[C][number];
  readonly name: string;
}

/** What to do instead, where someone may well expect the command to work. */
const ALTERNATIVES: Partial<Record<`${Command} ${Kind}`, string>> = {
  'rollout history yss': 'it keeps no history',
  'rollout undo yss': 'it keeps no history, so apply the earlier manifest',
  'rollout pause yss': 'set spec.upgradeStrategy.maxUnavailable to 0',
  'rollout resume yss': 'raise spec.upgradeStrategy.maxUnavailable, and delete any failed worker',
  'rollout plan yas': 'all pools are updated at once, and "render" shows what each gets',
  'rollout pause yas': 'all pools are updated at once',
  'rollout resume yas': 'all pools are updated at once',
};

export function kindNamed(word: string): Kind | undefined {
  return (Object.keys(KINDS) as Kind[]).find((kind) => KINDS[kind].spelling.test(word));
}

/** Reads `ds/NAME` or `daemonset NAME`, as kubectl does. */
export function parseTarget<C extends Command>(command: C, words: readonly string[]): Target<C> {
  const [word = '', name, ...rest] = words.flatMap((each) => each.split('/'));
  const kinds: readonly Kind[] = KINDS_BY_COMMAND[command];
  const kind = kindNamed(word);
  if (!kind || !name || rest.length > 0) {
    const expected = either(kinds.map((each) => KINDS[each].resource.kind));
    throw new CliError(`expected a ${expected}, as in ${usageOf(command)}, but got ${JSON.stringify(words.join(' '))}`);
  }
  if (kinds.includes(kind)) return { kind, name };
  const advice = ALTERNATIVES[`${command as Command} ${kind}`] ?? `it takes ${usageOf(command)}`;
  throw new CliError(`"${command}" does not apply to a ${KINDS[kind].resource.kind}: ${advice}`);
}

interface TargetArgument {
  readonly type: 'string';
  readonly array: true;
  readonly demandOption: true;
  readonly describe: string;
}

export function targetArgument(command: Command): TargetArgument {
  return { type: 'string', array: true, demandOption: true, describe: usageOf(command) };
}

/** Such as `ds/NAME or yas/NAME`. */
function usageOf(command: Command): string {
  return either(KINDS_BY_COMMAND[command].map((kind) => `${kind}/NAME`));
}

function either(choices: readonly string[]): string {
  return [choices.slice(0, -1).join(', '), choices.at(-1)].filter(Boolean).join(' or ');
}

/** Such as `daemonset`. */
export function nounOf({ kind }: Resource): string {
  return kind.toLowerCase();
}

export async function readTarget<T extends KubeObject>(
  { client, namespace }: Session,
  resource: Resource<T>,
  name: string,
): Promise<T> {
  const object = await client.find(resource, ref(name, namespace));
  if (!object) throw new CliError(`${nounOf(resource)} "${name}" does not exist in namespace "${namespace}"`);
  return object;
}
