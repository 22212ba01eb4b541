import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { byAge, equalTemplates, excessRevisions, nextNumber, raisedNumber, templateKey } from '../src/index.ts';

const revision = (name, number, creationTimestamp) => ({ metadata: { name, creationTimestamp }, revision: number });
const names = (revisions) => revisions.map(({ metadata }) => metadata.name).join('');
const [a, b, c] = [revision('a', 1), revision('b', 2), revision('c', 10)];

describe('numbering', () => {
  it('starts at 1 and follows the highest', () => expect([nextNumber([]), nextNumber([a, c, b])]).toEqual([1, 11]));

  it('raises a revision that is behind or level, and no other', () => {
    expect([raisedNumber(a, [b, c]), raisedNumber(b, [revision('x', 2)])]).toEqual([11, 3]);
    expect([raisedNumber(c, [a, b]), raisedNumber(revision('x', 0), [])]).toEqual([undefined, undefined]);
  });

  it('orders by number, creation time and name', () => {
    const level = [revision('x', 2, '2031'), revision('z', 2, '2030'), revision('y', 2, '2030')];
    expect(names([c, ...level, a].sort(byAge))).toBe('ayzxc');
  });
});

describe('pruning', () => {
  it.each([
    [4, '', ''],
    [3, '', ''],
    [2, '', 'a'],
    [2, 'a', 'b'],
    [0, 'b', 'ac'],
    [-1, '', 'abc'],
  ])('with a limit of %d and %j in use deletes %j', (limit, used, excess) => {
    expect(names(excessRevisions([c, a, b], limit, ({ metadata }) => used.includes(metadata.name)))).toBe(excess);
  });
});

it('gives two templates the same key exactly when they are equal', () => {
  const value = fc.constantFrom(null, 1, '1', [], [null], {}, { a: null }, { a: 1, b: 1 }, { b: 1, a: 1 });
  const template = fc.dictionary(fc.constantFrom('a', '9', '$patch'), value, { maxKeys: 2 });
  const agree = (x, y) => (templateKey(x) === templateKey(y)) === equalTemplates(x, y);
  fc.assert(fc.property(template, template, agree), { seed: 1, numRuns: 2000 });
});
