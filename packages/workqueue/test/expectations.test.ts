import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Expectations } from '../src/index.ts';

const never = () => false;
const nothing = { ids: new Set(), expiresInMs: undefined };

function setUp(options = {}) {
  const clock = { ms: 0 };
  return { clock, expectations: new Expectations({ ttlMs: 100, now: () => clock.ms, ...options }) };
}

it('holds a deletion until the cache has dropped the object', () => {
  const { expectations } = setUp();
  const cache = new Set(['uid-1', 'uid-2']);
  for (const uid of cache) expectations.expect('owner', uid);
  cache.delete('uid-1');
  expect(expectations.pending('owner', (uid) => !cache.has(uid)).ids).toEqual(new Set(['uid-2']));
  expect(expectations.pending('other', never)).toEqual(nothing);
});

it('holds a creation until the cache has shown the object, and not again when that goes', () => {
  const { expectations } = setUp();
  expectations.expect('owner', 'child');
  expect(expectations.pending('owner', never).ids).toEqual(new Set(['child']));
  expect(expectations.pending('owner', () => true)).toEqual(nothing);
  expect(expectations.pending('owner', never)).toEqual(nothing);
});

it('tells when the oldest expires, counting a repeated write from its last time', () => {
  const { clock, expectations } = setUp();
  expectations.expect('owner', 'a');
  clock.ms = 30;
  expectations.expect('owner', 'b');
  expect(expectations.pending('owner', never).expiresInMs).toBe(70);
  clock.ms = 50;
  expectations.expect('owner', 'a');
  expect(expectations.pending('owner', never).expiresInMs).toBe(80);
  clock.ms = 130;
  expect(expectations.pending('owner', never)).toEqual({ ids: new Set(['a']), expiresInMs: 20 });
});

it('refuses a write beyond its capacity rather than forget an earlier one', () => {
  const { clock, expectations } = setUp({ capacity: 2 });
  expectations.expect('one', 'a');
  expectations.expect('two', 'a');
  expectations.expect('two', 'a');
  expect(() => expectations.expect('three', 'a')).toThrow(/yet to show 2 earlier writes/);
  expect(expectations.pending('one', never).ids.size).toBe(1);
  clock.ms = 100;
  expectations.expect('three', 'a');
  expect(expectations.size).toBe(1);
});

it('sheds owners that are never asked about again', () => {
  const { clock, expectations } = setUp();
  for (clock.ms = 0; clock.ms < 10_000; clock.ms++) expectations.expect(`owner-${clock.ms}`, 'a');
  expect(expectations.size).toBeLessThanOrEqual(200);
});

it('agrees with a plain list after any sequence of calls', () => {
  const step = fc.record({
    call: fc.constantFrom('expect', 'expect', 'cancel', 'forget', 'pending'),
    owner: fc.constantFrom('x', 'y'),
    id: fc.constantFrom('a', 'b', 'c'),
    ms: fc.nat(40),
  });
  const property = fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
    const { clock, expectations } = setUp();
    let list: { owner: string; id: string; expiry: number }[] = [];
    for (const { call, owner, id, ms } of steps) {
      clock.ms += ms;
      list = list.filter((it) => it.expiry > clock.ms && !(it.owner === owner && (call === 'forget' || it.id === id)));
      if (call === 'expect') list.push({ owner, id, expiry: clock.ms + 100 });
      if (call === 'pending') {
        const own = list.filter((entry) => entry.owner === owner);
        expect(expectations.pending(owner, (shown) => shown === id)).toEqual({
          ids: new Set(own.map((entry) => entry.id)),
          expiresInMs: own[0] && own[0].expiry - clock.ms,
        });
      } else {
        expectations[call](owner, id);
      }
    }
    for (const owner of ['x', 'y']) expectations.pending(owner, never);
    expect(expectations.size).toBe(list.length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
