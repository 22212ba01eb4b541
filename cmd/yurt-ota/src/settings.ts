import { isIP } from 'node:net';
import path from 'node:path';
import { durationFlag, integerFlag, stringFlag, type FlagValues, type ListenAddress } from '@yurt/runtime';
import { commonFlags, helpPage, must, objectName, parseArguments, UsageError } from '@yurt/runtime/cli';
import { isLoopback } from './guard.ts';

const folder = must<string>('a folder', (text) => text !== '');
const positive = (ms: number): string | undefined => (ms > 0 ? undefined : 'must be more than 0');

const flags = {
  node: stringFlag({
    name: 'node-name',
    default: '',
    help: 'Name of this node. Required',
    check: (name) => (name === '' ? 'is required: give the name of this node' : objectName(name)),
  }),
  bindAddress: stringFlag({
    name: 'bind-address',
    default: '127.0.0.1',
    help: 'IP address to serve on. One that is not loopback needs --token-file',
    check: must('an IP address', (text) => isIP(text) !== 0),
  }),
  port: integerFlag({
    name: 'serve-port',
    default: '10267',
    help: 'Port to serve on; 0 picks a free one',
    check: must('a port from 0 to 65535', (port) => port >= 0 && port <= 65_535),
  }),
  tokenFile: stringFlag({ name: 'token-file', default: '', help: 'File with the bearer token that callers must send' }),
  stateDir: stringFlag({
    name: 'state-dir',
    default: '/var/lib/yurt-ota',
    help: 'Folder for the saved pod list and the backups of manifests',
    check: folder,
  }),
  manifestDir: stringFlag({
    name: 'manifest-dir',
    default: '/etc/kubernetes/manifests',
    help: "The kubelet's folder of static pod manifests",
    check: folder,
  }),
  saveInterval: durationFlag({
    name: 'save-interval',
    default: '30s',
    help: 'Least time between two writes of the saved pod list',
    check: positive,
  }),
  heartbeatInterval: durationFlag({
    name: 'heartbeat-interval',
    default: '5s',
    help: 'Time between checks that the API server answers',
    check: positive,
  }),
  heartbeatTimeout: durationFlag({
    name: 'heartbeat-timeout',
    default: '3s',
    help: 'How long the API server may take over a check or a read before the node counts as offline',
    check: positive,
  }),
  ...commonFlags,
};
export const allFlags = Object.values(flags);

export interface Settings {
  readonly flags: FlagValues;
  readonly node: string;
  readonly address: Required<ListenAddress>;
  readonly tokenFile?: string;
  readonly kubeconfig: string;
  readonly stateDir: string;
  readonly manifestDir: string;
  readonly saveIntervalMs: number;
  readonly heartbeat: { readonly intervalMs: number; readonly timeoutMs: number };
}

/** Touches nothing outside. Throws a `UsageError` that holds every bad value. */
export function readCommandLine(args: readonly string[]): Settings | 'help' | 'version' {
  const values = parseArguments(args, allFlags);
  const query = (['help', 'version'] as const).find((name) => values.areValid(flags[name]) && values.get(flags[name]));
  if (query) return query;
  if (!values.areValid(...allFlags)) throw new UsageError(...values.problems(allFlags));

  const settings: Settings = {
    flags: values,
    node: values.get(flags.node),
    address: { host: values.get(flags.bindAddress), port: values.get(flags.port) },
    tokenFile: values.get(flags.tokenFile) || undefined,
    kubeconfig: values.get(flags.kubeconfig),
    stateDir: path.resolve(values.get(flags.stateDir)),
    manifestDir: path.resolve(values.get(flags.manifestDir)),
    saveIntervalMs: values.get(flags.saveInterval),
    heartbeat: { intervalMs: values.get(flags.heartbeatInterval), timeoutMs: values.get(flags.heartbeatTimeout) },
  };
  const problems = clashesIn(settings);
  if (problems.length > 0) throw new UsageError(...problems);
  return settings;
}

function clashesIn({ address, tokenFile, stateDir, manifestDir }: Settings): string[] {
  const problems: string[] = [];
  if (!isLoopback(address.host) && !tokenFile) {
    problems.push(`--bind-address: ${address.host} is open to the network, so --token-file is required`);
  }
  if (path.relative(manifestDir, stateDir).split(path.sep)[0] !== '..') {
    problems.push('--state-dir: must be outside --manifest-dir, whose files the kubelet takes for pods');
  }
  return problems;
}

export function helpText(width: number): Promise<string> {
  return helpPage({
    usage: "Usage: yurt-ota --node-name=NAME [flags]\n\nLets a device's owner choose when its pods are updated.",
    groups: [{ title: 'Flags', flags: allFlags }],
    epilogue: "The owner's page is at /, and /openapi.json describes the API.",
    width,
  });
}
