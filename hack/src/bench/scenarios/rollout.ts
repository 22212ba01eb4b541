import { UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { DaemonSets, Pods, strategicPatch } from '@yurt/kube';
import { daemonSet, eventually } from '@yurt/testing';
import { LIVE_NAMESPACE as namespace, range } from '../rig.ts';
import { count, type Scenario } from '../scenario.ts';
import { startOurs, startPeer } from '../subjects.ts';
import { COMPARED_NODES } from './steady.ts';

/**
 * Both sides work on the same rollout: we delete the pods, and the peer replaces them and keeps the status. Each tenth
 * of the fleet waits for its heartbeats, which come every 10 s as in a real one, and our CPU includes following them.
 */
export const rollout: Scenario = {
  name: 'rollout',
  nodes: COMPARED_NODES,
  async run({ rig: { plane, nodes }, results, longRepeats }) {
    const { client } = plane;
    const annotations = { [UPDATE_STRATEGY_ANNOTATION]: 'AdvancedRollingUpdate' };
    const agent = await client.create(DaemonSets, daemonSet({ name: 'agent', namespace, annotations }));
    const isRolledOut = async (): Promise<void> => {
      const { metadata, status } = await client.get(DaemonSets, agent);
      const done = Math.min(status?.updatedNumberScheduled ?? 0, status?.numberAvailable ?? 0);
      if (status?.observedGeneration !== metadata.generation || done < nodes)
        throw new Error(`${done} nodes are updated`);
    };
    const untilRolledOut = (): Promise<void> => eventually(isRolledOut, { timeoutMs: 900_000 });

    const peer = startPeer(plane, 'daemonset');
    await untilRolledOut();
    const ours = startOurs(plane, { args: ['--controllers=daemonpodupdater', '--disable-independent-webhooks=*'] });
    await ours.child.waitForLine('the controller has started');
    const writes = async (): Promise<number> => {
      const metrics = await ours.metrics();
      const total = (labels = {}): number => metrics.value('rest_client_requests_total', labels) ?? 0;
      return total() - total({ method: 'GET' });
    };

    const name = `${count(nodes)}-node rollout`;
    for (const release of range(2, 2 + longRepeats)) {
      const before = { ours: ours.cpuSeconds, peer: peer.cpuSeconds, writes: await writes() };
      const template = { spec: { containers: [{ name: 'main', image: `app:v${release}` }] } };
      await client.patch(DaemonSets, agent, strategicPatch({ spec: { template } }));
      await untilRolledOut();
      const cpu = { name: `${name}: CPU`, unit: 's', goal: { ofPeer: 1 } };
      results.add(cpu, 'ours', ours.cpuSeconds - before.ours);
      results.add(cpu, 'peer', peer.cpuSeconds - before.peer);
      const perNode = { name: `${name}: writes per node, events and lock included`, unit: '', goal: { atMost: 1.1 } };
      results.add(perNode, 'ours', ((await writes()) - before.writes) / nodes);
    }

    await Promise.all([ours.child.kill(), peer.child.kill()]);
    await client.delete(DaemonSets, agent);
    await client.request({
      method: 'DELETE',
      operation: { verb: 'deletecollection', resource: Pods.plural },
      path: `/api/v1/namespaces/${namespace}/pods`,
      query: { gracePeriodSeconds: 0 },
      timeoutMs: 120_000,
    });
  },
};
