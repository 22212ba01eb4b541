import { sleep, whenAborted } from '@yurt/kube';
import { eventually } from '@yurt/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createLogger, FlagValues } from '../src/index.ts';
import { Blindness, runLoops } from '../src/loops.ts';

function start(run, { periodMs = 1, untilFresh = async (_signal) => {} } = {}) {
  const logs = [];
  const stop = new AbortController();
  const log = createLogger({ verbosity: 0, destination: { write: (line) => logs.push(JSON.parse(line)) } });
  const context = { log, flags: new FlagValues(), stopping: stop.signal };
  const finished = runLoops([{ name: 'test', periodMs: () => periodMs, run }], { unreliable: [], untilFresh }, context);
  onTestFinished(() => stop.abort());
  return { logs, stop, finished };
}

describe('a loop', () => {
  it('logs a failure and goes on', async () => {
    let runs = 0;
    const { logs } = start(async () => {
      if (++runs === 1) throw new Error('once');
    });
    await eventually(() => expect(runs).toBeGreaterThan(2));
    expect(logs).toMatchObject([{ loop: 'test', msg: 'periodic work failed; it will run again' }]);
  });

  it('runs at once, may choose its next delay, and does not sit out its period when it stops', async () => {
    let runs = 0;
    const { stop, finished } = start(async () => (++runs < 3 ? { afterMs: 0 } : undefined), { periodMs: 3_600_000 });
    await eventually(() => expect(runs).toBe(3));
    stop.abort();
    await finished;
    expect(runs).toBe(3);
  });

  it('waits for fresh inputs before each run', async () => {
    const waits = [];
    let runs = 0;
    start(
      async () => {
        runs++;
      },
      { untilFresh: () => new Promise((resolve) => waits.push(resolve)) },
    );
    for (const count of [0, 1, 2]) {
      await eventually(() => expect(waits).toHaveLength(count + 1));
      expect(runs).toBe(count);
      waits[count]();
    }
  });

  it('finishes the run in progress when it stops', async () => {
    const steps = [];
    const { stop, finished } = start(async ({ stopping }) => {
      steps.push('started');
      await whenAborted(stopping);
      await sleep(1);
      steps.push('ended');
    });
    await eventually(() => expect(steps).toEqual(['started']));
    stop.abort();
    await finished;
    expect(steps).toEqual(['started', 'ended']);
  });
});

it('counts stale inputs and a frozen process as blindness, and nothing else', () => {
  let [now, isStale] = [0, false];
  const blindness = new Blindness(
    () => isStale,
    () => now,
  );
  const after = (ms, stale = false) => {
    [now, isStale] = [now + ms, stale];
    return blindness.sample();
  };
  expect([after(1000), after(1500)]).toEqual([0, 0]);
  expect([after(1000, true), after(1000, true), after(1000), after(1000)]).toEqual([1000, 2000, 3000, 3000]);
  expect([after(120_000), after(1000)]).toEqual([123_000, 123_000]);
});
