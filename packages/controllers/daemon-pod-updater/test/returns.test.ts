import { describe, expect, it } from 'vitest';
import { planRollout } from '../src/plan.ts';
import { Returns } from '../src/returns.ts';
import { formatState } from '../src/rules/state.ts';
import { PATIENCE_MS } from '../src/waitlist.ts';
import { daemonSet, fleet, node, NOW, pod, secondsAgo } from './literals.ts';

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
  expect(pass([pod('b')], {}, NOW + PATIENCE_MS)).toEqual(['b']);
});

describe('a new leader', () => {
  const site = (name, { ready = 'True', tainted = false, changed = 3600, labels = { edge: 'yes' } } = {}) => ({
    ...node(ready, tainted),
    metadata: { name, labels },
    status: { conditions: [{ type: 'Ready', status: ready, lastTransitionTime: secondsAgo(changed) }] },
  });
  const rolling = (state = { began: secondsAgo(600) }) => {
    const subject = daemonSet({ spec: { template: { spec: { nodeSelector: { edge: 'yes' } } } } });
    subject.metadata.annotations['yurt-manager/rollout-state'] = formatState({ template: 'v2', waves: 1, ...state });
    return subject;
  };
  const awaited = (returns, subject, nodes, pods = [], now = NOW) => {
    returns.inherit(subject, nodes, now);
    return [...returns.review(pods, now)];
  };

  it('waits for each selected node that has no pod and is offline or just back', () => {
    const nodes = [
      site('offline', { ready: 'Unknown', tainted: true }),
      site('still-tainted', { tainted: true }),
      site('just-back', { changed: 5 }),
      site('long-back'),
      site('unselected', { tainted: true, labels: {} }),
      site('occupied', { tainted: true }),
    ];
    expect(awaited(new Returns(), rolling(), nodes, [pod('occupied')])).toEqual([
      'offline',
      'still-tainted',
      'just-back',
    ]);
  });

  it('waits once, and not for ever', () => {
    const [returns, nodes] = [new Returns(), [site('a', { ready: 'Unknown', tainted: true })]];
    const after = (ms) => awaited(returns, rolling(), nodes, [], NOW + ms);
    expect([0, PATIENCE_MS - 1, PATIENCE_MS, PATIENCE_MS + 1].map(after)).toEqual([['a'], ['a'], [], []]);
  });

  it('waits for nobody where no rollout had begun', () => {
    const [returns, nodes] = [new Returns(), [site('a', { tainted: true })]];
    expect(awaited(returns, rolling({}), nodes)).toEqual([]);
    expect(awaited(returns, rolling(), nodes)).toEqual([]);
  });
});
