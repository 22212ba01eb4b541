import { readdirSync, readlinkSync } from 'node:fs';
import { startManager, type ManagerOptions, type ManagerProcess } from '@yurt/e2e';
import { pause } from '@yurt/kube';
import { eventually, startFaultProxy, type ControlPlane, type FaultProxy } from '@yurt/testing';
import type { Usage } from './flatness.ts';

const RESTART_DELAY_MS = 1000;
const MB = 1024 * 1024;

/** One pod of the Deployment: a manager behind a proxy of its own, started again whenever it exits. */
export class Replica {
  readonly proxy: FaultProxy;
  /** Oldest first. */
  readonly lives: ManagerProcess[];

  static async start(plane: ControlPlane, options: ManagerOptions, signal: AbortSignal): Promise<Replica> {
    const proxy = await startFaultProxy(plane);
    // Made once, because a restart must not need the API server.
    const kubeconfig = await proxy.kubeconfigFor({
      serviceAccount: { namespace: 'kube-system', name: 'yurt-manager' },
    });
    const launch = (): Promise<ManagerProcess> => startManager(plane, { ...options, kubeconfig });
    const replica = new Replica(proxy, await launch());
    const supervision = replica.#supervise(launch, signal);
    plane.beforeStop(() => supervision);
    return replica;
  }

  constructor(proxy: FaultProxy, first: ManagerProcess) {
    this.proxy = proxy;
    this.lives = [first];
  }

  get process(): ManagerProcess {
    return this.lives.at(-1) as ManagerProcess;
  }

  /** By its own account. */
  get isLeading(): boolean {
    const { child } = this.process;
    return child.isRunning && child.stderr.includes('"msg":"became leader"');
  }

  /** Output that is no log line, such as the stack trace of an uncaught error. */
  get crashes(): string[] {
    return this.lives.flatMap(({ child }) => /^[^{\n].*/m.exec(child.stderr)?.[0] ?? []);
  }

  async usage(): Promise<Usage> {
    const metrics = await this.process.metrics();
    return {
      rssMb: (metrics.value('process_resident_memory_bytes') ?? NaN) / MB,
      heapMb: (metrics.value('nodejs_heap_size_used_bytes') ?? NaN) / MB,
      // A descriptor can close between the listing and the look at it.
      sockets: await eventually(() => countSockets(this.process.child.pid), { timeoutMs: 1000 }),
    };
  }

  async #supervise(launch: () => Promise<ManagerProcess>, signal: AbortSignal): Promise<void> {
    for (;;) {
      await this.process.child.exited;
      await pause(RESTART_DELAY_MS, signal);
      if (signal.aborted) return;
      this.lives.push(await launch());
    }
  }
}

function countSockets(pid: number): number {
  const folder = `/proc/${pid}/fd`;
  return readdirSync(folder).filter((fd) => readlinkSync(`${folder}/${fd}`).startsWith('socket:')).length;
}
