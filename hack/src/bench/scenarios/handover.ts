import { mergePatch, Nodes, ref } from '@yurt/kube';
import { nodeName } from '../objects.ts';
import { range } from '../rig.ts';
import type { Scenario } from '../scenario.ts';
import { SIDES, startLifecycle } from '../subjects.ts';
import { COMPARED_NODES } from './steady.ts';

const FIGURE = { name: 'SIGTERM to the leader, until the standby has reconciled', unit: 's', goal: { atMost: 0.5 } };

/** A node is cordoned once the leader has gone, and the clock stops when the standby has tainted it. */
export const handover: Scenario = {
  name: 'handover',
  nodes: COMPARED_NODES,
  async run({ rig: { plane }, results, repeats }) {
    const node = ref(nodeName(0));
    const isTainted = async (): Promise<boolean> =>
      (await plane.client.get(Nodes, node)).spec?.taints?.some(({ key }) => key.endsWith('/unschedulable')) ?? false;

    for (const side of SIDES) {
      const lock = `handover-${side}`;
      let leader = startLifecycle(plane, side, lock);
      await leader.synced();
      for (const _ of range(0, repeats)) {
        const standby = startLifecycle(plane, side, lock);
        await standby.child.waitForLine(/the lock has a new holder|attempting to acquire leader lease/i);

        const startedAt = performance.now();
        await leader.child.stop();
        await plane.client.patch(Nodes, node, mergePatch({ spec: { unschedulable: true } }));
        await standby.until('a taint', isTainted);
        results.add(FIGURE, side, (performance.now() - startedAt) / 1000);

        await plane.client.patch(Nodes, node, mergePatch({ spec: { unschedulable: null } }));
        await standby.until('the taint going', async () => !(await isTainted()));
        leader = standby;
      }
      await leader.child.kill();
    }
  },
};
