import { expect, it } from 'vitest';
import { planRollout } from '../src/plan.ts';
import { plainScenario, randomScenario, simulate, verify } from './simulation/run.ts';

const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

// `hack/simulate check 3000` runs many more.
it('breaks no rule over random fleets, policies, links and releases', () => {
  for (const seed of seeds(120)) expect(() => verify(randomScenario(seed))).not.toThrow();
});

it('finishes a good release on 200 nodes of which a tenth come and go, without a halt', () => {
  const { oracle, plan, haltedMs } = simulate(plainScenario(1, 200, 0.1));
  oracle.conclude(plan);
  expect(haltedMs).toBe(0);
});

const misreading = (annotations) => (fleet) => {
  const { metadata } = fleet.daemonSet;
  const misread = { ...metadata, annotations: { ...metadata.annotations, ...annotations } };
  return planRollout({ ...fleet, daemonSet: { ...fleet.daemonSet, metadata: misread } });
};
const altering = (change) => (fleet) => ({ ...planRollout(fleet), ...change });

it.each([
  ["exceeded the fleet's budget", (fleet) => planRollout({ ...fleet, leases: undefined })],
  ["exceeded a pool's budget", misreading({ 'yurt-manager/max-unavailable-per-pool': undefined })],
  ['started outside its window', misreading({ 'yurt-manager/ignore-windows': 'true' })],
  ['started outside its wave', misreading({ 'yurt-manager/soak': '0s' })],
  ['started before its download', misreading({ 'yurt-manager/pre-pull': 'false' })],
  ['started while paused', misreading({ 'yurt-manager/paused': 'false' })],
  ['started while halted', altering({ halt: {} })],
  ['started on an offline node', (fleet) => planRollout({ ...fleet, nodes: { get: () => fleet.nodes.get('n000') } })],
  ['left a good release unfinished', altering({ recheckAt: undefined })],
  ['did not halt a bad release', altering({ halt: undefined })],
  ['lost too many nodes', misreading({ 'yurt-manager/max-failures': '100%' })],
])('would notice a plan that %s', (complaint, faultyPlanner) => {
  const isNoticed = (seed) => {
    try {
      verify(randomScenario(seed), faultyPlanner);
      return false;
    } catch ({ message }) {
      return message.includes(complaint);
    }
  };
  expect(seeds(300).some(isNoticed)).toBe(true);
});
