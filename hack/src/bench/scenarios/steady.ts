import { sleep } from '@yurt/kube';
import { range } from '../rig.ts';
import { count, type Bench, type Scenario } from '../scenario.ts';
import { SIDES, startLifecycle, type Side, type Subject } from '../subjects.ts';

/** The fleet size at which the peer runs too. */
export const COMPARED_NODES = 2000;

export const start: Scenario = {
  name: 'start',
  nodes: COMPARED_NODES,
  async run({ rig, results, repeats }) {
    const figure = { name: `${count(rig.nodes)} nodes: start to caches synced`, unit: 's', goal: { ofPeer: 1 } };
    for (const side of range(0, repeats).flatMap(() => SIDES)) {
      const subject = startLifecycle(rig.plane, side);
      results.add(figure, side, await subject.synced());
      results.add({ name: `${count(rig.nodes)} nodes: CPU until caches synced`, unit: 's' }, side, subject.cpuSeconds);
      await subject.child.kill();
    }
  },
};

/** The repeats are processes that run side by side, so that all of them see the very same heartbeats. */
export function steady(nodes: number): Scenario {
  const isCompared = nodes === COMPARED_NODES;
  const goal = isCompared ? { ofPeer: 0.5 } : undefined;
  return {
    name: isCompared ? 'steady' : 'scaling',
    nodes,
    async run({ rig, results, repeats, windowMs }) {
      const subjects: { side: Side; subject: Subject }[] = [];
      for (const side of range(0, repeats).flatMap((): readonly Side[] => (isCompared ? SIDES : ['ours']))) {
        const subject = startLifecycle(rig.plane, side);
        await subject.synced();
        subjects.push({ side, subject });
      }
      // Each side records an event per node as it starts, at 50 a second; we drop those beyond 1,000.
      await sleep(5000 + Math.min(nodes, isCompared ? Infinity : 1000) * 20);
      const before = subjects.map(({ subject }) => subject.cpuSeconds);
      const startedAt = performance.now();
      await sleep(windowMs);

      const minutes = (performance.now() - startedAt) / 60_000;
      subjects.forEach(({ side, subject }, index) => {
        const cpu = (subject.cpuSeconds - (before[index] ?? NaN)) / minutes;
        results.add({ name: memoryAt(nodes), unit: 'MB', goal }, side, subject.peakMegabytes);
        results.add({ name: cpuAt(nodes), unit: 's', goal }, side, cpu);
      });
      await Promise.all(subjects.map(({ subject }) => subject.child.kill()));
      if (nodes > COMPARED_NODES) addGrowth(results, nodes);
    },
  };
}

const memoryAt = (nodes: number): string => `${count(nodes)} nodes: peak RSS`;
const cpuAt = (nodes: number): string => `${count(nodes)} nodes: CPU per minute`;

/** The cost per node in a fleet, over that in the next smaller one. Linear growth gives 1. */
function addGrowth(results: Bench['results'], largest: number): void {
  const median = (name: string): number | undefined => results.rows.find((row) => row.name === name)?.ours?.median;
  for (const [small, large] of [
    [200, COMPARED_NODES],
    [COMPARED_NODES, largest],
  ] as const) {
    for (const [what, at, idle] of [
      ['Memory above idle', memoryAt, median(memoryAt(0))],
      ['CPU', cpuAt, 0],
    ] as const) {
      const perNode = (nodes: number): number => ((median(at(nodes)) ?? NaN) - (idle ?? NaN)) / nodes;
      const growth = perNode(large) / perNode(small);
      const name = `${what} per node, at ${count(large)} over ${count(small)} nodes`;
      if (!Number.isNaN(growth)) results.add({ name, unit: '', goal: { atMost: 1 } }, 'ours', growth);
    }
  }
}
