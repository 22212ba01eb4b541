import { existsSync, mkdtempSync } from 'node:fs';
import path from 'node:path';
import { scrapeMetrics, startChild, type Child, type ControlPlane, type Metrics } from '@yurt/testing';
import type { Balancer } from './balancer.ts';
import { installChart, type InstallOptions, type Release } from './install.ts';
import { watchRefusals } from './refusals.ts';

const PROBE_TIMEOUT_MS = 5000;

export interface ManagerOptions extends InstallOptions {
  /** Another copy of the manager than dist/bin's, such as an installed one. */
  readonly program?: string;
  /** Another address for the same cluster, such as a fault proxy's. */
  readonly server?: string;
  /** Replaces the manager's usual credentials, and `server`. */
  readonly kubeconfig?: string;
  /** These come last, so they override the defaults. Choose controllers and locks by `values`, which the roles follow. */
  readonly args?: readonly string[];
  /** Added to its environment. Undefined removes a variable. */
  readonly env?: NodeJS.ProcessEnv;
}

export interface LogEntry {
  readonly level: string;
  readonly msg: string;
  readonly [field: string]: unknown;
}

/** For tests that wait for a lease to run out. Any shorter, and a busy machine would cost a leader its lock. */
export const SHORT_LEASE: readonly string[] = [
  '--leader-elect-lease-duration=7s',
  '--leader-elect-renew-deadline=6s',
  '--leader-elect-retry-period=500ms',
];

const nameOf = (flag: string): string => flag.replace(/=.*/s, '');

/** The path of a program that hack/build has made. */
export function executable(name: string): string {
  const file = path.resolve(import.meta.dirname, '../../../dist/bin', name);
  if (!existsSync(file)) throw new Error(`${file} is missing: run hack/build`);
  return file;
}

/**
 * Installs the chart if need be, and starts the built manager under its ServiceAccount on free loopback ports, without
 * waiting for it to be up. Managers of one release are replicas of each other. The control plane needs `audit: true`,
 * and the manager ends with it.
 */
export async function startManager(plane: ControlPlane, options: ManagerOptions = {}): Promise<ManagerProcess> {
  return startReplica(plane, await installChart(plane, options), options);
}

/** `startManager` for a release that is already in the cluster. */
export async function startReplica(
  plane: ControlPlane,
  { account, flags, balancer }: Pick<Release, 'account' | 'flags' | 'balancer'>,
  options: Omit<ManagerOptions, keyof InstallOptions> = {},
): Promise<ManagerProcess> {
  const { program = executable('yurt-manager'), server, args = [], env } = options;
  await watchRefusals(plane);
  const kubeconfig = options.kubeconfig ?? (await plane.kubeconfigFor({ serviceAccount: account }, { server }));
  const overrides = [
    `--kubeconfig=${kubeconfig}`,
    '--metrics-addr=127.0.0.1:0',
    '--health-probe-addr=127.0.0.1:0',
    '--webhook-bind-address=127.0.0.1',
    `--webhook-port=${balancer.port}`,
    ...args,
  ];
  // A list flag that is given twice appends.
  const allArgs = [...flags.filter((flag) => !overrides.some((arg) => nameOf(arg) === nameOf(flag))), ...overrides];
  const webhookEnv = {
    WEBHOOK_HOST: '127.0.0.1',
    WEBHOOK_PORT: '0',
    WEBHOOK_CERT_WRITER: 'secret',
    WEBHOOK_CERT_DIR: mkdtempSync(path.join(plane.dir, 'certs-')),
  };
  const child = startChild(program, allArgs, { env: { ...webhookEnv, ...env } });
  plane.beforeStop(() => child.kill());
  return new ManagerProcess(child, balancer);
}

export class ManagerProcess {
  readonly child: Child;
  /** Stops new webhook connections from coming here, as when a pod is deleted. */
  readonly leaveService: () => void;

  constructor(child: Child, balancer: Balancer) {
    this.child = child;
    this.leaveService = balancer.add(async () => {
      await this.#probe();
      return this.webhookPort();
    });
    void child.exited.then(this.leaveService);
  }

  /** Throws if standard error holds anything but log lines, such as a stack trace. */
  get logs(): LogEntry[] {
    const wholeLines = this.child.stderr.split('\n').slice(0, -1);
    return wholeLines.map((line) => JSON.parse(line) as LogEntry);
  }

  get hasLed(): boolean {
    return this.logs.some(({ msg }) => msg === 'became leader');
  }

  /** The first entry, past or future, with this message. */
  async logged(message: string): Promise<LogEntry> {
    return JSON.parse(await this.child.waitForLine(`"msg":${JSON.stringify(message)}`)) as LogEntry;
  }

  /** Its name in the election. Resolves once its caches are full and it is a candidate. */
  async identity(): Promise<string> {
    return String((await this.logged('waiting to lead')).identity);
  }

  async url(server: 'metrics' | 'health probes', urlPath: string): Promise<string> {
    return `http://${String((await this.logged(`serving ${server}`)).address)}${urlPath}`;
  }

  async metrics(): Promise<Metrics> {
    return scrapeMetrics(await this.url('metrics', '/metrics'));
  }

  /** Its own port, behind the balancer. */
  async webhookPort(): Promise<number> {
    return Number(new URL(`https://${String((await this.logged('serving webhooks')).address)}`).port);
  }

  /** Resolves once `/readyz` passes. */
  ready(): Promise<void> {
    return this.child.waitUntil(() => this.#probe());
  }

  async #probe(): Promise<void> {
    if (!this.child.stderr.includes('serving health probes')) throw new Error('it serves no health probes');
    const url = await this.url('health probes', '/readyz');
    const response = await fetch(url, { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    const body = await response.text();
    if (!response.ok) throw new Error(`it is not ready: ${body}`);
  }
}
