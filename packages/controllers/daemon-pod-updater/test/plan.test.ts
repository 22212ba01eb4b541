import { describe, expect, it } from 'vitest';
import { planRollout, surveyNodes } from '../src/index.ts';
import { planMarks } from '../src/marks.ts';
import { problemOf } from '../src/problems.ts';
import { daemonSet, fleet, names, node, NOW, pod, secondsAgo } from './literals.ts';

const deleted = (pods, options) => planRollout(fleet(pods, options)).deletions.map(({ metadata }) => metadata.name);
const outdated = (count, options = {}) => names(count).map((name) => pod(name, options));
const all = (keys, value) => Object.fromEntries(keys.map((key) => [key, value]));
const terminating = { metadata: { deletionTimestamp: secondsAgo(1) } };

describe('the budget', () => {
  it.each([
    [undefined, 2],
    ['0', 2],
    ['00', 2],
    ['-0', 2],
    ['00%', 2],
    ['+3', 3],
    ['010', 10],
    ['1%', 1],
    ['50%', 6],
    ['250%', 11],
  ])('of %j lets 11 nodes lose %i pods', (budget, count) => {
    expect(deleted(outdated(11).reverse(), { budget })).toEqual(names(count));
  });

  it.each(['abc', '', '1.5', '2.5%', ' 3', '3\n', '-1', '-5%', '%', '1e1', '0x2', '2147483648'])(
    'of %j deletes nothing, not even a broken pod, and is reported',
    (budget) => {
      expect(deleted([pod('a'), pod('b', { ready: false })], { budget })).toEqual([]);
      expect(problemOf(daemonSet({ budget }))).toEqual({
        reason: 'InvalidMaxUnavailable',
        message: expect.stringContaining(`max-unavailable is ${JSON.stringify(budget)}`),
      });
    },
  );

  it('of zero is reported as not pausing', () => {
    expect(problemOf(daemonSet({ budget: '0%' })).message).toContain('does not pause');
  });

  it('does not concern OTA mode', () => {
    expect(problemOf(daemonSet({ strategy: 'OTA', budget: 'abc' }))).toBeUndefined();
  });

  it('is spent 250 pods at a time', () => {
    expect(deleted(outdated(300), { budget: '100%' })).toEqual(names(250));
  });

  it('takes a percentage of the nodes that should have a pod, if they are more', () => {
    const plan = planRollout(fleet(outdated(8), { budget: '50%', status: { desiredNumberScheduled: 10 } }));
    expect([plan.allowed, plan.vacant, plan.deletions.length]).toEqual([5, 2, 3]);
  });
});

describe('a node that is away', () => {
  it('counts towards a percentage and uses none of it', () => {
    const nodes = { ...all(names(6), node('Unknown')), n000: node('False'), n001: { metadata: {} } };
    expect(deleted(outdated(10), { budget: '50%', nodes })).toEqual(['n006', 'n007', 'n008', 'n009']);
  });

  it('keeps its pod until it returns', () => {
    const pods = [pod('a', { ready: false }), pod('b', { image: 'v2' })];
    expect(deleted(pods, { budget: '1', nodes: { a: node('Unknown') } })).toEqual([]);
    expect(deleted(pods, { budget: '1' })).toEqual(['a']);
  });

  it('holds nothing up with a pod that is stuck terminating', () => {
    expect(deleted([pod('a', terminating), pod('b')], { budget: '1', nodes: { a: node('Unknown') } })).toEqual(['b']);
  });

  it('is not back while its taint would keep a replacement off', () => {
    const options = { budget: '1', nodes: { a: node('True', true) } };
    const kept = { desiredNumberScheduled: 1, numberMisscheduled: 1 };
    expect(deleted([pod('a'), pod('b')], { ...options, status: kept })).toEqual(['b']);
    expect(deleted([pod('a'), pod('b')], { ...options, status: { desiredNumberScheduled: 2 } })).toEqual(['a']);
  });

  it('for good holds nothing up', () => {
    expect(deleted([pod('a'), pod('b'), pod('c')], { budget: '1', nodes: { a: undefined } })).toEqual(['b']);
  });

  it('for good does not hide a missing replacement', () => {
    const options = { budget: '1', nodes: { a: undefined }, status: { desiredNumberScheduled: 2 } };
    expect(deleted([pod('a'), pod('c')], options)).toEqual([]);
  });
});

describe('the budget is used by', () => {
  it('a current pod that is unavailable', () => {
    expect(deleted([pod('z', { image: 'v2', ready: false }), ...outdated(4)], { budget: '2' })).toEqual(['n000']);
  });

  it('broken outdated pods, which all go', () => {
    expect(deleted([pod('a'), pod('b'), ...outdated(3, { ready: false })], { budget: '1' })).toEqual(names(3));
  });

  it('a node with two pods', () => {
    expect(deleted([pod('z'), pod('z', { image: 'v2' }), ...outdated(2)], { budget: '1' })).toEqual([]);
  });

  it('a node whose pod is terminating, until another is available', () => {
    const pods = [pod('z', terminating), pod('a')];
    expect(deleted(pods, { budget: '1' })).toEqual([]);
    expect(deleted([...pods, pod('z', { image: 'v2' })], { budget: '1' })).toEqual(['a']);
  });

  it('a node whose pod is gone and not yet replaced', () => {
    expect(deleted(outdated(2), { budget: '1', status: { desiredNumberScheduled: 3 } })).toEqual([]);
  });

  it('such nodes beside tainted offline ones', () => {
    const nodes = all(names(3), node('Unknown', true));
    const status = { desiredNumberScheduled: 9, numberMisscheduled: 3 };
    expect(deleted(outdated(10), { budget: '2', nodes, status })).toEqual([]);
    expect(deleted(outdated(11), { budget: '2', nodes, status })).toEqual(['n003']);
  });

  it('an undecided pod only while it is unavailable, and it is never deleted', () => {
    const options = { budget: '1', revisions: ['v1'] };
    expect(deleted([pod('a', { image: 'odd' }), pod('b')], options)).toEqual(['b']);
    expect(deleted([pod('a', { image: 'odd', ready: false }), pod('b')], options)).toEqual([]);
  });

  it('a deletion that the cache does not show yet', () => {
    expect(deleted(outdated(3), { budget: '2', deletions: { n002: 'expected' } })).toEqual(['n000']);
  });

  it('an unanswered deletion, which is repeated before any other', () => {
    expect(deleted(outdated(3), { budget: '1', deletions: { n002: 'unconfirmed' } })).toEqual(['n002']);
  });

  it('an unanswered deletion of a pod that a rollback made current', () => {
    const pods = [pod('a'), pod('b', { image: 'v2' })];
    expect(deleted(pods, { budget: '1', deletions: { b: 'unconfirmed' } })).toEqual([]);
  });

  it('no refused deletion', () => {
    expect(deleted(outdated(3), { budget: '1', deletions: { n000: 'refused' } })).toEqual(['n001']);
  });
});

describe('working pods that only look unavailable', () => {
  it('stay inside the budget when they are young', () => {
    const pods = outdated(5, { since: secondsAgo(10) });
    expect(deleted(pods, { budget: '2', spec: { minReadySeconds: 300 } })).toEqual(names(2));
  });

  it('stay inside the budget when 500 nodes reconnect at once', () => {
    expect(deleted(outdated(500, { ready: false, working: true }), { budget: '5' })).toEqual(names(5));
  });

  it('go before available ones', () => {
    expect(deleted([...outdated(3), pod('z', { ready: false, working: true })], { budget: '2' })).toEqual([
      'z',
      'n000',
    ]);
  });
});

describe('a rollout waits', () => {
  it('for minReadySeconds, and says until when', () => {
    const young = fleet([pod('a', { image: 'v2', since: secondsAgo(30) }), pod('b')], {
      spec: { minReadySeconds: 30 },
    });
    expect(planRollout(young)).toMatchObject({ deletions: [], recheckAt: NOW + 1 });
    expect(planRollout({ ...young, now: NOW + 1 }).deletions).toHaveLength(1);
  });

  it('for the status to describe the present spec', () => {
    const plan = planRollout(fleet(outdated(3), { status: { observedGeneration: 1 } }));
    expect(plan).toMatchObject({ hold: 'status-behind', deletions: [] });
  });
});

it('tells where each node stands', () => {
  const pods = [pod('c', terminating), pod('a'), pod('b', { image: 'v2', ready: false }), pod('d')];
  const verdicts = surveyNodes(fleet(pods, { nodes: { a: node('Unknown') } }));
  expect(verdicts.map(({ node, state, revision }) => [node, state, revision])).toEqual([
    ['a', 'offline', 'outdated'],
    ['b', 'down', 'current'],
    ['c', 'replacing', undefined],
    ['d', 'available', 'outdated'],
  ]);
});

describe('OTA conditions', () => {
  const marks = (pods, options) =>
    planMarks(fleet(pods, { strategy: 'ota', ...options })).flatMap(({ patch }) => patch.body.status.conditions);
  const offer = {
    type: 'PodNeedUpgrade',
    status: 'True',
    message: 'controllerrevision: v2',
    lastTransitionTime: 'then',
  };
  const offered = pod('a', { conditions: [offer] });

  it('go on every pod, wherever it is', () => {
    const pods = [pod('a'), pod('b', terminating), { ...pod('c'), spec: {} }];
    const written = { ...offer, reason: null, lastTransitionTime: '2030-01-01T00:00:00Z' };
    expect(marks(pods, { nodes: { a: node('Unknown') } })).toEqual([written, written, written]);
  });

  it('are not written twice', () => {
    expect(marks([offered])).toEqual([]);
  });

  it('follow a further change and keep their time', () => {
    expect(marks([offered], { image: 'v3' })).toMatchObject([{ ...offer, message: 'controllerrevision: v3' }]);
  });

  it("turn false on a rollback, with the pod's own hash", () => {
    expect(marks([offered], { image: 'v1' })).toMatchObject([
      { status: 'False', message: 'controllerrevision: v1', lastTransitionTime: '2030-01-01T00:00:00Z' },
    ]);
  });

  it('wait for the version', () => {
    expect(marks([pod('a')], { revisions: ['v1'] })).toEqual([]);
  });

  it.each([{ strategy: 'OTA ' }, { strategy: 'auto' }, { spec: { updateStrategy: { type: 'RollingUpdate' } } }])(
    'are only ever removed under %j',
    (options) => {
      const pulled = pod('b', { conditions: [offer, { type: 'PodImageReady', status: 'True' }] });
      expect(marks([pod('a'), pulled], options)).toEqual([
        { type: 'PodNeedUpgrade', $patch: 'delete' },
        { type: 'PodImageReady', $patch: 'delete' },
      ]);
    },
  );
});

it('raises an event for a strategy only if it leaves pods stranded', () => {
  const rolling = { updateStrategy: { type: 'RollingUpdate' } };
  expect(problemOf(daemonSet({ strategy: 'OTA ' })).reason).toBe('InvalidUpdateStrategy');
  expect(problemOf(daemonSet({ strategy: 'OTA', spec: rolling }))).toEqual({
    message: expect.stringContaining('OnDelete'),
  });
});
