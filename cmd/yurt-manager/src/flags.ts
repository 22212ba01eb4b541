import { isIP } from 'node:net';
import { LOCK_TYPES } from '@yurt/leader-election';
import {
  booleanFlag,
  durationFlag,
  integerFlag,
  listFlag,
  parseBoolean,
  parseListenAddress,
  stringFlag,
  type Flag,
} from '@yurt/runtime';
import { commonFlags, must, namespaceName, objectName, orEmpty, type Check } from '@yurt/runtime/cli';

export const INDEPENDENT_WEBHOOKS: readonly string[] = ['node', 'pod', 'endpoints', 'endpointslice'];

const FEATURE_GATES = ['RavenL7Proxy', 'AllAlpha', 'AllBeta'];

function each(check: Check<string>): Check<readonly string[]> {
  return (items) => items.flatMap((item) => check(item) ?? []).join('; ') || undefined;
}

const listenAddress = orEmpty(
  must('an address such as :8080 or 127.0.0.1:8080', (text) => text === '0' || Boolean(parseListenAddress(text))),
);
const featureGate = must<string>(`NAME=true or NAME=false for one of ${FEATURE_GATES.join(', ')}`, (text) => {
  const [name = '', value = '', ...more] = text.split('=').map((part) => part.trim());
  return FEATURE_GATES.includes(name) && parseBoolean(value) !== undefined && more.length === 0;
});

export const generalFlags = {
  controllers: listFlag({
    name: 'controllers',
    default: '-nodelifecycle,*',
    help: 'Which controllers run: NAME turns one on, -NAME turns it off, and * turns on the rest. The first mention counts',
  }),
  namespace: stringFlag({
    name: 'working-namespace',
    default: 'kube-system',
    help: "Namespace of the manager's own objects, such as its lock",
    check: namespaceName,
  }),
  featureGates: listFlag({
    name: 'feature-gates',
    default: '',
    help: `NAME=true or NAME=false for ${FEATURE_GATES.join(', ')}. None has an effect`,
    check: each(orEmpty(featureGate)),
  }),
  version: commonFlags.version,
  help: commonFlags.help,
};

export const apiFlags = {
  kubeconfig: commonFlags.kubeconfig,
  qps: integerFlag({
    name: 'rest-config-qps',
    default: '50',
    help: 'Requests per second for each controller; 0 or less means 20',
  }),
  burst: integerFlag({
    name: 'rest-config-burst',
    default: '100',
    help: 'Requests that each controller may send in a burst; 0 or less means 30',
  }),
};

export const servingFlags = {
  metrics: stringFlag({
    name: 'metrics-addr',
    default: ':10271',
    help: 'Address of /metrics; 0 turns it off, and empty means :8080',
    check: listenAddress,
  }),
  health: stringFlag({
    name: 'health-probe-addr',
    default: ':10272',
    help: 'Address of /healthz and /readyz; 0 or empty turns them off',
    check: listenAddress,
  }),
};

export const webhookFlags = {
  port: integerFlag({
    name: 'webhook-port',
    default: '10273',
    help: 'Port of the webhook server, and of the URLs made from WEBHOOK_HOST',
    check: must('a port from 1 to 65535', (port) => port >= 1 && port <= 65_535),
  }),
  bindAddress: stringFlag({
    name: 'webhook-bind-address',
    default: '',
    help: 'IP address of the webhook server; empty means all addresses',
    check: orEmpty(must('an IP address', (text) => isIP(text) !== 0)),
  }),
  disabled: listFlag({
    name: 'disable-independent-webhooks',
    default: '',
    help: `Webhooks to turn off: ${INDEPENDENT_WEBHOOKS.join(', ')}, or * for all four`,
  }),
};

const electionPeriod = (name: string, text: string, help: string): Flag<number> =>
  durationFlag({ name: `leader-elect-${name}`, default: text, help: `${help}; 0 means the default` });

export const electionFlags = {
  enabled: booleanFlag({
    name: 'leader-elect',
    default: 'true',
    help: 'Run controllers only while holding the lock. Turn it off only for a single replica',
  }),
  name: stringFlag({
    name: 'leader-elect-resource-name',
    default: 'yurt-manager',
    help: 'Name of the lock',
    check: objectName,
  }),
  namespace: stringFlag({
    name: 'leader-elect-resource-namespace',
    default: '',
    help: 'Namespace of the lock; empty means the working namespace',
    check: orEmpty(namespaceName),
  }),
  lockType: stringFlag({
    name: 'leader-elect-resource-lock',
    default: 'leases',
    help: `Kind of lock: ${LOCK_TYPES.join(', ')}`,
  }),
  leaseDuration: electionPeriod('lease-duration', '15s', 'How long a standby waits after the last renewal'),
  renewDeadline: electionPeriod('renew-deadline', '10s', 'How long the leader tries to renew before it exits'),
  retryPeriod: electionPeriod('retry-period', '2s', 'Time between attempts to take or renew the lock'),
};

export const loggingFlags = {
  verbosity: commonFlags.verbosity,
  format: commonFlags.format,
  vmodule: listFlag({
    name: 'vmodule',
    default: '',
    help: 'PATTERN=N pairs. Has no effect',
    check: each(orEmpty(must('PATTERN=N', (text) => /^[^=]+=\d+$/.test(text)))),
  }),
  flushFrequency: durationFlag({
    name: 'log-flush-frequency',
    default: '5s',
    help: 'Has no effect: every line is written at once',
  }),
};
