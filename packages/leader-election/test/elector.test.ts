import { hostname } from 'node:os';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import {
  DEFAULT_TIMING,
  LeaderElector,
  LeadershipLostError,
  newIdentity,
  timingProblems,
  type Leadership,
} from '../src/index.ts';
import { Cell, MemoryLock } from './memory-lock.ts';

const advance = (ms) => vi.advanceTimersByTimeAsync(ms);
const heldBy = (holder, fields = {}) => ({ holder, leaseDurationSeconds: 15, transitions: 4, renewedAt: 0, ...fields });

function contend(
  cell,
  identity = 'us',
  { timing = {}, ...conditions }: Record<string, unknown> & { timing?: object } = {},
) {
  const lock = Object.assign(new MemoryLock(cell), conditions);
  const observer = { attemptFailed: vi.fn(), leaderChanged: vi.fn(), slowPath: vi.fn() };
  const elector = new LeaderElector({ ...DEFAULT_TIMING, ...timing, lock, identity, observer });
  const stop = new AbortController();
  const candidate = { lock, observer, stop, leadership: undefined as Leadership | undefined, error: undefined, again };
  function again() {
    candidate.leadership = undefined;
    elector.acquire(stop.signal).then(
      (leadership) => (candidate.leadership = leadership),
      (error) => (candidate.error = error),
    );
  }
  again();
  return candidate;
}

function leads({ leadership }) {
  try {
    leadership.fence();
    return true;
  } catch {
    return false;
  }
}

/** Moves the clock on and runs no timer, as for a process that was stopped and continued. */
function freeze(ms) {
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + ms);
}

let cell: Cell;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance', 'Date'], now: 1_800_000_000_000 });
  vi.spyOn(Math, 'random').mockReturnValue(0.5);
  cell = new Cell();
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe('settings', () => {
  it.each([
    [{}, []],
    [{ renewDeadlineMs: 15_000 }, ['the lease duration (15s) must be longer than the renew deadline (15s)']],
    [{ leaseDurationMs: 10_900 }, [expect.stringContaining('(10.9s), rounded down to whole seconds,')]],
    [{ retryPeriodMs: 9000 }, ['the renew deadline (10s) must be longer than 1.2 times the retry period (9s)']],
    [{ retryPeriodMs: 0 }, ['the retry period (0s) must be positive']],
    [{ leaseDurationMs: 1000 }, [expect.stringContaining('at least 2s'), expect.stringContaining('renew deadline')]],
    [{ leaseDurationMs: 2 ** 31 * 1000 }, [expect.stringContaining('at most')]],
  ])('finds the problems of %j', (change, problems) => {
    expect(timingProblems({ ...DEFAULT_TIMING, ...change })).toEqual(problems);
  });

  it('refuses unsafe timings and an empty identity together', () => {
    expect(() => contend(cell, '', { timing: { renewDeadlineMs: NaN } })).toThrow(/renew deadline.*identity/);
  });

  it('makes a new identity each time from the host name', () => {
    expect(newIdentity().replace(/_[0-9a-f-]{36}$/, '')).toBe(hostname());
    expect(newIdentity()).not.toBe(newIdentity());
  });
});

describe('a standby', () => {
  it.each(['works', 'fails', 'silent'])("waits exactly the record's duration when its watch %s", async (watching) => {
    cell.set(heldBy('gone', { leaseDurationSeconds: 40 }));
    const us = contend(cell, 'us', { watching });
    await advance(39_999);
    expect(leads(us)).toBe(false);
    await advance(1);
    expect(leads(us)).toBe(true);
    expect(cell.record).toEqual(
      heldBy('us', { transitions: 5, acquiredAt: Date.now(), renewedAt: Date.now(), leaseDurationSeconds: 15 }),
    );
    expect(us.observer.leaderChanged.mock.calls).toEqual([['gone'], ['us']]);
  });

  it('follows a live leader by watching alone, and takes over the moment it releases', async () => {
    const leader = contend(cell, 'leader');
    await advance(0);
    const us = contend(cell);
    await advance(600_000);
    expect(us.lock.calls).toEqual(['read']);
    await leader.leadership!.release();
    await advance(0);
    expect(leads(us)).toBe(true);
  });

  it.each([
    ['fails', true],
    ['silent', false],
  ])('polls with jitter when its watch %s', async (watching, isReported) => {
    cell.set(heldBy('leader'));
    const us = contend(cell, 'us', { watching });
    await advance(0);
    cell.set(heldBy(''));
    await advance(3199);
    expect(leads(us)).toBe(false);
    await advance(1);
    expect(leads(us)).toBe(true);
    expect(us.observer.attemptFailed.mock.calls.length > 0).toBe(isReported);
  });

  it('waits a whole duration when the lock is deleted under its holder', async () => {
    cell.set(heldBy('leader'));
    const us = contend(cell);
    await advance(5000);
    cell.set(undefined);
    await advance(14_999);
    expect(leads(us)).toBe(false);
    await advance(1);
    expect(leads(us)).toBe(true);
  });

  it('reports failures, paces its attempts and recovers', async () => {
    const us = contend(cell, 'us', { network: 'down' });
    await advance(31_999);
    expect(us.observer.attemptFailed).toHaveBeenCalledTimes(10);
    us.lock.network = 'up';
    await advance(1);
    expect(leads(us)).toBe(true);
  });

  it('does not report a race that it lost', async () => {
    const both = [contend(cell, 'a', { latencyMs: 5 }), contend(cell, 'b', { latencyMs: 5 })];
    await advance(100);
    expect(both.map(leads)).toEqual([true, false]);
    expect(both[1]!.lock.calls).toEqual(['read', 'write']);
    expect(both[1]!.observer.attemptFailed).not.toHaveBeenCalled();
  });

  it.each(['up', 'down', 'stalled'])('gives up at once with the reason while the network is %s', async (network) => {
    cell.set(heldBy('leader'));
    const us = contend(cell, 'us', { network });
    await advance(100);
    const reason = new Error('shutting down');
    us.stop.abort(reason);
    await advance(0);
    expect(us.error).toBe(reason);
    expect([vi.getTimerCount(), cell.watchers.size]).toEqual([0, 0]);
  });

  it('hands back a lock that it won while being stopped', async () => {
    const us = contend(cell, 'us', { latencyMs: 10 });
    await advance(35);
    expect(cell.record?.holder).toBe('us');
    us.stop.abort('stop');
    await advance(100);
    expect([us.error, cell.record?.holder, vi.getTimerCount()]).toEqual(['stop', '', 0]);
  });

  it('never hands out a leadership that ran out before the answer came', async () => {
    const us = contend(cell, 'us', { latencyMs: 10 });
    await advance(35);
    freeze(60_000);
    await advance(5);
    expect(us.leadership).toBeUndefined();
    await advance(4000);
    expect(leads(us)).toBe(true);
  });
});

describe('a leader', () => {
  let us;
  beforeEach(async () => {
    us = contend(cell);
    await advance(0);
    us.lock.calls.length = 0;
  });

  it('renews each period without reading, also after the signal of acquire has aborted', async () => {
    const before = cell.record;
    us.stop.abort();
    await advance(60_000);
    expect(us.lock.calls).toEqual(Array(30).fill('write'));
    expect(cell.record).toEqual({ ...before, renewedAt: Date.now() });
    expect(leads(us)).toBe(true);
  });

  it('reads once when the object changed under it', async () => {
    cell.set(cell.record);
    await advance(4000);
    expect(us.lock.calls).toEqual(['write', 'read', 'write', 'write']);
    expect(us.observer.slowPath).toHaveBeenCalledTimes(1);
  });

  it('stops as soon as it reads another holder', async () => {
    cell.set(heldBy('usurper', { leaseDurationSeconds: 0 }));
    await advance(2000);
    expect(us.leadership.lost.reason.message).toContain('usurper holds the lock');
    expect([cell.record?.holder, vi.getTimerCount()]).toEqual(['usurper', 0]);
  });

  it('rides out an outage that is shorter than the deadline', async () => {
    us.lock.network = 'down';
    await advance(7999);
    us.lock.network = 'up';
    await advance(60_000);
    expect(leads(us)).toBe(true);
  });

  it.each([
    ['down', 'connection refused'],
    ['stalled', 'not renewed in time'],
  ])('counts its deadline from the sending of the last renewal when the network is then %s', async (network, why) => {
    us.lock.latencyMs = 400;
    await advance(3000);
    us.lock.network = network;
    await advance(8999);
    expect(leads(us)).toBe(true);
    await advance(1);
    expect(us.leadership.lost.reason).toBeInstanceOf(LeadershipLostError);
    expect(us.leadership.fence).toThrow(why);
    expect(vi.getTimerCount()).toBe(0);
  });

  it('is fenced after a freeze before any timer has run', () => {
    freeze(10_000);
    expect(us.leadership.fence).toThrow(LeadershipLostError);
    expect(us.leadership.lost.aborted).toBe(true);
  });

  it.each([
    ['renewal', () => advance(30_000)],
    ['release', () => us.leadership.release()],
  ])('sends no %s after a freeze', async (_, act) => {
    freeze(10_000);
    await act();
    expect(us.lock.calls).toEqual([]);
    expect(us.leadership.lost.aborted).toBe(true);
  });

  it('is not revived by an answer that it reads after a freeze', async () => {
    us.lock.latencyMs = 10;
    await advance(2015);
    freeze(8000);
    await advance(5);
    expect(leads(us)).toBe(false);
  });

  it('ignores a jump of the wall clock', async () => {
    vi.setSystemTime(Date.now() + 3_600_000);
    await advance(60_000);
    expect(leads(us)).toBe(true);
  });

  it('releases once, fences at once and does not call that a loss', async () => {
    const released = Promise.all([us.leadership.release(), us.leadership.release()]);
    expect(us.leadership.fence).toThrow(LeadershipLostError);
    await released;
    expect(cell.record).toMatchObject({ holder: '', leaseDurationSeconds: 1, transitions: 0 });
    expect([us.lock.calls, us.leadership.lost.aborted, vi.getTimerCount()]).toEqual([['read', 'write'], false, 0]);
  });

  it('releases although the lock changes between its read and its write', async () => {
    us.lock.latencyMs = 10;
    void us.leadership.release();
    await advance(15);
    cell.set(cell.record);
    await advance(100);
    expect(cell.record?.holder).toBe('');
  });

  it("does not release another's lock", async () => {
    cell.set(heldBy('usurper'));
    await us.leadership.release();
    expect(cell.record).toEqual(heldBy('usurper'));
  });

  it('reports a release that fails', async () => {
    us.lock.network = 'down';
    await us.leadership.release();
    expect(us.observer.attemptFailed.mock.calls).toEqual([[new Error('connection refused')]]);
  });
});

it('never has two leaders, and has one again after any faults', async () => {
  // Little slack, and several renewals within a second, most of which the others cannot see.
  const timing = { leaseDurationMs: 2000, renewDeadlineMs: 1900, retryPeriodMs: 200 };
  const step = fc.record({
    who: fc.nat(2),
    change: fc.constantFrom(
      ...['up', 'down', 'stalled'].map((network) => ({ network })),
      ...['works', 'fails', 'silent'].map((watching) => ({ watching })),
      ...[0, 30, 400].map((latencyMs) => ({ latencyMs })),
      'release',
    ),
    ticks: fc.nat(25),
  });

  const property = fc.asyncProperty(fc.array(step, { maxLength: 20, size: 'max' }), async (steps) => {
    vi.clearAllTimers();
    const shared = new Cell();
    const all = ['a', 'b', 'c'].map((identity) => contend(shared, identity, { timing }));
    async function run(ticks) {
      for (let tick = 0; tick < ticks; tick++) {
        await advance(100);
        expect(all.filter(leads).length).toBeLessThanOrEqual(1);
        for (const candidate of all) if (candidate.leadership?.lost.aborted) candidate.again();
      }
    }
    for (const { who, change, ticks } of steps) {
      const candidate = all[who]!;
      if (change === 'release') void candidate.leadership?.release().then(candidate.again);
      else Object.assign(candidate.lock, change);
      if (change === 'release') candidate.leadership = undefined;
      await run(ticks);
    }
    for (const { lock } of all) Object.assign(lock, { network: 'up', latencyMs: 0 });
    await run(60);
    expect(all.filter(leads)).toHaveLength(1);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
