import type { InformerTuning } from '@yurt/informer';
import { KubeClient, loadCredentials, Transport, type RequestRecord } from '@yurt/kube';
import { Registry } from 'prom-client';
import type { Controller } from './controller.ts';
import { FlagValues } from './flags.ts';
import { createLogger } from './log.ts';
import { Manager, type ManagerOptions } from './manager.ts';
import { createCache } from './observed-cache.ts';

export interface TestManagerOptions extends Pick<ManagerOptions, 'election' | 'syncTimeoutMs' | 'drainTimeoutMs'> {
  readonly kubeconfig: string;
  readonly controllers: readonly Controller[];
  /** By name, as they would be typed. */
  readonly flags?: Readonly<Record<string, string>>;
  /** The working namespace. */
  readonly namespace?: string;
  readonly tuning?: Partial<InformerTuning>;
}

export interface TestManager {
  readonly registry: Registry;
  readonly logs: readonly Readonly<Record<string, unknown>>[];
  /** Every request so far that was not a read. */
  readonly writes: readonly RequestRecord[];
  /** Settles as `Manager.run` does. */
  readonly finished: Promise<void>;
  stop(): Promise<void>;
}

/** Runs controllers inside a test's own process, with frozen caches and no rate limit. */
export async function startControllers(options: TestManagerOptions): Promise<TestManager> {
  const logs: Record<string, unknown>[] = [];
  const writes: RequestRecord[] = [];
  const log = createLogger({
    verbosity: 6,
    destination: { write: (line) => logs.push(JSON.parse(line) as Record<string, unknown>) },
  });
  const transport = new Transport(await loadCredentials({ kubeconfig: options.kubeconfig }), {
    observe: (request) => request.method !== 'GET' && writes.push(request),
  });
  const client = new KubeClient(transport);
  const registry = new Registry();
  const manager = new Manager({
    ...options,
    clientFor: (name) => client.with({ userAgent: `yurt-manager/${name}`, fieldManager: name }),
    cache: createCache({ client, log, registry, tuning: { freeze: true, maxBackoffMs: 500, ...options.tuning } }),
    flags: new FlagValues(options.flags),
    namespace: options.namespace ?? 'kube-system',
    log,
    registry,
  });

  const stop = new AbortController();
  const finished = manager.run(stop.signal).finally(() => transport.close());
  // A failure is reported to whoever awaits `finished` or `stop`.
  finished.catch(() => undefined);
  return {
    registry,
    logs,
    writes,
    finished,
    stop() {
      stop.abort();
      return finished;
    },
  };
}
