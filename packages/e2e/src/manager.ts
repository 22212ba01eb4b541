import { existsSync } from 'node:fs';
import path from 'node:path';
import { scrapeMetrics, startChild, type Child, type ControlPlane, type Metrics } from '@yurt/testing';

export interface ManagerOptions {
  /** The working namespace, which holds the lock. Managers in one namespace are replicas of each other. */
  readonly namespace?: string;
  /** Another address for the same cluster, such as a fault proxy's. */
  readonly server?: string;
  /** Replaces the manager's usual credentials, and `server`. */
  readonly kubeconfig?: string;
  /** These come last, so they override the defaults. */
  readonly args?: readonly string[];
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

/** The path of a program that hack/build has made. */
export function executable(name: string): string {
  const file = path.resolve(import.meta.dirname, '../../../dist/bin', name);
  if (!existsSync(file)) throw new Error(`${file} is missing: run hack/build`);
  return file;
}

/** Starts the built manager on free loopback ports, without waiting for it to be up. It ends with the control plane. */
export async function startManager(plane: ControlPlane, options: ManagerOptions = {}): Promise<ManagerProcess> {
  const { namespace = 'kube-system', server, args = [] } = options;
  const kubeconfig = options.kubeconfig ?? (await plane.kubeconfigFor(plane.admin, { server }));
  const child = startChild(executable('yurt-manager'), [
    `--kubeconfig=${kubeconfig}`,
    `--working-namespace=${namespace}`,
    '--metrics-addr=127.0.0.1:0',
    '--health-probe-addr=127.0.0.1:0',
    '--webhook-bind-address=127.0.0.1',
    ...args,
  ]);
  plane.beforeStop(() => child.kill());
  return new ManagerProcess(child);
}

export class ManagerProcess {
  readonly child: Child;

  constructor(child: Child) {
    this.child = child;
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
}
