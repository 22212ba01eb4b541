import { sleep } from '@yurt/kube';
import type { ControlPlane, Rule } from '@yurt/testing';
import type { Replica } from './replica.ts';
import type { FaultKind, Step } from './schedule.ts';
import type { Workload } from './workload.ts';

export interface Stage {
  readonly plane: ControlPlane;
  readonly workload: Workload;
  readonly replica: Replica;
}

/** Resolves once the fault is over. */
type Fault = (stage: Stage, step: Step) => Promise<unknown>;

const WATCHED = ['/pods', '/pods', '/nodes', '/leases', '/daemonsets', '/controllerrevisions'];

async function during(ms: number, rule: Rule): Promise<void> {
  await sleep(ms);
  rule.release();
}

export const FAULTS: Readonly<Record<FaultKind, Fault>> = {
  kill: ({ replica }) => replica.process.child.kill(),
  terminate: ({ replica }) => replica.process.child.stop(60_000),
  async freeze({ replica }, { forMs }) {
    const { child } = replica.process;
    child.signal('SIGSTOP');
    await sleep(forMs);
    child.signal('SIGCONT');
  },
  // Its other writes would still get through, so only the fence stands in their way.
  'refuse-lock': ({ replica: { proxy } }, { forMs }) =>
    during(forMs, proxy.respond({ path: '/namespaces/kube-system/leases' }, { status: 500 })),

  async 'half-open'({ replica: { proxy } }, { forMs }) {
    proxy.freezeWatches();
    proxy.hold({});
    await sleep(forMs);
    proxy.dropConnections();
    proxy.releaseAll();
  },
  'freeze-watch': ({ replica: { proxy } }, { forMs, choice }) =>
    during(forMs, proxy.freezeWatches({ path: WATCHED[Math.floor(choice * WATCHED.length)] })),
  'lose-answers': ({ replica: { proxy } }, { forMs }) =>
    during(forMs, proxy.drop({ write: true, path: /\/(pods|nodes)\// }, { stage: 'response' })),
  reset: async ({ replica }) => replica.proxy.dropConnections(),
  429: ({ replica: { proxy } }, { forMs }) => during(forMs, proxy.respond({}, { status: 429, retryAfter: 1 })),
  500: ({ replica: { proxy } }, { forMs }) => during(forMs, proxy.respond({}, { status: 500 })),

  async 'restart-api-server'({ plane }, { forMs }) {
    await plane.apiServer.stop();
    await sleep(forMs);
    await plane.apiServer.start();
  },
  async 'restart-etcd'({ plane }, { forMs }) {
    await plane.etcd.stop();
    await sleep(forMs);
    await plane.etcd.start();
    await plane.apiServer.ready();
  },
  async compact({ plane, replica }) {
    await plane.compactEtcd();
    // The API server's watch cache would hide the compaction.
    replica.proxy.injectWatchError();
  },

  outage: ({ workload }, { choice, forMs }) => workload.outage(choice, forMs),
  pause: ({ workload }, { forMs }) => workload.pause(forMs),
  'close-window': ({ workload }, { forMs }) => workload.closeWindow(forMs),
};
