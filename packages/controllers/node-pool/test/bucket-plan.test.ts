import { POOL_NAME_LABEL } from '@yurt/apis';
import { nodeNames } from '@yurt/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { planBuckets, referenceTo } from '../src/bucket/plan.ts';

const pool = { metadata: { name: 'p', uid: 'u' } };
const bucket = (name, nodes, numNodes = nodes.length) => ({
  metadata: { name, labels: { [POOL_NAME_LABEL]: 'p' }, ownerReferences: [referenceTo(pool)] },
  nodes: nodes.map((node) => ({ name: node })),
  numNodes,
});
const listed = (buckets) => buckets.flatMap(({ nodes }) => nodes.map(({ name }) => name));
const outline = (buckets, members, size) =>
  planBuckets(pool, buckets, members, size).map(
    ({ bucket, nodes }) => `${bucket?.metadata.name ?? 'new'}:${nodes.length}`,
  );

it('splits a new pool into full buckets and a rest', () => {
  expect(outline([], nodeNames(250), 100)).toEqual(['new:100', 'new:100', 'new:50']);
});

it.each([
  [2, ['eight:10']],
  [3, ['five:8']],
  [6, ['new:6']],
])('puts %i newcomers together where they fit best', (count, writes) => {
  const buckets = [bucket('five', nodeNames(5, 'a')), bucket('eight', nodeNames(8, 'b'))];
  expect(outline(buckets, [...listed(buckets), ...nodeNames(count)], 10)).toEqual(writes);
});

it('first fills a bucket that changes anyway', () => {
  expect(outline([bucket('x', ['a', 'b', 'c']), bucket('y', ['d', 'left'])], ['a', 'b', 'c', 'd', 'e'], 4)).toEqual([
    'y:2',
  ]);
});

it('reuses the bucket whose only node was replaced', () => {
  const only = bucket('only', ['old']);
  expect(planBuckets(pool, [only], ['new'], 10)).toEqual([{ bucket: only, nodes: ['new'] }]);
});

it('corrects a count, and then deletes buckets that are or become empty', () => {
  const buckets = [bucket('empty', []), bucket('left', ['b']), bucket('wrong', ['a'], 0)];
  expect(outline(buckets, ['a'], 10)).toEqual(['wrong:1', 'left:0', 'empty:0']);
});

it('neither merges nor splits buckets', () => {
  const buckets = [bucket('x', ['a', 'b', 'c']), bucket('y', ['d'])];
  expect([outline(buckets, listed(buckets), 2), outline(buckets, listed(buckets), 10)]).toEqual([[], []]);
});

it('holds each member exactly once, and loses none on the way, whichever writes fail', () => {
  const name = fc.constantFrom(...nodeNames(20));
  const start = fc.array(fc.tuple(fc.array(name, { maxLength: 8 }), fc.nat(8)), { maxLength: 5 });
  const rounds = fc.array(fc.tuple(fc.uniqueArray(name, { maxLength: 20 }), fc.integer({ min: 1, max: 7 }), fc.nat()));
  const property = fc.property(start, rounds, (contents, steps) => {
    let serial = 0;
    let buckets = contents.map(([nodes, count]) => bucket(`b${serial++}`, nodes, count));
    const apply = (write, members, size) => {
      const placed = listed(buckets).filter((node) => members.includes(node));
      buckets = buckets.filter((other) => other !== write.bucket);
      if (write.nodes.length > 0) buckets.push(bucket(write.bucket?.metadata.name ?? `b${serial++}`, write.nodes));
      expect(listed(buckets)).toEqual(expect.arrayContaining(placed));
      expect(write.nodes.length).toBeLessThanOrEqual(Math.max(size, write.bucket?.nodes.length ?? 0));
    };
    for (const [members, size, luck] of steps) {
      const lucky = planBuckets(pool, buckets, members, size).filter((_, index) => (luck >> index) & 1);
      for (const write of lucky) apply(write, members, size);
      for (const write of planBuckets(pool, buckets, members, size)) apply(write, members, size);
      expect(listed(buckets).toSorted()).toEqual(members.toSorted());
      expect(planBuckets(pool, buckets, members, size)).toEqual([]);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});
