import { describe, expect, it } from 'vitest';
import { replicaOf } from '../src/chaos/audit.ts';
import { leaks } from '../src/chaos/flatness.ts';
import { observe } from '../src/chaos/history.ts';
import { INVARIANTS, unconverged } from '../src/chaos/invariants.ts';
import { parseOptions } from '../src/chaos/options.ts';
import { plant } from '../src/chaos/plants.ts';
import { planSchedule } from '../src/chaos/schedule.ts';

const EMPTY = { deletions: [], starts: [], blames: [], renewals: [], leaderWrites: [], releases: [], outages: [] };
const check = (name, history) => INVARIANTS[name]!({ ...EMPTY, budget: 1, leaseMs: 10, graceMs: 10, ...history });
const deletion = (node, at, fields = {}) => {
  return {
    pod: `old-${node}`,
    node,
    image: 'v1',
    wasReady: true,
    decidedAt: at,
    receivedAt: at,
    answeredAt: at,
    ...fields,
  };
};
const ready = (status) => ({ conditions: [{ type: 'Ready', status }] });
const pod = (nodeName, image = 'v1', status = 'True') => {
  return { metadata: {}, spec: { nodeName, containers: [{ image }] }, status: ready(status) };
};

describe('the budget', () => {
  const deletions = [deletion('a', 100), deletion('b', 200)];
  const outages = [{ node: 'a', from: 50, to: 300 }];

  it.each([
    ['the first pod was never replaced', {}],
    ['its replacement came too late', { starts: [{ pod: 'new-a', node: 'a', at: 201 }] }],
    ['only the deleted pod reported', { starts: [{ pod: 'old-a', node: 'a', at: 150 }] }],
    ['its node has only just gone silent', { outages: [{ node: 'a', from: 199, to: 300 }], releases: [{ at: 150 }] }],
    ['this release lost its node', { outages, releases: [{ at: 10 }], blames: [{ node: 'a', at: 150 }] }],
    [
      'its node came back long before',
      { outages: [{ node: 'a', from: -20_000, to: -10_000 }], releases: [{ at: 150 }] },
    ],
  ])('is exceeded when %s', (_, history) => {
    expect(check('budget', { deletions, ...history })).toEqual([
      '00:00:00.200 deleting old-b left a, b without a pod; the budget is 1',
    ]);
  });

  it.each([
    ['the first pod was replaced in time', { starts: [{ pod: 'new-a', node: 'a', at: 150 }] }],
    ['an earlier release lost its node', { outages, releases: [{ at: 150 }] }],
    ['its node was offline before', { outages, blames: [{ node: 'a', at: 90 }] }],
    ['the second pod was not ready', { deletions: [deletion('a', 100), deletion('b', 200, { wasReady: false })] }],
  ])('is kept when %s', (_, history) => {
    expect(check('budget', { deletions, ...history })).toEqual([]);
  });
});

it("counts each pool's budget by itself", () => {
  const sites = Object.entries({ a: 'north', b: 'south', c: 'north' }).map(([node, pool]) => ({ node, pool }));
  const deletions = [deletion('a', 100), deletion('b', 200), deletion('c', 300)];
  expect(check('pool-budget', { sites, deletions, poolBudget: 1 })).toEqual([
    '00:00:00.300 deleting old-c left a, c without a pod; the budget is 1 in north',
  ]);
});

describe("the DaemonSet's terms", () => {
  const order = (at, terms = {}) => ({
    receivedAt: at,
    answeredAt: at + 1,
    says: { image: 'v2', openWaves: 2, ...terms },
  });
  const sites = [
    { node: 'canary', wave: 0, hasOwnWindow: true },
    { node: 'a', wave: 1 },
  ];
  const starts = [{ node: 'canary', image: 'v2', at: 5 }];
  const judge = (name, orders, history = {}) =>
    check(name, { sites, starts, orders, deletions: [deletion('a', 100, { decidedAt: 90 })], ...history });

  describe.each([
    ['pause', { isPaused: true }, 'the rollout was paused'],
    ['halt', { isHalted: true }, 'the rollout was halted'],
    ['window', { isWindowClosed: true }, 'its window was closed'],
    ['waves', { openWaves: 1 }, 'its wave was shut'],
  ])('%s', (name, terms, what) => {
    it('is broken by a deletion while it holds', () => {
      expect(judge(name, [order(10), order(50, terms), order(101)])).toEqual([
        `00:00:00.100 old-a on a was deleted while ${what}`,
      ]);
    });

    it.each([
      ['it came after the decision', [order(10), order(95, terms)]],
      ['it was lifted in time', [order(50, terms), order(99)]],
      ['it may have been lifted', [order(50, terms), { receivedAt: 60, answeredAt: 60 }]],
    ])('is kept when %s', (_, orders) => expect(judge(name, orders)).toEqual([]));
  });

  it('let a node of the first wave, with a window of its own, go ahead', () => {
    const orders = [order(50, { isWindowClosed: true, openWaves: 1 })];
    const history = { starts: [], deletions: [deletion('canary', 100)] };
    expect([...judge('window', orders, history), ...judge('waves', orders, history)]).toEqual([]);
  });

  it('do not open a wave before the first has run that release', () => {
    expect(judge('waves', [order(50, { image: 'v3' })])).toHaveLength(1);
  });
});

it('objects to the deletion of a pod until a newer release is out', () => {
  const releases = [0, 150].map((at, index) => ({ image: `v${index + 1}`, at }));
  expect(check('current-pods', { releases, deletions: [deletion('a', 100), deletion('b', 200)] })).toEqual([
    '00:00:00.100 old-a was deleted while v1 was the latest',
  ]);
});

it('objects to a taint before, long after or without an outage', () => {
  const blame = (node, at) => ({ node, at, what: 'a taint' });
  const blames = [blame('a', 50), blame('a', 150), blame('b', 150), blame('a', 9000)];
  expect(check('healthy-nodes', { blames, outages: [{ node: 'a', from: 100, to: 200 }] })).toEqual([
    '00:00:00.050 a was in touch, but got a taint',
    '00:00:00.150 b was in touch, but got a taint',
    '00:00:09.000 a was in touch, but got a taint',
  ]);
});

it("objects to a write outside the sender's own lease", () => {
  const write = (replica, at) => ({ replica, at, what: 'delete' });
  const renewals = [write('a', 100), write('b', 111), write('a', 200)];
  expect(check('fencing', { renewals, leaderWrites: [write('a', 110), write('a', 112), write('b', 105)] })).toEqual([
    '00:00:00.112 a sent delete 2 ms after its lease ran out',
    '00:00:00.105 b sent delete without ever having led',
  ]);
});

it('fails a run without deletions, taints or a change of leader', () => {
  const [a, b] = [{ replica: 'a' }, { replica: 'b' }];
  expect(check('vacuity', { leaderWrites: [a, a] })).toEqual([
    'no pod was deleted',
    'no silent node was tainted',
    'the leader never changed',
  ]);
  expect(
    check('vacuity', { leaderWrites: [a, b], blames: [{ what: 'gone:NoExecute' }], deletions: [deletion('a', 1)] }),
  ).toEqual([]);
});

it('names each way in which a node has not converged', () => {
  const node = (name, fields = {}) => ({ metadata: { name }, status: ready('True'), ...fields });
  const nodes = [
    node('a', { status: ready('Unknown') }),
    node('b', { spec: { taints: [{ key: 'unreachable' }] } }),
    ...['c', 'd', 'e', 'f', 'fine'].map((name) => node(name)),
  ];
  const pods = [pod('d'), pod('d'), pod('e', 'v0'), pod('f', 'v1', 'False'), pod('fine')];
  expect(unconverged(nodes as never, pods as never, 'v1')).toEqual([
    'a is not ready',
    'b is tainted',
    'c has no pod',
    'd has several pods',
    'e runs v0, not v1',
    'the pod of f is not ready',
  ]);
});

describe('reading the audit log', () => {
  const write = (resource, receivedAt, fields) => {
    return { verb: 'patch', path: `/${resource}`, resource, name: 'x', receivedAt, status: 200, ...fields };
  };
  const read = (...writes) =>
    observe(
      writes,
      ({ receivedAt }) => receivedAt - 1,
      ({ receivedAt }) => receivedAt,
    );

  it('finds the identity in the user agent', () => {
    expect(['yurt-manager/v1.0.0 (a%20b_1)/events', 'kubectl/v1 (linux) x'].map(replicaOf)).toEqual([
      'a b_1',
      undefined,
    ]);
  });

  it("counts the manager's deletions that succeeded, and the starts that may have", () => {
    const { deletions, starts } = read(
      write('pods', 1, { isFromKubelet: true, response: pod('a', 'v1', 'False') }),
      write('pods', 2, { isFromKubelet: true, status: undefined }),
      write('pods', 3, { isFromKubelet: true, response: pod('a') }),
      write('pods', 4, { replica: 'r', verb: 'delete', status: 409 }),
      write('pods', 5, { replica: 'r', verb: 'delete', response: pod('a') }),
    );
    expect(starts.map(({ at }) => at)).toEqual([2, 3]);
    expect(deletions).toEqual([deletion('a', 5, { pod: 'x' })]);
  });

  it('reads the terms from each write to the DaemonSet that was or may have been stored', () => {
    const annotations = {
      'yurt-manager/paused': 'true',
      'yurt-manager/window': 'Mon 00:00-24:00 UTC',
      'yurt-manager/rollout-state': '{"waves":2,"halted":"budget-full"}',
    };
    const { orders } = read(
      write('daemonsets', 1, { response: { metadata: { annotations }, spec: { template: pod('a') } } }),
      write('daemonsets', 2, { status: 409 }),
      write('daemonsets', 3, { status: undefined }),
    );
    expect(orders.map(({ says }) => says)).toEqual([
      { image: 'v1', isPaused: true, isHalted: true, isWindowClosed: true, openWaves: 2 },
      undefined,
    ]);
  });

  it('blames a replica for what it added to a node, not for what it left there', () => {
    const node = (version, keys, fields = {}) => {
      const spec = { taints: keys.map((key) => ({ key, effect: 'NoSchedule' })) };
      return write('nodes', version, {
        request: {},
        response: { metadata: { resourceVersion: version }, spec },
        ...fields,
      });
    };
    const { blames } = read(
      node(1, ['new']),
      node(2, ['new'], { replica: 'r', request: { status: ready('Unknown') } }),
      node(3, ['new', 'gone'], { replica: 'r' }),
      node(4, ['gone'], { replica: 'r' }),
    );
    expect(blames.map(({ what }) => what)).toEqual(['Ready=Unknown', 'gone:NoSchedule']);
  });

  it('takes a refused renewal for none, and a refused write for one that was started', () => {
    const { renewals, leaderWrites } = read(
      write('leases', 1, { replica: 'r' }),
      write('leases', 2, { replica: 'r', status: 409 }),
      write('secrets', 3, { replica: 'r' }),
      write('events', 5, { replica: 'r', status: 409 }),
    );
    expect(renewals).toEqual([{ replica: 'r', at: 1 }]);
    expect(leaderWrites).toEqual([{ replica: 'r', what: 'patch /events', at: 4 }]);
  });
});

describe('a soak', () => {
  const samples = (at) => Array.from({ length: 40 }, (_, i) => ({ rssMb: 80, heapMb: 20, sockets: 9, ...at(i) }));

  it('passes warm-up and garbage', () => {
    expect(leaks(samples((i) => ({ rssMb: Math.min(80, 10 * i), heapMb: 20 + (i % 3) * i })))).toEqual([]);
  });

  it.each(['rssMb', 'heapMb', 'sockets'])('fails when %s grows', (measure) => {
    expect(leaks(samples((i) => ({ [measure]: i })))).toEqual([`grew: ${measure} 12 to 32`]);
  });

  it('fails without measurements', () => {
    expect(leaks([])).toEqual(['0 samples are too few to tell']);
    expect(leaks(samples(() => ({ heapMb: NaN })))).toHaveLength(1);
  });
});

describe('a schedule', () => {
  const plan = (seed, isSoak = false) =>
    planSchedule({ seed, durationMs: 600_000, leaseMs: 10, graceMs: 9000, isSoak });

  it('follows from its seed', () => {
    expect(plan(1)).toEqual(plan(1));
    expect(plan(1)).not.toEqual(plan(2));
  });

  it('spares the replicas of a soak after one handover', () => {
    const ending = (steps) => steps.map(({ kind }) => kind).filter((kind) => /kill|terminate|refuse-lock/.test(kind));
    expect(ending(plan(1, true).flat())).toEqual(['terminate']);
    expect(ending(plan(1).flat())).toContain('kill');
  });
});

it('plants a bug only where it fits exactly once', () => {
  expect(plant('a=nodesAllowed(\nbudgetOf(it),n)', 'over-budget')).toBe('a=(nodesAllowed(\nbudgetOf(it),n)+1)');
  expect(() => plant('', 'no-fence')).toThrow('fits 0 places');
  expect(() => plant('', 'toString')).toThrow('--plant takes no-fence or over-budget');
});

it('reads seeds and times', () => {
  expect(parseOptions(['--seeds=3-5', '--soak=20m'])).toEqual({
    seeds: [3, 4, 5],
    jobs: 1,
    durationMs: 1_200_000,
    isSoak: true,
  });
});

it.each([
  ['--seeds=5-3', 'is not a seed'],
  ['--jobs=0', 'positive number'],
  ['--duration=soon', 'is not a time'],
  ['--seed=1 --seeds=1-2', 'not both'],
  ['--soak=1m --duration=1m', 'not both'],
])('refuses %s', (args, message) => {
  expect(() => parseOptions(args.split(' '))).toThrow(message);
});
