import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { canonicalJson, hasExactNumbers } from '../src/index.ts';

describe('canonical JSON', () => {
  it.each([
    ['sorts keys at every depth', { b: [{ z: 1, a: 2 }], $patch: true }, '{"$patch":true,"b":[{"a":2,"z":1}]}'],
    ['sorts integer-like keys as text', { 9: 'a', 10: 'b' }, '{"10":"b","9":"a"}'],
    ['sorts by UTF-8 bytes', { '😀': 1, '\uFF5E': 2 }, '{"\uFF5E":2,"😀":1}'],
    ['escapes as Go does', { '<': 'a<b>&c\u2028\u2029' }, String.raw`{"\u003c":"a\u003cb\u003e\u0026c\u2028\u2029"}`],
    ['leaves other text literal', 'é/"\n', String.raw`"é/\"\n"`],
    ['keeps what is empty or null', { a: {}, b: [undefined], c: null, d: undefined }, '{"a":{},"b":[null],"c":null}'],
    ['writes large integers exactly', [2 ** 53 - 1, 2n ** 63n - 1n], '[9007199254740991,9223372036854775807]'],
  ])('%s', (_, value, text) => expect(canonicalJson(value)).toBe(text));

  it.each([2 ** 53, -(2 ** 63), Infinity, NaN])('refuses %d', (number) => {
    expect(hasExactNumbers({ a: [number] })).toBe(false);
    expect(() => canonicalJson({ a: [number] })).toThrow(/cannot be written exactly/);
  });

  it('means what JSON.stringify means', () => {
    const meansTheSame = (value) => {
      expect(JSON.parse(canonicalJson(value))).toEqual(JSON.parse(JSON.stringify(value)));
    };
    fc.assert(fc.property(fc.jsonValue({ stringUnit: 'binary' }).filter(hasExactNumbers), meansTheSame), { seed: 1 });
  });
});
