import fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatSelector, parseSelector } from '../src/index.ts';

it.each([
  ['', ''],
  [' canary = true ', 'canary in (true)'],
  ['a==x,b!=y', 'a in (x),b notin (y)'],
  ['a=\nx', 'a in (x)'],
  ['a=', 'a in ()'],
  ['b.io/c IN( eu , US ), d NotIn (x), ! e, f', 'b.io/c in (eu,US),d notin (x),!e,f'],
])('reads %j', (text, expected) => {
  expect(formatSelector(parseSelector(text))).toBe(expected);
});

it.each(['canary: true', 'a in (x', 'a in x', 'a=x y', 'a===x', '!a=x', '=x', 'a>1', 'a="x"'])(
  'refuses %j, and names it',
  (part) => {
    expect(() => parseSelector(`ok=1, ${part}`)).toThrow(`${JSON.stringify(part)} is not a label requirement`);
  },
);

it('gives any text either a selector that survives a round trip or a short refusal', () => {
  const token = fc.constantFrom('a', 'b.io/c', ' ', ',', '=', '!', '(', ')', ' in ', '.', '-');
  const piece = fc.tuple(
    fc.oneof(token, token, token, fc.string({ unit: 'binary' })),
    fc.constantFrom(1, 1, 1, 1, 2000),
  );
  const outcomes = new Set();
  const check = (pieces) => {
    let selector;
    try {
      selector = parseSelector(pieces.map(([text, times]) => text.repeat(times)).join(''));
    } catch (error) {
      outcomes.add('refused');
      return error instanceof RangeError && error.message.length < 512;
    }
    outcomes.add('taken');
    const text = formatSelector(selector);
    return text.length > 4096 || formatSelector(parseSelector(text)) === text;
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 6 }), check), { seed: 1, numRuns: 3000 });
  expect(outcomes.size).toBe(2);
});
