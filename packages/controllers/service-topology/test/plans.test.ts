import { expect, it } from 'vitest';
import { extendBatch, membersChanged, membershipOf } from '../src/membership.ts';
import { nextTrigger } from '../src/touch.ts';

it.each([
  [undefined, '1000'],
  ['7', '1000'],
  ['1000', '1001'],
  ['9007199254740993', '9007199254740994'],
  ['soon', '1000'],
])('follows the trigger %s with %s', (previous, next) => {
  expect(nextTrigger(previous, 1_000_999)).toBe(next);
});

const pool = (name, nodes, status = {}) => ({
  kind: 'NodePool',
  metadata: { labels: { 'openyurt.io/pool-name': name } },
  status: { nodes, ...status },
});

it('sees who is in which pool, and nothing else', () => {
  const membership = membershipOf([pool('p', ['a', 'b']), pool('q', ['c'])]);
  expect(membershipOf([pool('q', ['c'], { readyNodeNum: 1 }), pool('empty'), pool('p', ['b', 'a'])])).toBe(membership);
  expect(membershipOf([pool('p', ['a']), pool('q', ['b', 'c'])])).not.toBe(membership);
});

it('counts it as a change when a pool gets the label that hubs find it by', () => {
  expect(membersChanged(pool(undefined, ['a']), pool('p', ['a']))).toBe(true);
});

it('puts a batch off with each change, but not for ever', () => {
  const first = extendBatch(undefined, 'a', 0);
  expect(extendBatch(first, 'a', 1000).dueAt).toBe(5000);
  expect(extendBatch(first, 'b', 1000).dueAt).toBe(6000);
  expect(extendBatch(first, 'b', 29_500).dueAt).toBe(30_000);
});
