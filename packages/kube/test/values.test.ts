import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { LineSplitter } from '../src/bodies.ts';
import {
  controllerOf,
  formatDuration,
  formatSelector,
  keyOf,
  matchesSelector,
  parseDuration,
  readText,
  refOfKey,
  sleep,
  TokenBucket,
} from '../src/index.ts';

const seeded = { seed: 1, numRuns: 1000 };
afterEach(() => vi.useRealTimers());

describe('durations', () => {
  it.each(
    Object.entries({
      '0': 0,
      '+0': 0,
      '-0': 0,
      '-0s': 0,
      '3600s': 3_600_000,
      '1h30m': 5_400_000,
      '30m1h30m': 7_200_000,
      '-1.5s': -1500,
      '+.5s': 500,
      '1.s': 1000,
      '1ns': 1e-6,
      '1us': 0.001,
      '1\u00b5s': 0.001,
      '1\u03bcs': 0.001,
      '1ms': 1,
      '0.9ns': 0,
      '2562047h': 2_562_047 * 3_600_000,
      '000000000000000000000001s': 1000,
    }),
  )('reads %s', (text, ms) => expect(parseDuration(text)).toBe(ms));

  it.each([
    '',
    '300',
    '00',
    '0.0',
    '1d',
    '24H',
    '1h30',
    '1h-5m',
    '1e3s',
    '.s',
    's',
    '-',
    '+-1s',
    ' 1s',
    '1s\n',
    '0\n',
    '1 s',
    '1..5s',
    '１s',
    '2562048h',
    '2562047h1h',
  ])('refuses %j', (text) => expect(parseDuration(text)).toBeUndefined());

  it('ends exactly where 64 bits of nanoseconds do', () => {
    const fits = (text) => parseDuration(`${text}ns`) !== undefined;
    expect([2n ** 63n - 1n, 2n ** 63n, -(2n ** 63n), -(2n ** 63n) - 1n].map(fits)).toEqual([true, false, true, false]);
  });

  it('accepts just what the grammar does', () => {
    const grammar = /^[+-]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/;
    const piece = fc.constantFrom('0', '1', '7', '.', '-', '+', 'h', 'm', 's', 'n', 'µ', '1s', '2m', ' ', 'd');
    fc.assert(
      fc.property(fc.string({ unit: piece, maxLength: 6 }), (text) => {
        expect(parseDuration(text) !== undefined).toBe(grammar.test(text));
      }),
      { ...seeded, numRuns: 10_000 },
    );
  });

  it('reads back what it writes', () => {
    expect([0, 250, 40_000, 60_000, 5_400_000, -1500].map(formatDuration)).toEqual([
      '0s',
      '250ms',
      '40s',
      '1m0s',
      '1h30m0s',
      '-1.5s',
    ]);
    fc.assert(
      fc.property(fc.integer({ min: -9e12, max: 9e12 }), (ms) => parseDuration(formatDuration(ms)) === ms),
      seeded,
    );
  });
});

describe('selectors', () => {
  it('match nothing when absent or not understood, and everything when empty', () => {
    const unknown = { matchExpressions: [{ key: 'a', operator: 'Near' }] };
    expect([undefined, unknown, {}].map((selector) => matchesSelector(selector, { a: 'x' }))).toEqual([
      false,
      false,
      true,
    ]);
  });

  it('are written as kubectl writes them', () => {
    const matchExpressions = [
      { key: 'b', operator: 'NotIn', values: ['1', '2'] },
      { key: 'c', operator: 'DoesNotExist' },
    ];
    expect(formatSelector({ matchLabels: { a: 'x' }, matchExpressions })).toBe('a=x,b notin (1,2),!c');
  });
});

describe('a token bucket', () => {
  it('gives its burst at once, then paces, and saves up no more than the burst', () => {
    let now = 0;
    const bucket = new TokenBucket({ perSecond: 10, burst: 2, now: () => now });
    const reserve = (count) => Array.from({ length: count }, () => bucket.reserve());
    expect(reserve(4)).toEqual([0, 0, 100, 200]);
    now = 60_000;
    expect(reserve(3)).toEqual([0, 0, 100]);
  });

  it('makes callers wait, and takes back the token of one that gives up', async () => {
    vi.useFakeTimers();
    const bucket = new TokenBucket({ perSecond: 10, burst: 1, now: Date.now });
    await bucket.take();
    await expect(bucket.take(AbortSignal.abort(new Error('gave up')))).rejects.toThrow('gave up');
    const start = Date.now();
    const servedAt = bucket.take().then(() => Date.now() - start);
    await vi.runAllTimersAsync();
    expect(await servedAt).toBe(100);
  });

  it('never waits at an infinite rate', () => {
    const bucket = new TokenBucket({ perSecond: Infinity, burst: 1, now: () => 0 });
    expect([bucket.reserve(), bucket.reserve(), bucket.tryTake()]).toEqual([0, 0, true]);
  });

  it.each([
    [0, 1],
    [Number.NaN, 1],
    [1, 0],
  ])('refuses a rate of %d with a burst of %d', (perSecond, burst) => {
    expect(() => new TokenBucket({ perSecond, burst })).toThrow('positive rate and burst');
  });
});

it('sleeps on when the delay is beyond what a timer holds', async () => {
  await expect(sleep(2 ** 40, AbortSignal.timeout(20))).rejects.toMatchObject({ name: 'TimeoutError' });
});

describe('bodies', () => {
  it('give the same lines however they are cut', () => {
    const lines = fc.array(fc.string({ unit: 'grapheme', minLength: 1 }));
    fc.assert(
      fc.property(lines, fc.integer({ min: 1, max: 9 }), (sent, size) => {
        const bytes = Buffer.from(sent.map((line) => `${line}\n`).join(''));
        const splitter = new LineSplitter(1000);
        const got: string[] = [];
        for (let at = 0; at < bytes.length; at += size) got.push(...splitter.push(bytes.subarray(at, at + size)));
        expect([got, splitter.isMidLine]).toEqual([sent, false]);
      }),
      { ...seeded, numRuns: 200 },
    );
  });

  it('are bounded', async () => {
    async function* endless() {
      for (;;) yield Buffer.from('abc');
    }
    await expect(readText(endless(), 10)).rejects.toThrow('larger than 10 bytes');
    expect(() => new LineSplitter(2).push(Buffer.from('abc'))).toThrow('longer than 2 bytes');
  });
});

it('turns keys into references and back', () => {
  expect(['a/b', 'b'].map(refOfKey)).toEqual([
    { metadata: { namespace: 'a', name: 'b' } },
    { metadata: { name: 'b' } },
  ]);
  expect(['a/b', 'b'].map(refOfKey).map(keyOf)).toEqual(['a/b', 'b']);
});

it('finds the controlling owner wherever it is listed', () => {
  const ownerReferences = [{ name: 'a' }, { name: 'b', controller: true }];
  expect(controllerOf({ metadata: { ownerReferences } })?.name).toBe('b');
});
