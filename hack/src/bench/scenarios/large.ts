import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { AUTONOMY_DURATION_ANNOTATION } from '@yurt/apis';
import { mergePatch, Nodes, Pods, ref, strategicPatch } from '@yurt/kube';
import { eventually, run, startFaultProxy } from '@yurt/testing';
import { nodeName } from '../objects.ts';
import { range } from '../rig.ts';
import { count, type Bench, type Scenario } from '../scenario.ts';
import { certificateDir, startOurs, type Subject } from '../subjects.ts';

export const LARGE_NODES = 5000;

const sibling = (file: string): string => path.join(import.meta.dirname, '..', file);

export const large: Scenario = { name: 'large', nodes: LARGE_NODES, run: (bench) => relist(bench, true) };

export const crowd: Scenario = {
  name: 'crowd',
  nodes: LARGE_NODES,
  optional: true,
  async run(bench) {
    await bench.rig.crowdTo(30);
    await relist({ ...bench, repeats: 1 }, false);
  },
};

/** All controllers and webhooks, behind a proxy that ends every watch with a 410. */
async function relist(bench: Bench, hasGoals: boolean): Promise<void> {
  const { rig, results, repeats } = bench;
  const pods = rig.podsOn(range(0, rig.nodes)).length;
  const add = (name: string, unit: string, value: number, atMost?: number): void => {
    const goal = hasGoals && atMost !== undefined ? { atMost } : undefined;
    results.add({ name: `${count(pods)} pods, all controllers: ${name}`, unit, goal }, 'ours', value);
  };
  const proxy = await startFaultProxy(rig.plane);
  const ours = startOurs(rig.plane, {
    args: ['--controllers=*', `--kubeconfig=${proxy.kubeconfig}`],
    env: { NODE_OPTIONS: `--import=${JSON.stringify(sibling('loop-probe.js'))}` },
  });
  add('start to caches synced', 's', await ours.synced());
  await ours.child.waitForLine('became leader');

  for (const _ of range(0, repeats)) {
    const podLists = async (): Promise<number> =>
      (await ours.metrics()).value('yurt_cache_lists_total', { resource: 'pods' }) ?? 0;
    const listsBefore = await podLists();
    await loopDelay(ours);
    const startedAt = performance.now();
    await eventually(() => {
      if (proxy.liveWatches({ path: '/pods' }).length < 2) throw new Error('the pod watches are not open');
    });
    proxy.injectWatchError({}, 410);
    await eventually(
      async () => {
        const { samples } = await ours.metrics();
        const isStale = samples.some(({ name, value }) => name === 'yurt_cache_fresh' && value === 0);
        if (isStale || (await podLists()) === listsBefore) throw new Error('the relist has not ended');
      },
      { intervalMs: 500, timeoutMs: 600_000, giveUp: () => !ours.child.isRunning },
    );
    add('a forced relist', 's', (performance.now() - startedAt) / 1000);
    const { p99, max } = await loopDelay(ours);
    add('event-loop delay during it, p99', 'ms', p99, 50);
    add('event-loop delay during it, worst', 'ms', max);
  }
  add('peak RSS', 'MB', ours.peakMegabytes, 400);
  add('leases lost', '', 1 - ((await ours.metrics()).value('leader_election_master_status') ?? 0), 0);

  if (hasGoals) await webhook(bench, ours);
  await ours.child.kill();
  await proxy.stop();
}

/** Since the last call. */
async function loopDelay({ child }: Subject): Promise<{ p99: number; max: number }> {
  const reports = (): string[] => child.stdout.split('\n').filter((line) => line.startsWith('{"p99"'));
  const { length } = reports();
  child.signal('SIGUSR2');
  return child.waitUntil(() => JSON.parse(reports()[length] ?? '') as { p99: number; max: number });
}

/** The hardest case: all 100 addresses are not ready, and each has to be put back. */
async function webhook({ rig, results, repeats }: Bench, ours: Subject): Promise<void> {
  const { client, dir } = rig.plane;
  const nodes = range(0, 10);
  const pods = rig.podsOn(nodes);
  const autonomous = mergePatch({ metadata: { annotations: { [AUTONOMY_DURATION_ANNOTATION]: '1h' } } });
  const marked = strategicPatch({ status: { conditions: [{ type: 'Ready', status: 'False' }] } });
  for (const node of nodes) await client.patch(Nodes, ref(nodeName(node)), autonomous);
  for (const { name, namespace } of pods)
    await client.patch(Pods, ref(name, namespace), marked, { subresource: 'status' });

  const addresses = pods.map(({ ip, nodeName, name, namespace, uid }) => ({
    ip,
    nodeName,
    targetRef: { kind: 'Pod', name, namespace, uid },
  }));
  const endpoints = (subset: object): object => ({
    metadata: { name: 'shop', namespace: 'default' },
    subsets: [{ ...subset, ports: [{ port: 80 }] }],
  });
  const request = {
    uid: 'bench',
    operation: 'UPDATE',
    object: endpoints({ notReadyAddresses: addresses }),
    oldObject: endpoints({ addresses }),
  };
  const body = path.join(dir, 'review.json');
  writeFileSync(body, JSON.stringify({ apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request }));

  const url = `https://${await ours.address('webhooks')}/mutate-core-openyurt-io-v1-endpoints`;
  const ca = readFileSync(path.join(certificateDir(rig.plane), 'ca-cert.pem'), 'utf8');
  const load = async (): Promise<{ median: number; p99: number }> => {
    // In a process of its own, because this one is busy with heartbeats.
    const { code, stdout, stderr } = await run(process.execPath, [sibling('webhook-load.ts'), url, body, ca]);
    if (code !== 0) throw new Error(`the webhook load failed: ${stderr}`);
    return JSON.parse(stdout) as { median: number; p99: number };
  };
  const name = `Endpoints webhook, ${pods.length} addresses, 200 requests/s`;
  for (const _ of range(0, repeats)) {
    const { median, p99 } = await load();
    results.add({ name: `${name}: median`, unit: 'ms' }, 'ours', median);
    results.add({ name: `${name}: p99`, unit: 'ms', goal: { atMost: 10 } }, 'ours', p99);
  }

  // Tells our own delay from the wait for a core that the API server holds. One round fits in the grace period.
  await rig.fleet.cutOff(rig.fleet.names);
  results.add({ name: `${name}: p99 with the heartbeats paused`, unit: 'ms' }, 'ours', (await load()).p99);
  await rig.fleet.reconnect(rig.fleet.names);
}
