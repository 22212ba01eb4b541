import { conditionOf, keyOf, Pods, sleep } from '@yurt/kube';
import { nodeName } from '../objects.ts';
import { range, type Rig } from '../rig.ts';
import type { Scenario } from '../scenario.ts';
import { GRACE_MS, SIDES, startLifecycle } from '../subjects.ts';
import { COMPARED_NODES } from './steady.ts';

const SILENT = range(0, 500);

export const outage: Scenario = {
  name: 'outage',
  nodes: COMPARED_NODES,
  async run({ rig, results, longRepeats }) {
    const figure = {
      name: `${SILENT.length} nodes go silent: expiry to the last pod marked`,
      unit: 's',
      goal: { ofPeer: 1.1 },
    };
    const names = SILENT.map(nodeName);
    const pods = rig.podsOn(SILENT);
    for (const side of range(0, longRepeats).flatMap(() => SIDES)) {
      const subject = startLifecycle(rig.plane, side);
      await subject.synced();
      // Its first pass starts every node's grace period.
      await sleep(2000);
      await rig.fleet.cutOff(names);
      const expiry = performance.now() + GRACE_MS;
      await untilMarked(rig, pods.length);
      results.add(figure, side, (performance.now() - expiry) / 1000);

      await subject.child.kill();
      await rig.fleet.reconnect(names);
      await rig.stamp(pods);
    }
  },
};

async function untilMarked({ plane: { client } }: Rig, wanted: number): Promise<void> {
  const marked = new Set<string>();
  for await (const { resourceVersion } of client.listPages(Pods, { pageSize: 1 })) {
    for await (const event of client.watch(Pods, { resourceVersion, timeoutSeconds: 600 })) {
      if (event.type === 'MODIFIED' && conditionOf(event.object, 'Ready')?.status === 'False')
        marked.add(keyOf(event.object));
      if (marked.size === wanted) return;
    }
    break;
  }
  throw new Error(`only ${marked.size} of ${wanted} pods were marked`);
}
