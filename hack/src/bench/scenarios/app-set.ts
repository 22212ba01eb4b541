import { NodePools, YurtAppSets } from '@yurt/apis';
import { Deployments, sleep } from '@yurt/kube';
import { attemptAll } from '@yurt/runtime';
import { eventually, startFaultProxy } from '@yurt/testing';
import { range, Rig } from '../rig.ts';
import type { Scenario } from '../scenario.ts';
import { startOurs } from '../subjects.ts';
import { admittedPool } from './pools.ts';

const POOLS = 500;
/** Longer than the controller waits to see its own writes, so that it has to ask the API server. */
const WATCH_DELAY_MS = 15_000;

const labels = { app: 'web' };
const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web:v1' }] } };
const workload = {
  workloadTemplate: { deploymentTemplate: { spec: { selector: { matchLabels: labels }, template } } },
};

/** On a control plane of its own, so that its pools do not stay behind. */
export const appSet: Scenario = {
  name: 'app-set',
  nodes: 0,
  async run({ results, longRepeats }) {
    const { plane } = await Rig.start();
    const { client } = plane;
    await attemptAll(range(0, POOLS).map((index) => () => client.create(NodePools, admittedPool(`site-${index}`))));
    const proxy = await startFaultProxy(plane);
    proxy.delayWatches({ path: '/deployments' }, WATCH_DELAY_MS);
    const ours = startOurs(plane, { args: ['--controllers=yurtappset', `--kubeconfig=${proxy.kubeconfig}`] });
    await ours.synced();

    const name = `A YurtAppSet over ${POOLS} pools, its watch ${WATCH_DELAY_MS / 1000} s late`;
    for (const _ of range(0, longRepeats)) {
      const namespace = await plane.createNamespace();
      const draft = { metadata: { name: 'web', namespace }, spec: { nodepoolSelector: {}, workload } };
      // The webhook is registered a moment after the caches have synced.
      const set = await eventually(() => client.create(YurtAppSets, draft));
      const startedAt = performance.now();
      const writes = (): number => proxy.seen({ write: true, path: `/${namespace}/` }).length;
      const posts = { method: 'POST', path: `/${namespace}/deployments` };
      await ours.until(`${POOLS} workloads`, async () => {
        await sleep(100);
        return proxy.seen(posts).filter(({ status }) => status === 201).length >= POOLS;
      });
      const seconds = (performance.now() - startedAt) / 1000;
      await ours.until('a status that counts them', async () => {
        await sleep(100);
        return ((await client.get(YurtAppSets, set)).status?.totalWorkloads ?? 0) >= POOLS;
      });
      const settled = writes();
      await sleep(2 * WATCH_DELAY_MS);

      const created = (await client.list(Deployments, { namespace })).length;
      results.add({ name: `${name}: until all exist`, unit: 's' }, 'ours', seconds);
      results.add({ name: `${name}: workloads created`, unit: '', goal: { atMost: POOLS } }, 'ours', created);
      results.add({ name: `${name}: writes in all`, unit: '' }, 'ours', settled);
      results.add({ name: `${name}: writes once settled`, unit: '', goal: { atMost: 0 } }, 'ours', writes() - settled);
    }
    await ours.child.kill();
    await plane.stop();
  },
};
