import { TokenBucket } from '@yurt/kube';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { ExponentialBackoff, WorkQueue, type Outcome } from '../src/index.ts';

const done = { kind: 'done' } as const;
const retry = { kind: 'retry' } as const;
const low = { priority: 'low' } as const;
const DAY = 86_400_000;

/** Turns of the event loop, which stay real while the clock is fake. */
async function settle(turns = 10) {
  for (let turn = 0; turn < turns; turn++) await new Promise((resolve) => setImmediate(resolve));
}

async function advance(ms) {
  vi.advanceTimersByTime(ms);
  await settle();
}

/** A queue whose runs last until the test finishes them. */
function manualQueue(options = {}) {
  const started: string[] = [];
  const open = new Map();
  const queue = new WorkQueue({
    concurrency: 1,
    work: (key) => {
      started.push(key);
      return new Promise((resolve) => open.set(key, resolve));
    },
    ...options,
  });
  async function finish(key, outcome: object = done) {
    open.get(key)(outcome);
    open.delete(key);
    await settle();
  }
  return { queue, started, finish };
}

/** A started queue whose runs end at once. */
function instantQueue(outcomeOf: (run: number) => Outcome = () => done, options = {}) {
  const started: string[] = [];
  const queue = new WorkQueue({ concurrency: 1, work: async (key) => outcomeOf(started.push(key)), ...options });
  queue.start();
  return { queue, started };
}

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
});
afterEach(() => {
  vi.useRealTimers();
});

describe('adding', () => {
  it('only collects keys until it is started', async () => {
    const { queue, started } = manualQueue({ concurrency: 2 });
    for (const key of ['a', 'b', 'a', 'c']) queue.add(key);
    await settle();
    expect([started, queue.depth]).toEqual([[], 3]);
    queue.start();
    await settle();
    expect([started, queue.depth]).toEqual([['a', 'b'], 1]);
  });

  it('makes one run of a burst, and never runs work inside add', async () => {
    const { queue, started } = instantQueue();
    for (let event = 0; event < 100; event++) queue.add('a');
    expect(started).toEqual([]);
    await settle();
    expect(started).toEqual(['a']);
  });

  it('runs a key once more, behind the others, if it was added during its run', async () => {
    const { queue, started, finish } = manualQueue();
    queue.start();
    queue.add('a');
    await settle();
    for (const key of ['a', 'a', 'b']) queue.add(key);
    expect(queue.depth).toBe(2);
    for (const key of ['a', 'b', 'a']) await finish(key);
    expect(started).toEqual(['a', 'b', 'a']);
  });

  it('serves low keys last, promotes them on a change, and never demotes', async () => {
    const { queue, started } = instantQueue();
    for (const key of ['listed-1', 'promoted', 'listed-2']) queue.add(key, low);
    queue.add('changed');
    queue.add('promoted');
    queue.add('changed', low);
    await settle();
    expect(started).toEqual(['changed', 'promoted', 'listed-1', 'listed-2']);
  });

  it.each([
    [[low], ['a', 'listed', 'a']],
    [
      [low, {}, low],
      ['a', 'a', 'listed'],
    ],
  ])('gives a rerun the highest priority of %j', async (adds, order) => {
    const { queue, started, finish } = manualQueue();
    queue.start();
    queue.add('a');
    queue.add('listed', low);
    await settle();
    for (const options of adds) queue.add('a', options);
    for (const key of order) await finish(key);
    expect(started).toEqual(order);
  });

  it('refuses a concurrency below one', () => {
    expect(() => manualQueue({ concurrency: 0 })).toThrow(/concurrency/);
  });
});

describe('delays', () => {
  it('keeps one timer per key, at the earliest time', async () => {
    const { queue, started } = instantQueue();
    for (const ms of [300, 100, 200]) queue.addAfter('a', ms);
    expect([vi.getTimerCount(), queue.depth]).toEqual([1, 0]);
    await advance(99);
    expect(started).toEqual([]);
    await advance(1);
    expect([started, vi.getTimerCount()]).toEqual([['a'], 0]);
  });

  it.each([0, -1, NaN])('adds at once for a delay of %d', async (ms) => {
    const { queue, started } = instantQueue();
    queue.addAfter('a', ms);
    await settle();
    expect(started).toEqual(['a']);
  });

  it('waits out a delay that is too long for one timer', async () => {
    const { queue, started } = instantQueue();
    queue.addAfter('a', 60 * DAY);
    await advance(60 * DAY - 1);
    expect(started).toEqual([]);
    await advance(1);
    expect(started).toEqual(['a']);
  });
});

describe('retries', () => {
  async function expectNextRunAfter(ms, started) {
    const before = started.length;
    await advance(ms - 1);
    expect(started).toHaveLength(before);
    await advance(1);
    expect(started).toHaveLength(before + 1);
  }

  it.each([
    ['asks for a retry', async () => retry],
    ['rejects', () => Promise.reject(new Error('broken'))],
    [
      'throws',
      () => {
        throw new Error('broken');
      },
    ],
  ])('doubles the delay from 5 ms for work that %s', async (_, fail) => {
    const work = vi.fn(fail);
    const queue = new WorkQueue({ concurrency: 1, work });
    queue.start();
    queue.add('a');
    await settle();
    for (const ms of [5, 10, 20, 40]) await expectNextRunAfter(ms, work.mock.calls);
  });

  it.each<Outcome>([done, { kind: 'again', afterMs: DAY }])('forgets the back-off after %j', async (success) => {
    const { queue, started } = instantQueue((run) => (run === 3 ? success : retry));
    queue.add('a');
    await settle();
    for (const ms of [5, 10]) await expectNextRunAfter(ms, started);
    queue.add('a');
    await settle();
    await expectNextRunAfter(5, started);
  });

  it('runs a key again when asked', async () => {
    const { queue, started } = instantQueue(() => ({ kind: 'again', afterMs: 700 }));
    queue.add('a');
    await settle();
    await expectNextRunAfter(700, started);
  });

  it('does not let one busy, broken key use up the retries of the others', async () => {
    const { queue, started } = instantQueue(() => retry);
    for (let event = 0; event < 300; event++) {
      queue.add('busy');
      await settle(2);
    }
    queue.add('other');
    await settle();
    await advance(5);
    expect(started.slice(300)).toEqual(['other', 'busy', 'other']);
  });

  it('caps the delay at 1000 s', () => {
    const backoff = new ExponentialBackoff({ bucket: new TokenBucket({ perSecond: 1, burst: 2000 }) });
    const delays = Array.from({ length: 1100 }, () => backoff.next('a'));
    expect(delays[17]).toBe(655_360);
    expect(new Set(delays.slice(18))).toEqual(new Set([1_000_000]));
  });

  it('allows 100 retries at once and then 10 a second', () => {
    const backoff = new ExponentialBackoff();
    const delays = Array.from({ length: 103 }, (_, key) => Math.round(backoff.next(`${key}`)));
    expect(delays.slice(98)).toEqual([5, 5, 100, 200, 300]);
  });
});

describe('draining', () => {
  it('waits for running work, starts nothing more and leaves no timer', async () => {
    const { queue, started, finish } = manualQueue();
    queue.start();
    queue.add('running');
    await settle();
    queue.add('running');
    queue.add('waiting');
    queue.addAfter('delayed', 10);

    const drained = vi.fn();
    void queue.drain().then(drained);
    queue.add('late');
    queue.addAfter('later', 10);
    await settle();
    expect(drained).not.toHaveBeenCalled();

    await finish('running', retry);
    expect(drained).toHaveBeenCalled();
    expect([started, queue.depth, vi.getTimerCount()]).toEqual([['running'], 0, 0]);
  });

  it('ends for a queue that never started, which a later start does not revive', async () => {
    const { queue, started } = manualQueue();
    queue.add('a');
    await queue.drain();
    queue.start();
    await settle();
    expect(started).toEqual([]);
  });
});

it('reports adds, delays, waits and run times', async () => {
  const observer = { added: vi.fn(), delayed: vi.fn(), started: vi.fn(), finished: vi.fn() };
  const { queue, finish } = manualQueue({ observer });
  queue.add('a', low);
  await advance(30);
  queue.add('a');
  queue.addAfter('b', DAY);
  queue.start();
  await settle();
  await advance(70);
  expect(queue.runningForMs()).toEqual([70]);
  await finish('a', retry);

  expect(queue.runningForMs()).toEqual([]);
  expect(observer.added).toHaveBeenCalledTimes(1);
  expect(observer.delayed).toHaveBeenCalledTimes(2);
  expect(observer.started.mock.calls).toEqual([[30]]);
  expect(observer.finished.mock.calls).toEqual([[70]]);
});

it('works through 50,000 instant keys in order while the event loop keeps turning', async () => {
  const { queue, started } = instantQueue(() => done, { concurrency: 5 });
  const keys = Array.from({ length: 50_000 }, (_, index) => `key-${index}`);
  for (const key of keys) queue.add(key, low);

  let mostInOneTurn = 0;
  while (started.length < keys.length) {
    const before = started.length;
    await settle(1);
    mostInOneTurn = Math.max(mostInOneTurn, started.length - before);
  }
  expect(mostInOneTurn).toBe(5);
  expect(started.join()).toBe(keys.join());
});

it('keeps its invariants under any interleaving', async () => {
  const key = fc.constantFrom('a', 'b', 'c', 'd', 'e');
  const outcome = fc.constantFrom(done, retry, { kind: 'again', afterMs: 20 });
  const step = fc.oneof(
    fc.record({ do: fc.constant('add'), key, priority: fc.constantFrom('low', undefined) }),
    fc.record({ do: fc.constant('addAfter'), key, ms: fc.integer({ min: 1, max: 50 }) }),
    fc.record({ do: fc.constant('finish'), index: fc.nat(), outcome }),
    fc.record({ do: fc.constant('tick'), ms: fc.nat(30) }),
    fc.record({ do: fc.constant('turn') }),
    fc.record({ do: fc.constant('settle') }),
  );

  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 3 }),
    fc.array(step, { maxLength: 80, size: 'max' }),
    async (concurrency, steps) => {
      const owed = new Map();
      const due = new Map();
      const running = new Map();
      const violations: string[] = [];
      const owe = (key, priority?) => owed.set(key, owed.get(key) === 'normal' ? 'normal' : (priority ?? 'normal'));
      const putOff = (key, ms) => due.set(key, Math.min(due.get(key) ?? Infinity, performance.now() + ms));
      const ready = () => [...owed.keys()].filter((key) => !running.has(key));

      const queue = new WorkQueue({
        concurrency,
        backoff: { next: () => 7, forget: () => {} },
        work(key) {
          if (running.has(key)) violations.push(`${key} ran twice at a time`);
          if (running.size >= concurrency) violations.push('too many runs');
          if (!owed.has(key)) violations.push(`${key} ran unasked`);
          if (owed.get(key) === 'low' && ready().some((other) => owed.get(other) === 'normal')) {
            violations.push(`${key} jumped the queue`);
          }
          owed.delete(key);
          return new Promise((resolve) => running.set(key, resolve));
        },
      });
      queue.start();

      async function finish(key, outcome) {
        running.get(key)(outcome);
        running.delete(key);
        if (outcome.kind !== 'done') putOff(key, outcome.afterMs ?? 7);
        await Promise.resolve();
      }
      function tick(ms) {
        vi.advanceTimersByTime(ms);
        for (const [key, at] of due) if (at <= performance.now() && due.delete(key)) owe(key);
      }

      for (const step of steps) {
        if (step.do === 'add') {
          owe(step.key, step.priority);
          queue.add(step.key, { priority: step.priority });
        } else if (step.do === 'addAfter') {
          putOff(step.key, step.ms);
          queue.addAfter(step.key, step.ms);
        } else if (step.do === 'finish' && running.size > 0) {
          await finish([...running.keys()][step.index % running.size], step.outcome);
        } else if (step.do === 'tick') {
          tick(step.ms);
        } else if (step.do === 'turn') {
          await settle(1);
        } else if (step.do === 'settle') {
          await settle(3);
          if (running.size < concurrency && ready().length > 0) violations.push('a worker idles beside a ready key');
        }
        expect([queue.depth, vi.getTimerCount()]).toEqual([owed.size, due.size]);
      }

      tick(1000);
      for (let round = 0; round < 12; round++) {
        await settle(2);
        for (const key of running.keys()) await finish(key, done);
      }
      expect({ violations, neverRun: [...owed.keys()] }).toEqual({ violations: [], neverRun: [] });
      await queue.drain();
    },
  );
  await fc.assert(
    property.beforeEach(() => void vi.clearAllTimers()),
    { seed: 1, numRuns: 300 },
  );
});
