import { MINUTE, SECOND } from './world.ts';
import { plainScenario, randomScenario, simulate, verify } from './run.ts';

const [task, count] = [process.argv[2], Number(process.argv[3])];
const seeds = Array.from({ length: count > 0 ? count : 0 }, (_, seed) => seed);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
const percent = (part) => `${((100 * part.length) / seeds.length).toFixed(1)}%`;

const tasks = {
  /** Random fleets, policies and releases under the oracle. */
  check() {
    for (const seed of seeds) verify(randomScenario(seed));
    console.log(`${count} rollouts broke no rule`);
  },

  /** How often a good release halts. */
  halts() {
    for (const size of [10, 30, 200]) {
      for (const share of [0.1, 0.3]) {
        const runs = seeds.map((seed) => {
          const { oracle, plan, haltedMs, rollsBack } = simulate(plainScenario(seed, size, share));
          oracle.conclude(plan);
          return { haltedMs, rollsBack };
        });
        const halts = runs.map(({ haltedMs }) => haltedMs / SECOND).filter(Boolean);
        const length = `median ${median(halts)} s, longest ${Math.max(0, ...halts)} s`;
        const rollbacks = percent(runs.filter(({ rollsBack }) => rollsBack));
        console.log(`${size} nodes, ${share * 100}% flap: ${percent(halts)} halt (${length}), ${rollbacks} roll back`);
      }
    }
  },

  /** What a release costs that kills its node some time after it starts. */
  losses() {
    for (const seconds of [0, 6, 15, 60, 180]) {
      const release = { release: 'killing', killsAfter: seconds * SECOND, budget: '2', calmAt: MINUTE };
      const losses = seeds.map((seed) => {
        const { oracle } = simulate(plainScenario(seed, 30, 0, release));
        return oracle.sites.filter(({ diesAt }) => diesAt < Infinity).length;
      });
      console.log(`kills after ${seconds} s: median ${median(losses)}, at most ${Math.max(...losses)} of 30 lost`);
    }
  },
};

if (Object.hasOwn(tasks, task) && seeds.length > 0) tasks[task]();
else {
  console.error('Usage: hack/simulate check|halts|losses RUNS');
  process.exitCode = 2;
}
