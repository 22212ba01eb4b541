import { expect, it } from 'vitest';
import { Gaps } from '../src/gaps.ts';
import { Ledger, POLL_MS } from '../src/ledger.ts';
import { nextPass } from '../src/pass.ts';
import { planRollout } from '../src/plan.ts';
import { PATIENCE_MS } from '../src/waitlist.ts';
import { fleet, node, NOW, pod, secondsAgo } from './literals.ts';

const leaving = (name) => pod(name, { metadata: { deletionTimestamp: secondsAgo(0) } });
const newcomer = pod('z', { image: 'v2' });

/** Gives passes over a status that is stuck at three nodes. Each tells which pods it would delete. */
function updater(defaults) {
  const gaps = new Gaps();
  return (pods, { now = NOW, returning, ...options } = {}) => {
    const status = { desiredNumberScheduled: 3 };
    const subject = { ...fleet(pods, { budget: '1', status, ...defaults, ...options }), now, returning };
    const plan = planRollout({ ...subject, emptied: gaps.review(subject) });
    gaps.note(plan.nodes);
    return plan.deletions.map(({ metadata }) => metadata.name);
  };
}

it.each([
  ['that it chose to delete', pod('a'), {}],
  ['whose deletion the cache did not show yet', pod('a'), { deletions: { a: 'expected' } }],
  ['that it saw terminating', leaving('a'), {}],
  ['that was current and went without warning', pod('a', { image: 'v2' }), {}],
])('keeps the place of a pod %s, although a newcomer makes up the count', (_, old, options) => {
  const pass = updater();
  pass([old, pod('b'), pod('c')], options);
  expect(pass([pod('b'), pod('c'), newcomer])).toEqual([]);
  expect(pass([pod('a', { image: 'v2' }), pod('b'), pod('c'), newcomer])).toEqual(['b']);
});

it("keeps that place in the pool's budget", () => {
  const [gaps, members] = [new Gaps(), ['a', 'b', 'c']];
  const member = (name) => ({ ...node(), metadata: { name, labels: { 'apps.openyurt.io/nodepool': 'shop' } } });
  const pass = (pods) => {
    const nodes = Object.fromEntries(members.map((name) => [name, member(name)]));
    const subject = fleet(pods, { budget: '3', nodes, status: { desiredNumberScheduled: 3 } });
    subject.daemonSet.metadata.annotations['yurt-manager/max-unavailable-per-pool'] = '1';
    const plan = planRollout({ ...subject, membersOf: () => members.map(member), emptied: gaps.review(subject) });
    gaps.note(plan.nodes);
    return plan.deletions.map(({ metadata }) => metadata.name);
  };
  expect(pass(members.map((name) => pod(name)))).toEqual(['a']);
  expect(pass([pod('b'), pod('c'), newcomer])).toEqual([]);
});

it.each([
  ['the status counts it', {}],
  ['it is returning', { returning: new Set(['a']), status: { desiredNumberScheduled: 2 } }],
])('counts a node once if %s too', (_, options) => {
  const pass = updater({ budget: '2' });
  pass([leaving('a'), pod('b'), pod('c')]);
  expect(pass([pod('b'), pod('c')], options)).toEqual(['b']);
});

it('gives the place up if no pod ever comes', () => {
  const pass = updater({ status: { desiredNumberScheduled: 1 } });
  pass([leaving('a'), pod('b')]);
  expect([0, PATIENCE_MS - 1, PATIENCE_MS].map((ms) => pass([pod('b')], { now: NOW + ms }))).toEqual([[], [], ['b']]);
});

it.each([
  ['removed', { nodes: { a: undefined } }],
  ['no longer selected', { spec: { template: { spec: { nodeSelector: { edge: 'yes' } } } } }],
])('does not wait for a node that is %s', (_, options) => {
  const [gaps, before] = [new Gaps(), fleet([leaving('a')])];
  gaps.note(planRollout(before).nodes);
  expect([...gaps.review(fleet([]))]).toEqual(['a']);
  expect([...gaps.review(fleet([], options))]).toEqual([]);
});

it('does not wait for a pod that vanishes outside a rollout', () => {
  const gaps = new Gaps();
  gaps.note(planRollout(fleet([pod('a')])).nodes);
  gaps.note(planRollout(fleet([pod('a', { image: 'v2' })])).nodes);
  expect([...gaps.review(fleet([]))]).toEqual([]);
});

it('keeps looking while it holds a place, since no change tells when to give it up', () => {
  const after = (emptied) => {
    const subject = { ...fleet([newcomer]), emptied: new Set(emptied) };
    return nextPass({ fleet: subject, plan: { deletions: [] } }, { ledger: new Ledger() });
  };
  expect([after(['a']), after([])]).toEqual([{ afterMs: POLL_MS }, undefined]);
});
