import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MutableStore } from '../src/store.ts';

const object = (name, uid, groups: string[] = []) => ({ metadata: { name, uid, resourceVersion: '1' }, groups });
type Item = ReturnType<typeof object>;
const byGroup = (item: Item) => item.groups;

it('keeps its indexes, and a listener’s copy, equal to its contents', () => {
  const name = fc.constantFrom('a', 'b', 'c', 'd');
  const item = fc.tuple(name, fc.constantFrom('1', '2'), fc.subarray(['x', 'y'])).map((args) => object(...args));
  const step = fc.oneof(fc.record({ put: item }), fc.record({ remove: name }), fc.record({ replace: fc.array(item) }));

  fc.assert(
    fc.property(fc.array(step), fc.nat(10), (steps, firstUse) => {
      const copy = new Map();
      const store = new MutableStore<Item>((before, after) => {
        const key = (before ?? after)!.metadata.name;
        expect(copy.get(key)).toBe(before);
        expect((before ?? after)!.metadata.uid).toBe((after ?? before)!.metadata.uid);
        if (after) copy.set(key, after);
        else copy.delete(key);
      });
      steps.forEach((each, index) => {
        if (index === firstUse) store.by(byGroup, 'x');
        if ('put' in each) store.put(each.put);
        else if ('remove' in each) store.delete(each.remove);
        else store.replace(new Map(each.replace.map((one) => [one.metadata.name, one])));
      });
      expect(new Set(store.values())).toEqual(new Set(copy.values()));
      for (const group of ['x', 'y']) {
        const members = [...copy.values()].filter((one) => one.groups.includes(group));
        expect(new Set(store.by(byGroup, group))).toEqual(new Set(members));
        expect(store.count(byGroup, group)).toBe(members.length);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('holds the whole of a new snapshot before it tells anyone', () => {
  const sizes: number[] = [];
  const store = new MutableStore<Item>(() => sizes.push(store.size));
  store.replace(new Map(['a', 'b', 'c'].map((name) => [name, object(name, name)])));
  expect(sizes).toEqual([3, 3, 3]);
});

it('refuses an index that is defined anew at each use', () => {
  const store = new MutableStore<Item>(() => {});
  expect(() => Array.from({ length: 100 }, () => store.by((item) => item.groups, 'x'))).toThrow(/only once/);
});
