import {
  NODE_POOL_LABEL,
  NodeBuckets,
  NodePools,
  POOL_NAME_LABEL,
  PREVIOUS_ATTRIBUTES_ANNOTATION,
  type NodePool,
} from '@yurt/apis';
import { mergePatch, Nodes, ref, sleep, type Draft, type KubeClient } from '@yurt/kube';
import { attemptAll } from '@yurt/runtime';
import { eventually, startFaultProxy } from '@yurt/testing';
import { nodeName, realisticNode } from '../objects.ts';
import { range, Rig } from '../rig.ts';
import { count, type Scenario } from '../scenario.ts';
import { startOurs, type Subject } from '../subjects.ts';

const MEMBERS = 1000;
const NEWCOMERS = 100;
/** Long enough for a write that was held back to be made, and for the pool to stop counting as busy. */
const CALM_MS = 7000;

/** On a control plane of its own, so that the shared fleet stays as it is. */
export const poolJoin: Scenario = {
  name: 'pool-join',
  nodes: 0,
  async run({ results, repeats }) {
    const { plane, fleet } = await Rig.start();
    const pool = await plane.client.create(NodePools, admittedPool('plant'));
    const join = (indexes: readonly number[]): Promise<void> =>
      fleet.addNodes(
        indexes.map(realisticNode).map((node) => ({ ...node, labels: { ...node.labels, [NODE_POOL_LABEL]: 'plant' } })),
      );
    await join(range(0, MEMBERS));
    const proxy = await startFaultProxy(plane);
    const ours = startOurs(plane, { args: ['--controllers=*', `--kubeconfig=${proxy.kubeconfig}`] });
    const statusWrites = (): number => proxy.seen({ write: true, path: '/nodepools/plant/status' }).length;
    const untilReady = (members: number): Promise<void> =>
      ours.until(`${members} ready members`, async () => {
        await sleep(100);
        return (await plane.client.get(NodePools, pool)).status?.readyNodeNum === members;
      });

    const name = `${NEWCOMERS} nodes join a ${count(MEMBERS)}-node pool`;
    for (const round of range(0, repeats)) {
      await untilReady(MEMBERS);
      await sleep(CALM_MS);
      const newcomers = range(0, NEWCOMERS).map((index) => MEMBERS + round * NEWCOMERS + index);
      const writesBefore = statusWrites();
      const startedAt = performance.now();
      await join(newcomers);
      await untilReady(MEMBERS + NEWCOMERS);
      results.add(
        { name: `${name}: until its status has them all`, unit: 's' },
        'ours',
        (performance.now() - startedAt) / 1000,
      );
      await sleep(CALM_MS);
      results.add(
        { name: `${name}: status writes`, unit: '', goal: { atMost: 10 } },
        'ours',
        statusWrites() - writesBefore,
      );

      const leave = mergePatch({ metadata: { labels: { [NODE_POOL_LABEL]: null } } });
      await attemptAll(newcomers.map((node) => () => plane.client.patch(Nodes, ref(nodeName(node)), leave)));
    }
    await ours.child.kill();
    await plane.stop();
  },
};

/** The fleet is spread over the pools, each of which gives its members a label and elects a hub leader. */
export function manyPools(nodes: number, pools: number): Scenario {
  return {
    name: 'pools',
    nodes,
    async run({ rig, results }) {
      const { client } = rig.plane;
      const site = (index: number): string => `site-${index % pools}`;
      await attemptAll(
        range(0, pools).map((index) => () => {
          const spec = { labels: { site: site(index) }, enableLeaderElection: true, interConnectivity: true };
          return client.create(NodePools, admittedPool(site(index), spec));
        }),
      );
      // The nodes have their pool's label already, since giving it at the default rate limit takes minutes.
      await attemptAll(
        range(0, rig.nodes).map((index) => () => {
          const labels = { site: site(index) };
          const metadata = {
            labels: { ...labels, [NODE_POOL_LABEL]: site(index) },
            annotations: { [PREVIOUS_ATTRIBUTES_ANNOTATION]: JSON.stringify({ labels }) },
          };
          return client.patch(Nodes, ref(nodeName(index)), mergePatch({ metadata }));
        }),
      );

      const ours = startOurs(rig.plane, { args: ['--controllers=*'] });
      await ours.synced();
      const startedAt = performance.now();
      await eventually(() => expectSettled(client, ours, rig.nodes), {
        intervalMs: 2000,
        timeoutMs: 600_000,
        giveUp: () => !ours.child.isRunning,
      });
      const name = `${count(pools)} pools, ${count(rig.podsOn(range(0, rig.nodes)).length)} pods, all controllers`;
      results.add(
        { name: `${name}: caches synced to all pools served`, unit: 's' },
        'ours',
        (performance.now() - startedAt) / 1000,
      );
      results.add({ name: `${name}: peak RSS`, unit: 'MB', goal: { atMost: 400 } }, 'ours', ours.peakMegabytes);
      await ours.child.kill();
    },
  };
}

/** With the defaults that admission would have given it. */
export function admittedPool(name: string, spec?: NodePool['spec']): Draft<NodePool> {
  const poolScopeMetadata = [
    { group: '', version: 'v1', resource: 'services' },
    { group: 'discovery.k8s.io', version: 'v1', resource: 'endpointslices' },
  ];
  return {
    metadata: { name, labels: { [POOL_NAME_LABEL]: name, 'nodepool.openyurt.io/type': 'edge' } },
    spec: { type: 'Edge', leaderElectionStrategy: 'random', leaderReplicas: 1, poolScopeMetadata, ...spec },
  };
}

async function expectSettled(client: KubeClient, ours: Subject, nodes: number): Promise<void> {
  const { samples } = await ours.metrics();
  const busy = samples.find(({ name, value }) => name === 'workqueue_depth' && value > 0);
  if (busy) throw new Error(`${busy.value} keys wait in ${JSON.stringify(busy.labels)}`);
  const listed = (await client.list(NodePools)).flatMap(({ status }) => status?.nodes ?? []).length;
  const bucketed = (await client.list(NodeBuckets)).flatMap((bucket) => bucket.nodes).length;
  if (listed !== nodes || bucketed !== nodes) {
    throw new Error(`of ${nodes} nodes, ${listed} are in a status and ${bucketed} in a bucket`);
  }
}
