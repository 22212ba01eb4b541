import { describe, expect, it } from 'vitest';
import { inGrowingBatches } from '../src/batches.ts';
import { Failures, Memory } from '../src/memory.ts';
import { POOL_LABEL, REVISION_LABEL, SET_LABEL } from '../src/names.ts';
import { claimOn } from '../src/ownership.ts';
import { planPass } from '../src/plan.ts';
import { draftRevision, expiredRevisions, findCurrentRevision, revisionNameOf, workloadOf } from '../src/revisions.ts';
import { planStatus } from '../src/status.ts';
import { changedBeyondStatus } from '../src/triggers.ts';
import { subsetOf } from '../src/workloads.ts';
import { workloadFor } from './scene.ts';
import { appliedWorkload, encodedWorkload } from './upstream-fixtures.ts';

const setOf = (workload, spec = {}, status?) => ({
  metadata: { name: 'web', namespace: 'shop', uid: 'set', generation: 4, labels: { team: 'x' } },
  spec: { workload, ...spec },
  status,
});
const set = setOf(workloadFor('Deployment'));
const owner = { kind: 'YurtAppSet', name: 'web', uid: 'set', controller: true };
const owned = { namespace: 'shop', labels: { [SET_LABEL]: 'web' }, ownerReferences: [owner] };
const revision = (name, number, workload) => ({
  metadata: { ...owned, name },
  revision: number,
  data: { spec: { workload: { ...workload, $patch: 'replace' } } },
});
const workload = (pool, label = 'now', metadata = {}, status = {}) => ({
  metadata: { ...owned, labels: { [SET_LABEL]: 'web', [POOL_LABEL]: pool, [REVISION_LABEL]: label }, ...metadata },
  status,
});
const situationOf = (pools, workloads) => ({
  set,
  pools: pools.map((name) => ({ metadata: { name } })),
  workloads,
  upToDate: new Set(['now', 'twin']),
});

it.each([
  [{ resourceVersion: '2', managedFields: [{ subresource: 'status' }] }, false],
  [{ generation: 5 }, true],
  [{ uid: 'other' }, true],
  [{ deletionTimestamp: '2026-01-01T00:00:00Z' }, true],
])('a new status with %j starts a pass: %s', (metadata, wakes) => {
  const after = { ...set, metadata: { ...set.metadata, ...metadata }, status: { totalWorkloads: 1 } };
  expect(changedBeyondStatus(set, after)).toBe(wakes);
});

describe('revisions', () => {
  it('are read once for each generation', () => {
    const memory = new Memory('set');
    const { data, ...rest } = revision('a', 1, set.spec.workload);
    let reads = 0;
    const counted = Object.defineProperty(rest, 'data', { get: () => ++reads && data });
    const edited = { metadata: { ...set.metadata, generation: 5 }, spec: { workload: workloadFor('StatefulSet') } };
    expect([set, { ...set }, edited].map((one) => memory.recordsSpecOf(one, counted))).toEqual([true, true, false]);
    expect(reads).toBe(2);
  });

  it('are named as the Go manager names them', () => {
    expect([revisionNameOf(set), revisionNameOf(set, 1)]).toEqual(['web-bf9db5c6', 'web-bf9db5c7']);
    expect(revisionNameOf({ ...set, metadata: { name: 'n'.repeat(253) } })).toBe(`${'n'.repeat(223)}-bf9db5c6`);
  });

  it("carry the set's labels and the next number", () => {
    expect(draftRevision(set, 'web-bf9db5c6', [revision('a', 6)])).toMatchObject({
      metadata: { labels: { team: 'x', [SET_LABEL]: 'web', 'controller.kubernetes.io/hash': 'bf9db5c6' } },
      revision: 7,
    });
    expect(draftRevision(set, 'web-bf9db5c6', []).revision).toBe(1);
  });

  it('match by content, and the last match is current', () => {
    const [old, newer] = ['v1.6', 'v1.7'].map((it, index) => revision(it, index, encodedWorkload('Deployment', it)));
    const history = [newer, revision('other', 9, set.spec.workload), old];
    const applied = setOf(appliedWorkload('Deployment'));
    expect(findCurrentRevision(applied, history)).toBe(newer);
    expect(findCurrentRevision(applied, [old])).toBe(old);
    expect(workloadOf(old)).toEqual(encodedWorkload('Deployment', 'v1.6'));
  });

  it('tell a zero that means something from none', () => {
    const [plain, root] = [{}, { runAsUser: 0 }].map((it) => workloadFor('Deployment', { securityContext: it }));
    expect(findCurrentRevision(setOf(root), [revision('plain', 1, plain)])).toBeUndefined();
  });

  it('fall back on the status only if that is about this generation', () => {
    const broken = { ...revision('broken', 1), data: 'text' };
    const at = (observedGeneration) => setOf(set.spec.workload, {}, { observedGeneration, currentRevision: 'broken' });
    expect([findCurrentRevision(at(4), [broken]), findCurrentRevision(at(3), [broken])]).toEqual([broken, undefined]);
  });

  it.each([
    [0, 'r1 r2 r3'],
    [1, 'r1 r2 r3'],
    [3, 'r1'],
    [undefined, ''],
  ])('expire beyond a limit of %s, the current one included', (revisionHistoryLimit, names) => {
    const history = [3, 1, 4, 2].map((number) => revision(`r${number}`, number));
    const expired = expiredRevisions(setOf({}, { revisionHistoryLimit }), history, 'r4', () => false);
    expect(expired.map(({ metadata }) => metadata.name).join(' ')).toBe(names);
  });
});

describe('a pass', () => {
  it.each([
    ['owned', {}],
    ['adopt', { ownerReferences: [{ uid: 'friend' }] }],
    ['release', { labels: { [SET_LABEL]: 'other' } }],
    ['foreign', { ownerReferences: [{ ...owner, uid: 'namesake' }] }],
    ['foreign', { ownerReferences: [], deletionTimestamp: 'then' }],
    ['foreign', { namespace: 'elsewhere' }],
  ])('finds %s for %j', (claim, metadata) => {
    expect(claimOn(set, { metadata: { ...owned, ...metadata } })).toBe(claim);
  });

  it('creates, deletes and updates by pool', () => {
    const workloads = [workload('a'), workload('b', 'old'), workload('c', 'twin'), workload('gone')];
    expect(planPass(situationOf(['a', 'b', 'c', 'constructor'], workloads))).toMatchObject({
      create: [{ metadata: { name: 'constructor' } }],
      delete: [{ pool: 'gone' }],
      update: [{ workload: workloads[1] }],
      claim: [],
      crowded: [],
    });
  });

  it('waits for a workload that is terminating or is yet to be adopted, and leaves one without a pool', () => {
    const leaving = { deletionTimestamp: 'then' };
    const orphan = workload('b', 'old', { ownerReferences: [] });
    const workloads = [workload('a', 'old', leaving), workload('gone', 'old', leaving), workload(undefined), orphan];
    const plan = planPass(situationOf(['a', 'b'], workloads));
    expect(plan).toEqual({
      owned: workloads.slice(0, 3),
      claim: [orphan],
      create: [],
      delete: [],
      update: [],
      crowded: [],
    });
  });

  it('batches by doubling, and stops after a batch with a failure', async () => {
    const items = Array.from({ length: 10 }, (_, index) => index);
    const leftAfter = (bad) => inGrowingBatches(items, async (item) => item !== bad);
    expect(await Promise.all([0, 1, 3, 7].map(leftAfter))).toEqual([1, 3, 7, 10].map((next) => items.slice(next)));
  });

  it('lets failed writes take turns, behind the others', () => {
    const failures = new Failures();
    for (const subject of ['a', 'b', 'a']) failures.note(subject, 'no');
    expect(failures.inTurn(['a', 'b', 'c'].map((subject) => ({ subject })))).toEqual(
      ['c', 'b', 'a'].map((subject) => ({ subject })),
    );
    expect(failures.summary).toBe('a: no; b: no');
  });

  it("caches only the identity of a workload that is no set's", () => {
    const identity = { name: 'n', namespace: 'shop', uid: 'u', resourceVersion: '1' };
    const whole = { metadata: { ...identity, labels: { app: 'a' } }, spec: {}, status: { replicas: 1 } };
    expect(subsetOf(whole)).toEqual({ metadata: identity });
  });
});

describe('the status', () => {
  const statusOf = (situation, previous, now, outcomes = {}) => {
    const findings = { ...situation, plan: planPass(situation), revision: 'now', outcomes };
    return planStatus(findings, previous, now);
  };
  const told = ({ conditions }) => conditions.map(({ type, status, reason }) => `${type} ${status} ${reason ?? '-'}`);
  const running = workload('a', 'now', {}, { replicas: 2, readyReplicas: 2, updatedReplicas: 2 });

  it('never counts a pool without replicas as ready, and stays the same as time passes', () => {
    const situation = situationOf(['a', 'b'], [running, workload('b')]);
    const status = statusOf(situation, undefined, 0);
    expect(status).toMatchObject({ observedGeneration: 4, totalWorkloads: 2, readyWorkloads: 1, updatedWorkloads: 2 });
    expect(told(status)).toEqual(['PoolFound True FindPools', 'AppReady False NotAllWorkloadsReady']);
    expect(statusOf(situation, status, 60_000)).toEqual(status);
  });

  it('moves a changed condition to the end, and ends a failure whose work is no longer wanted', () => {
    const lacking = situationOf(['a', 'b'], [running]);
    const failed = statusOf(lacking, undefined, 0, { create: { failure: 'quota' } });
    expect(told(statusOf(lacking, failed, 1000))[1]).toBe('AppDispatched False CreateWorkloadError');
    const after = statusOf(situationOf(['a'], [running]), failed, 1000);
    expect(told(after)).toEqual([
      'AppReady True AllWorkloadsReady',
      'PoolFound True FindPools',
      'AppDispatched True -',
    ]);
    expect(after.conditions.map(({ lastTransitionTime }) => Date.parse(lastTransitionTime))).toEqual([0, 1000, 1000]);
  });
});
