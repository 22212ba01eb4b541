import { expect, it } from 'vitest';
import { planRollout } from '../src/plan.ts';
import { RETURN_PATIENCE_MS, Returns } from '../src/returns.ts';
import { fleet, node, NOW, pod, secondsAgo } from './literals.ts';

/** Node `a` was lost with its pod terminating. Gives a pass over a status that counts only the nodes with pods. */
function afterLoss() {
  const returns = new Returns();
  const pass = (pods, nodes, now = NOW) => {
    const subject = fleet(pods, { budget: '1', nodes, status: { desiredNumberScheduled: pods.length } });
    const plan = planRollout({ ...subject, now, returning: returns.review(pods, now) });
    returns.note(plan.nodes);
    return plan.deletions.map(({ metadata }) => metadata.name);
  };
  pass([pod('a', { metadata: { deletionTimestamp: secondsAgo(0) } }), pod('b')], { a: node('Unknown') });
  return pass;
}

it('keeps the place of a returning node whose old pod goes before its taint', () => {
  const pass = afterLoss();
  expect(pass([pod('b')], { a: node('True', true) })).toEqual([]);
  expect(pass([pod('a', { image: 'v2' }), pod('b')])).toEqual(['b']);
});

it('gives that place up if no pod ever comes', () => {
  const pass = afterLoss();
  expect(pass([pod('b')])).toEqual([]);
  expect(pass([pod('b')], {}, NOW + RETURN_PATIENCE_MS)).toEqual(['b']);
});
