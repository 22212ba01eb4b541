import { readFileSync } from 'node:fs';
import path from 'node:path';
import { executable } from '@yurt/e2e';
import { eventually, scrapeMetrics, startChild, type Child, type ControlPlane, type Metrics } from '@yurt/testing';

export type Side = 'ours' | 'peer';
export const SIDES: readonly Side[] = ['ours', 'peer'];

/** Our defaults, which the peer is given too. */
export const GRACE_MS = 40_000;
const PEER_SETTINGS = ['--kube-api-qps=50', '--kube-api-burst=100', `--node-monitor-grace-period=${GRACE_MS}ms`];
const TICKS_PER_SECOND = 100;

let serial = 0;

/** A process that is being measured, through /proc. */
export class Subject {
  readonly child: Child;
  readonly #startedAt = performance.now();
  readonly #syncedLine: RegExp;

  constructor(child: Child, syncedLine: RegExp) {
    this.child = child;
    this.#syncedLine = syncedLine;
  }

  get peakMegabytes(): number {
    const [, kibibytes] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${this.child.pid}/status`, 'utf8')) ?? [];
    return (Number(kibibytes) * 1024) / 1e6;
  }

  /** User and system time of all its threads. */
  get cpuSeconds(): number {
    const fields = readFileSync(`/proc/${this.child.pid}/stat`, 'utf8')
      .replace(/^.*\) /, '')
      .split(' ');
    return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
  }

  /** Gives the seconds since its start. */
  async synced(): Promise<number> {
    await this.until(`the log line ${this.#syncedLine}`, () => this.#syncedLine.test(this.child.output));
    return (performance.now() - this.#startedAt) / 1000;
  }

  /** Polls often, since these waits are what is timed. */
  async until(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
    const check = async (): Promise<void> => {
      if (!(await condition()))
        throw new Error(`no sign of ${what} from ${this.child.name}:\n${this.child.output.slice(-2000)}`);
    };
    await eventually(check, { intervalMs: 10, timeoutMs: 600_000, giveUp: () => !this.child.isRunning });
  }

  /** Ours only. */
  async address(server: 'metrics' | 'webhooks'): Promise<string> {
    return (JSON.parse(await this.child.waitForLine(`"serving ${server}"`)) as { address: string }).address;
  }

  /** Ours only. */
  async metrics(): Promise<Metrics> {
    return scrapeMetrics(`http://${await this.address('metrics')}/metrics`);
  }
}

export interface OurOptions {
  readonly args: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
  /** Replicas share one. By default each process leads by itself. */
  readonly lock?: string;
}

/** The built executable with its default settings, but for ports. */
export function startOurs(plane: ControlPlane, { args, env, lock = `bench-${++serial}` }: OurOptions): Subject {
  const flags = [
    `--kubeconfig=${plane.kubeconfig}`,
    '--metrics-addr=127.0.0.1:0',
    '--health-probe-addr=127.0.0.1:0',
    '--webhook-bind-address=127.0.0.1',
    `--leader-elect-resource-name=${lock}`,
    ...args,
  ];
  const webhooks = { WEBHOOK_HOST: '127.0.0.1', WEBHOOK_PORT: '0', WEBHOOK_CERT_DIR: certificateDir(plane) };
  return new Subject(
    startChild(executable('yurt-manager'), flags, { env: { ...webhooks, ...env } }),
    /caches have synced/,
  );
}

export const certificateDir = (plane: ControlPlane): string => path.join(plane.dir, 'webhook-certs');

/** With no lock it skips the election, which would only add to its start. */
export function startPeer(plane: ControlPlane, controller: 'nodelifecycle' | 'daemonset', lock?: string): Subject {
  const flags = [
    `--kubeconfig=${plane.kubeconfig}`,
    `--controllers=${controller}`,
    '--secure-port=0',
    `--flex-volume-plugin-dir=${path.join(plane.dir, 'volume-plugins')}`,
    ...(lock ? [`--leader-elect-resource-name=${lock}`] : ['--leader-elect=false']),
    ...PEER_SETTINGS,
  ];
  const name = controller === 'daemonset' ? 'daemon sets' : 'taint';
  return new Subject(
    startChild('kube-controller-manager', flags),
    new RegExp(`Caches are synced.*controller="${name}"`),
  );
}

export function startLifecycle(plane: ControlPlane, side: Side, lock?: string): Subject {
  return side === 'peer'
    ? startPeer(plane, 'nodelifecycle', lock)
    : startOurs(plane, { args: ['--controllers=nodelifecycle', '--disable-independent-webhooks=*'], lock });
}
