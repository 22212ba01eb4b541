import { PRE_PULLED } from '@yurt/apis';
import { describe, expect, it } from 'vitest';
import { planMarks } from '../src/marks.ts';
import { planRollout } from '../src/plan.ts';
import { acceptFailures } from '../src/rules/failures.ts';
import { digestOf, formatState, storedState } from '../src/rules/state.ts';
import { fleet, names, NOW, pod, revision, secondsAgo } from './literals.ts';

const DAY = 86_400;
const [V1, V2] = ['v1', 'v2'].map((image) => digestOf(revision(image).data.spec.template));
const inSeconds = (seconds) => NOW + seconds * 1000;
const condition = (type, status, ago) => ({ type, status, lastTransitionTime: secondsAgo(ago) });

// A site describes a node and its pod. Every time is in seconds ago.
const old = (more) => ({ image: 'v1', created: 9 * DAY, started: 9 * DAY, beat: 1, ...more });
const updated = (ago, more) => ({ image: 'v2', created: ago, started: ago - 5, beat: 1, ...more });
const stuck = (ago, more) => updated(ago, { started: undefined, ...more });
/** Not heard from since its new pod started. */
const killed = (ago, more) => updated(ago, { beat: ago, lost: ago - 45, ...more });
/** Heard from for a minute after that. */
const dropped = (ago, more) => updated(ago, { beat: ago - 60, lost: ago - 105, ...more });
const pulling = (reason, asked, ended, more) => old({ pull: { reason, asked, ended }, ...more });
const many = (count, site, prefix = 'n') => Object.fromEntries(names(count, prefix).map((name) => [name, site]));
const canary = { labels: { canary: 'true' } };
const inPool = (pool) => ({ labels: { 'apps.openyurt.io/nodepool': pool } });

function podOf(name, { image, created, started, lost, down = lost, deleted, crashes, crashed, pull }) {
  const isReady = started !== undefined && down === undefined;
  const conditions = [
    condition('Ready', isReady ? 'True' : 'False', down ?? started ?? created),
    condition('ContainersReady', started === undefined ? 'False' : 'True', started ?? created),
  ];
  if (pull) {
    const lastProbeTime = pull.ended && secondsAgo(pull.ended);
    conditions.push({
      ...condition(PRE_PULLED, 'False', pull.asked),
      reason: pull.reason,
      message: 'v2',
      lastProbeTime,
    });
  }
  const metadata = { creationTimestamp: secondsAgo(created), deletionTimestamp: deleted && secondsAgo(deleted) };
  const containerStatuses = crashes && [{ state: { waiting: { reason: 'CrashLoopBackOff' } } }];
  return { ...pod(name, { image, metadata }), status: { conditions, containerStatuses, crashed } };
}

function nodeOf(name, { lost, back = 9 * DAY, joined = 9 * DAY, labels, window, tainted }) {
  return {
    metadata: { name, labels, creationTimestamp: secondsAgo(joined), annotations: { 'yurt-manager/window': window } },
    spec: { taints: tainted && [{ key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' }] },
    status: { conditions: [condition('Ready', lost === undefined ? 'True' : 'Unknown', lost ?? back)] },
  };
}

/** A rollout from `v1` to `v2` that began two days ago. Options that `fleet` does not take are annotations. */
function plan(
  sites,
  { budget = '1', strategy, image, spec, status, state, pools = {}, now = NOW, ...annotations } = {},
) {
  const entries = Object.entries(sites);
  const nodes = Object.fromEntries(entries.map(([name, site]) => [name, nodeOf(name, site)]));
  const subject = fleet(
    entries.map(([name, site]) => podOf(name, site)),
    { budget, strategy, image, spec, status, nodes },
  );
  const stored = formatState({ template: V2, began: secondsAgo(2 * DAY), waves: 1, lastCompleted: V1, ...state });
  for (const [key, value] of Object.entries({ 'rollout-state': stored, ...annotations })) {
    subject.daemonSet.metadata.annotations[`yurt-manager/${key}`] = value;
  }
  const leaseOf = ({ beat }) => (beat === undefined ? undefined : { spec: { renewTime: secondsAgo(beat) } });
  const result = planRollout({
    ...subject,
    now,
    leases: { get: (name) => leaseOf(sites[name]) },
    pools: { get: (name) => ({ metadata: { name, annotations: { 'yurt-manager/window': pools[name] } } }) },
  });
  return {
    ...result,
    deleted: result.deletions.map(({ spec }) => spec.nodeName),
    pulled: result.pulls.map(({ spec }) => spec.nodeName),
    halted: result.halt?.reason,
    marks: planMarks(subject, result),
    standings: Object.fromEntries(result.nodes.map(({ node, standing }) => [node, standing])),
  };
}

describe('a node that returns in mid-update', () => {
  const status = { numberMisscheduled: 1 };
  const nodes = {
    'is still shown as lost': { lost: 50, tainted: true },
    'is still tainted': { back: 1, tainted: true },
  };
  // The API server moves the time of deletion up when the kubelet confirms it.
  const pods = { 'its old pod ends': old({ deleted: 1 }), 'its new pod is starting': stuck(1) };
  const cases = Object.keys(nodes).flatMap((node) => Object.keys(pods).map((step) => [node, step]));

  it.each(cases)('keeps its place if it %s while %s, but not for ever', (node, step) => {
    const at = (now) => plan({ a: { ...pods[step], ...nodes[node] }, b: old() }, { status, now });
    const held = at(NOW);
    expect(held).toMatchObject({ deleted: [], halted: undefined });
    expect(held.recheckAt).toBeLessThanOrEqual(inSeconds(30));
    expect(at(held.recheckAt).deleted).toEqual(['b']);
  });
});

describe('a touched node', () => {
  it.each([
    ['uses budget until it is heard from after its new pod started', updated(10, { beat: 8 }), []],
    ['is not released by a heartbeat in the second of that start', updated(10, { beat: 4.5 }), []],
    ['is released by a later one', updated(10, { beat: 3 }), ['b']],
    ['is released at once without a Lease', updated(10, { beat: undefined }), ['b']],
    ['is released by staying ready for minutes, if its Lease stands still', updated(305, { beat: DAY }), ['b']],
    ['is released though its clock is an hour ahead', updated(10, { started: -3595, beat: -3597 }), ['b']],
    ['is held though its clock is an hour ahead', updated(10, { started: -3595, beat: -3590 }), []],
    ['is none that joined during the rollout', updated(10, { beat: 8, joined: 20 }), ['b']],
  ])('%s', (_, a, deleted) => {
    expect(plan({ a, b: old() }).deleted).toEqual(deleted);
  });

  it('whose Lease stands still is looked at again', () => {
    expect(plan({ a: updated(105, { beat: DAY }), b: old() }).recheckAt).toBe(inSeconds(200));
  });

  it.each([
    ['is within its deadline', stuck(599), 'updating', undefined],
    ['missed its deadline', stuck(600), 'failed', 'deadline'],
    ['cannot get rid of its old pod', old({ deleted: 600 }), 'failed', 'deadline'],
    ['was lost in the second of the touch', stuck(30, { lost: 30 }), 'failed', 'lost'],
    ['was lost just before it', stuck(30, { lost: 31 }), 'offline', undefined],
    ['was lost while it soaked', dropped(200), 'failed', 'lost'],
    ['fell silent while it soaked, and was marked later', updated(400, { beat: 110, lost: 65 }), 'failed', 'lost'],
    ['was lost after that', updated(400, { beat: 60, lost: 15 }), 'offline', undefined],
    ['is back with a pod that is yet to report', updated(900, { down: 800, back: 2 }), 'failed', 'lost'],
    ['is back with a working pod', updated(900, { back: 2 }), 'updated', undefined],
    ['is back from a later outage', updated(DAY, { down: 800, back: 2 }), 'updating', undefined],
    ['is back from one, and still tainted', updated(DAY, { back: 2, tainted: true }), 'offline', undefined],
    ['served, and has been down for a moment', stuck(DAY, { down: 5 }), 'updating', undefined],
    ['is between two crashes', stuck(DAY, { down: 5, crashed: true }), 'failed', 'deadline'],
    ['served, and now crashes over and over', stuck(DAY, { down: 5, crashes: true }), 'failed', 'deadline'],
  ])('that %s', (_, a, standing, cause) => {
    const [node] = plan({ a }, { status: { numberMisscheduled: 1 } }).nodes;
    expect([node.standing, node.failure?.cause]).toEqual([standing, cause]);
  });
});

it('leaves a node with an overdue Lease for last, but not out', () => {
  expect(plan({ a: old({ beat: 20 }), b: old() }).deleted).toEqual(['b']);
  expect(plan({ a: old({ beat: 20 }), b: old() }, { budget: '2' }).deleted).toEqual(['b', 'a']);
});

describe('a halt', () => {
  const rest = many(20, old(), 'z');
  const lostTwo = { ...many(2, killed(100)), ...rest };

  it('stops a release that kills its nodes, for any leader, until there is a new template', () => {
    const first = plan(lostTwo, { budget: '2' });
    expect(first).toMatchObject({ deleted: [], halted: 'budget-full', standings: { n000: 'failed', z000: 'paused' } });
    expect(first.halt.message).toBe('2 of 2 touched nodes failed (n000, n001), which fills the budget');
    const { state } = first;
    expect(plan(lostTwo, { budget: '2', state, now: inSeconds(DAY) })).toMatchObject({ deleted: [], state });
    expect(plan(lostTwo, { budget: '2', state, image: 'v3' })).toMatchObject({
      deleted: ['z000', 'z001'],
      halted: undefined,
    });
  });

  it.each([
    [2, 0, undefined],
    [3, 3, 'too-many-failures'],
    [3, 4, undefined],
  ])('with %i failed and %i updated nodes is %s', (failed, fine, reason) => {
    const sites = { ...many(failed, killed(100)), ...many(fine, updated(100), 'u'), ...rest };
    expect(plan(sites, { budget: '10' }).halted).toBe(reason);
  });

  it.each([
    ['1', 'too-many-failures', []],
    ['2', undefined, ['z000']],
    ['100%', undefined, ['z000']],
  ])('with two lost nodes and max-failures %s is %s', (limit, halted, deleted) => {
    expect(plan(lostTwo, { 'max-failures': limit })).toMatchObject({ halted, deleted });
  });

  it('follows the deadline, and resume moves on to the next node', () => {
    expect(plan({ a: stuck(500), ...rest })).toMatchObject({
      halted: undefined,
      deleted: [],
      recheckAt: inSeconds(100),
    });
    const sites = { a: stuck(600), ...rest };
    const { halted, state, nodes } = plan(sites);
    expect(halted).toBe('budget-full');
    expect(plan(sites, { state: acceptFailures(state, nodes) })).toMatchObject({
      deleted: ['z000'],
      state: { halted: undefined },
    });
  });

  it('does not come back when an accepted node has an outage, but does for a new failure', () => {
    const first = plan({ a: stuck(3000), ...rest });
    const state = acceptFailures(first.state, first.nodes);
    for (const a of [stuck(3000, { lost: 900, down: 3000 }), stuck(3000, { back: 5 }), stuck(3000, { back: 700 })]) {
      expect(plan({ a, ...rest }, { state }).deleted).toEqual(['z000']);
    }
    expect(plan({ a: stuck(3000), b: stuck(600), ...rest }, { state }).halted).toBe('budget-full');
  });

  it('is kept up by a returning node until its pod works, and never caused by one', () => {
    const returning = { a: updated(900, { down: 800, back: 2 }), ...rest };
    const options = { state: { halted: 'budget-full' }, 'on-failure': 'rollback' };
    expect(plan(returning).halted).toBeUndefined();
    expect(plan(returning, { 'max-failures': '0' }).halted).toBeUndefined();
    expect(plan(returning, options)).toMatchObject({ halted: 'budget-full', rollback: undefined });
    expect(plan({ a: updated(900, { back: 2 }), ...rest }, options)).toMatchObject({
      halted: undefined,
      deleted: ['z000'],
    });
  });

  it.each([
    ['budget-full', {}],
    ['wave-shut', { budget: '5', waves: 'canary=true' }],
    ['too-many-failures', { budget: '5', 'max-failures': '0' }],
  ])('for %s outlasts the moment in which a crashing pod is ready', (halted, more) => {
    const after = (site, spec) =>
      plan({ a: updated(900, { ...canary, ...site }), ...rest }, { state: { halted }, spec, ...more });
    const kept = { halted, deleted: [], state: { halted } };
    expect(after({ started: 2, beat: 5 })).toMatchObject(kept);
    expect(after({ started: 5, beat: 1 }, { minReadySeconds: 30 })).toMatchObject(kept);
    expect(after({ started: 5, beat: 1 }).state.halted).toBeUndefined();
  });

  it('withdraws the offers of an OTA update', () => {
    const offerBeside = (a) =>
      JSON.stringify(plan({ a, b: old() }, { strategy: 'OTA', 'max-failures': '0' }).marks.at(-1).patch);
    expect(offerBeside(stuck(599))).toMatch(/PodNeedUpgrade[^}]*True/);
    expect(offerBeside(stuck(600))).toMatch(/PodNeedUpgrade[^}]*False[^}]*Withheld/);
  });

  it('is not caused by nodes that outlived their update and dropped off, unless they form a pattern', () => {
    expect(plan({ ...many(2, dropped(200)), a: updated(50), ...rest })).toMatchObject({
      halted: undefined,
      deleted: ['z000'],
    });
    expect(plan({ ...many(3, dropped(200)), ...many(4, updated(200), 'u'), ...rest }).deleted).toEqual(['z000']);
    expect(plan({ ...many(3, dropped(200)), ...many(4, updated(50), 'u'), ...rest }).deleted).toEqual([]);
  });

  it('gives a lost node the deadline to return where most updated nodes work', () => {
    const sites = { a: killed(100), ...many(2, updated(DAY)), ...rest };
    expect(plan(sites)).toMatchObject({ halted: undefined, deleted: [], recheckAt: inSeconds(500) });
    expect([plan(sites).haltsAt, plan(rest).haltsAt]).toEqual([inSeconds(500), undefined]);
    expect(plan(sites, { now: inSeconds(500) }).halted).toBe('budget-full');
  });

  it('is neither brought about nor put off by a node without a pod', () => {
    const options = { strategy: 'OTA', waves: 'canary=true', status: { desiredNumberScheduled: 5 } };
    const soaking = { a: stuck(600, canary), ...many(2, updated(105, canary)), z: old() };
    expect(plan(soaking, options)).toMatchObject({ vacant: 1, halted: undefined, waves: { open: 1 } });
    expect(plan({ a: stuck(600, canary), z: old() }, options).halted).toBe('wave-shut');
  });

  it('comes when only failed nodes are left, or nodes of their pool', () => {
    expect(plan({ a: stuck(600), b: updated(600) }, { budget: '5' }).halted).toBe('wave-shut');
    const sites = { a: stuck(600, inPool('p')), b: old(inPool('p')), c: updated(600) };
    expect(plan(sites, { budget: '5', 'max-unavailable-per-pool': '1' }).halted).toBe('wave-shut');
  });
});

describe('a rollback', () => {
  const options = { 'on-failure': 'rollback', 'max-failures': '0' };
  const sites = { a: stuck(600), b: old() };

  it('restores the former template after the deadline, and restarts no untouched pod', () => {
    expect(plan({ ...sites, a: stuck(599) }, options).rollback).toBeUndefined();
    const { revision: restored, state } = plan(sites, options).rollback;
    expect([restored.metadata.name, state.rollback]).toEqual(['v1', true]);
    expect(plan(sites, { ...options, image: 'v1', state }).deleted).toEqual(['a']);
  });

  it.each([
    ['unasked', { 'on-failure': 'halt' }],
    ['while paused', { paused: 'true' }],
    ['of a rollback', { state: { rollback: true } }],
    ['with no completed template', { state: { lastCompleted: undefined } }],
    ['to a revision that is gone', { state: { lastCompleted: 'pruned' } }],
    ['for a node that catches up after completion', { state: { completed: secondsAgo(DAY) } }],
  ])('does not happen %s', (_, more) => {
    expect(plan(sites, { ...options, ...more })).toMatchObject({ halted: 'too-many-failures', rollback: undefined });
  });

  it('does not happen when a pod crashes a day after completion', () => {
    const state = { completed: secondsAgo(DAY), lastCompleted: V2 };
    const crashed = plan({ a: stuck(DAY + 600, { crashes: true }) }, { ...options, state });
    expect(crashed).toMatchObject({ halted: undefined, rollback: undefined });
  });

  it('waits out the deadline if a lost node merely fills the budget', () => {
    const at = (now) => plan({ a: killed(100), b: old() }, { 'on-failure': 'rollback', now });
    expect(at(NOW)).toMatchObject({ halted: 'budget-full', rollback: undefined, recheckAt: inSeconds(500) });
    expect(at(inSeconds(500)).rollback.state.template).toBe(V1);
  });
});

describe('waves', () => {
  const options = { budget: '5', waves: 'canary=true' };

  it.each([
    ['is yet to be updated', old(canary), { deleted: ['a'], standings: { b: 'later-wave' } }],
    ['crashes', stuck(600, canary), { deleted: [], halted: 'wave-shut' }],
    ['is offline', old({ ...canary, lost: DAY }), { deleted: [], waves: { wait: { kind: 'unproven' } } }],
    ['soaks', updated(105, canary), { deleted: [], recheckAt: inSeconds(200) }],
    ['has soaked', updated(305, canary), { deleted: ['b'], state: { waves: 2 } }],
  ])('when the canary %s', (_, a, expected) => {
    expect(plan({ a, b: old() }, options)).toMatchObject(expected);
  });

  it('stay open, and do not open during a pause', () => {
    expect(plan({ a: old(canary), b: old() }, { ...options, state: { waves: 2 } }).deleted).toEqual(['a', 'b']);
    expect(plan({ a: updated(305, canary), b: old() }, { ...options, paused: 'true' }).state.waves).toBe(1);
  });

  it('let a fix reach the canary past the broken pods of a later wave', () => {
    expect(plan({ a: old(canary), b: old({ started: undefined }) }, { ...options, budget: '1' }).deleted).toEqual([
      'a',
    ]);
  });

  it("count a later wave's pod that an overtaken release has only just started", () => {
    const beside = (more) =>
      plan({ a: old(canary), b: old({ created: 5, started: undefined, ...more }) }, { ...options, budget: '1' });
    expect(beside()).toMatchObject({ deleted: [], recheckAt: inSeconds(595) });
    expect(beside({ crashes: true }).deleted).toEqual(['a']);
  });

  it('need half of their nodes in OTA mode, where windows do not count', () => {
    const sites = { a: updated(305, canary), b: old(canary), z: old({ window: 'weekdays' }) };
    const ota = { ...options, strategy: 'OTA' };
    expect(plan(sites, ota)).toMatchObject({ deleted: [], standings: { b: 'awaiting-owner', z: 'awaiting-owner' } });
    expect(plan({ ...sites, c: old(canary) }, ota).standings.z).toBe('later-wave');
  });
});

it('takes one node of each pool under a budget per pool', () => {
  const sites = { a: old(inPool('p')), b: old(inPool('p')), c: stuck(5, inPool('q')), d: old(inPool('q')), e: old() };
  expect(plan(sites, { budget: '10', 'max-unavailable-per-pool': '1' }).deleted).toEqual(['a', 'e']);
});

it('starts nothing while paused or misconfigured, not even on a broken pod', () => {
  const sites = { a: updated(60), b: old({ started: undefined }) };
  expect(plan(sites, { paused: 'true' })).toMatchObject({ deleted: [], standings: { b: 'paused' } });
  expect(plan(sites, { soak: 'long' })).toMatchObject({ deleted: [], hold: 'invalid-policy' });
  expect(plan(sites, { paused: 'false' }).deleted).toEqual(['b']);
});

describe('a window', () => {
  const pools = { p: 'Sat 23:00-02:00 Asia/Tokyo' };
  const tokyo = (time) => Date.parse(`2030-01-${time}+09:00`);

  it('runs past midnight, and then sets a timer for its next opening', () => {
    const sites = { a: old(inPool('p')) };
    expect(plan(sites, { pools, now: tokyo('06T01:00') }).deleted).toEqual(['a']);
    expect(plan(sites, { pools, now: tokyo('06T23:30') })).toMatchObject({
      deleted: [],
      standings: { a: 'outside-window' },
      recheckAt: tokyo('12T23:00'),
    });
    expect(plan(sites, { pools, now: tokyo('06T23:30'), 'ignore-windows': 'true' }).deleted).toEqual(['a']);
  });

  it('that is malformed holds only the nodes that it governs', () => {
    const sites = { a: old(), b: old(inPool('p')), c: old({ ...inPool('p'), window: 'weekdays' }) };
    expect(plan(sites, { budget: '3', pools, window: 'weekdays', now: tokyo('06T01:00') }).deleted).toEqual(['b']);
  });
});

describe('a download', () => {
  const options = { budget: '5', 'pre-pull': 'true', 'max-pulls': '2' };

  it('comes before the deletion, within its own limit and outside the window too', () => {
    const sites = {
      a: pulling('Pulled', 60, 5),
      b: pulling('Pulling', 60),
      c: old({ window: 'Sat 1:00-2:00 UTC' }),
      d: old(),
    };
    expect(plan(sites, options)).toMatchObject({ deleted: ['a'], pulled: ['c'], standings: { b: 'pulling' } });
  });

  it('of a missing image halts the rollout, spares the old pods and is retried with back-off', () => {
    const sites = { ...many(3, pulling('PullFailed', 100, 40)), z: old() };
    expect(plan(sites, options)).toMatchObject({
      halted: 'too-many-failures',
      deleted: [],
      pulled: [],
      recheckAt: inSeconds(20),
    });
    expect(plan(sites, { ...options, now: inSeconds(20) }).pulled).toEqual(names(2));
  });

  it('that fails is weighed against those that finished, which excuse no broken pod', () => {
    const closed = { ...options, window: 'Sat 1:00-2:00 UTC' };
    const beside = (count, site) =>
      plan({ ...many(count, pulling('Pulled', 200, 150), 'u'), ...many(3, site) }, closed);
    const failed = pulling('PullFailed', 100, 40);
    expect(beside(197, failed).halted).toBeUndefined();
    expect(beside(197, pulling('Pulling', 100, undefined, { lost: 10 })).halted).toBeUndefined();
    expect(beside(3, failed).halt.message).toMatch(/^3 of 6 .* at least half/);
    expect(beside(197, stuck(600)).halt.message).toMatch(/^3 of 3 .* at least half/);
  });

  it.each([
    ['a lone canary', { b: old() }, { waves: 'canary=true' }, 'wave-shut'],
    ['the last node', many(2, updated(DAY)), {}, undefined],
  ])('that fails on %s is retried until the deadline before any rollback', (_, others, more, halted) => {
    const sites = { a: pulling('PullFailed', 5, 1, canary), ...others };
    const at = (seconds) => plan(sites, { ...options, ...more, 'on-failure': 'rollback', now: inSeconds(seconds) });
    expect(at(0)).toMatchObject({ halted, rollback: undefined });
    expect(at(594)).toMatchObject({ pulled: ['a'], rollback: undefined });
    expect(at(595)).toMatchObject({ halted: 'wave-shut', rollback: { state: { template: V1 } } });
  });

  it('that an outage cuts off holds nothing up', () => {
    const sites = { a: pulling('Pulling', 100, undefined, { lost: 10 }), b: pulling('Pulled', 60, 5) };
    expect(plan(sites, { ...options, budget: '1' }).deleted).toEqual(['b']);
  });
});

describe('the state', () => {
  it('is complete once every ready node has soaked, and then stays as it is', () => {
    const sites = { a: updated(105), b: old({ lost: DAY }) };
    expect(plan(sites)).toMatchObject({ state: { lastCompleted: V1 }, recheckAt: inSeconds(200) });
    const { state } = plan(sites, { now: inSeconds(200) });
    expect(state).toMatchObject({ completed: '2030-01-01T00:03:20Z', lastCompleted: V2 });
    expect(plan({ ...sites, b: old() }, { state, now: inSeconds(DAY) })).toMatchObject({ state, deleted: ['b'] });
  });

  it('is complete, and a node that was away in mid-update still uses budget until it is heard from', () => {
    const options = { state: { completed: secondsAgo(60) } };
    expect(plan({ a: updated(900, { started: 5, beat: 8 }), b: old() }, options).deleted).toEqual([]);
    expect(plan({ a: updated(900, { started: 5, beat: 1 }), b: old() }, options).deleted).toEqual(['b']);
  });

  it('is not complete with nobody online', () => {
    expect(plan({ a: old({ lost: DAY }) }).state.completed).toBeUndefined();
  });

  it('is not rewritten when a halt changes its reason', () => {
    const state = { halted: 'budget-full' };
    expect(plan(many(3, killed(100)), { state })).toMatchObject({ halted: 'too-many-failures', state });
  });

  it.each([undefined, '', '[]', '{"template":1}', `{"template":"${V2}","waves":2,"began":"soon"}`])(
    'is read cautiously if it is %j',
    (text) => {
      const options = { 'rollout-state': text, waves: 'canary=true', 'on-failure': 'rollback', 'max-failures': '0' };
      const { state, ...rest } = plan({ a: killed(DAY, canary), b: old() }, options);
      expect(rest).toMatchObject({ halted: 'too-many-failures', deleted: [], rollback: undefined, waves: { open: 1 } });
      expect(storedState({ metadata: { annotations: { 'yurt-manager/rollout-state': formatState(state) } } })).toEqual(
        state,
      );
    },
  );
});
