import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { once } from 'node:events';
import { afterEach, describe, expect, it, vi } from 'vitest';
import {
  eventually,
  freePort,
  parseMetrics,
  retryIfPortTaken,
  run,
  startChild,
  startControlPlane,
} from '../src/index.ts';

// A zombie has ended; it only waits for init to collect it.
function isAlive(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).includes('Z');
  } catch (error) {
    if ((error as { status: number }).status === 1) return false;
    throw error;
  }
}

afterEach(() => vi.unstubAllEnvs());

describe('children', () => {
  it.concurrent.each([
    ['an uncaught error', 'SIGUSR2'],
    ['Ctrl-C', 'SIGINT'],
    ['SIGKILL', 'SIGKILL'],
  ])('are gone, stopped or not, with their folders, after %s', async (_, signal) => {
    const owner = startChild(process.execPath, [`${import.meta.dirname}/fixtures/owner.ts`]);
    const { pids, dir } = JSON.parse(await owner.waitForLine('pids'));
    expect([...pids.map(isAlive), existsSync(dir)]).toEqual([true, true, true]);
    // To the whole group, as a terminal sends it.
    process.kill(-owner.pid, signal);
    await owner.exited;
    await eventually(() => expect([...pids.map(isAlive), existsSync(dir)]).toEqual([false, false, false]));
  });

  it('give their output and exit code', async () => {
    const result = await run('sh', ['-c', 'cat; echo $WORD >&2; exit 3'], { input: 'in', env: { WORD: 'err' } });
    expect(result).toEqual({ code: 3, signal: null, stdout: 'in', stderr: 'err\n' });
  });

  it('keep only the latest output', async () => {
    expect((await run('seq', ['100000'], { maxOutput: 13 })).stdout).toBe('99999\n100000\n');
  });

  it('are killed if they ignore SIGTERM', async () => {
    const child = startChild('sh', ['-c', 'trap "" TERM; echo up; sleep 300']);
    await child.waitForLine('up');
    expect(await child.stop(50)).toEqual({ code: null, signal: 'SIGKILL' });
  });

  it('end the wait for a line by exiting', async () => {
    const child = startChild('sh', ['-c', 'echo last words; exit 2']);
    await expect(child.waitForLine('ready')).rejects.toThrow('sh ended with code 2: no line matches ready\nlast words');
  });
});

it('names a missing program', async () => {
  vi.stubEnv('PATH', import.meta.dirname);
  await expect(startControlPlane()).rejects.toThrow('etcd is not on PATH');
});

it('tries another port when one is taken', async () => {
  const listen = async (port) => {
    const server = createServer().listen(port, '127.0.0.1');
    await once(server, 'listening');
    return server;
  };
  const ports = [await freePort(), await freePort()];
  const squatter = await listen(ports[0]);
  const server = await retryIfPortTaken(() => listen(ports.shift()));
  expect(ports).toEqual([]);
  for (const it of [squatter, server]) it.close();
});

it('retries a check until it passes, or reports its last failure', async () => {
  let calls = 0;
  const check = (needed) => () => (++calls < needed ? Promise.reject(new Error(`call ${calls}`)) : calls);
  expect(await eventually(check(3))).toBe(3);
  const error = await eventually(check(Infinity), { timeoutMs: 50 }).catch((error) => error);
  expect(error.message).toBe(`still failing after 50ms: call ${calls}`);
});

it('reads Prometheus text', () => {
  const metrics = parseMetrics('# TYPE a counter\na{x="1",y="q\\"} \\n"} 2\na{x="2"} 1e3 17\nb +Inf\n');
  expect([metrics.value('a'), metrics.value('a', { y: 'q"} \n' }), metrics.value('b')]).toEqual([1002, 2, Infinity]);
  expect([metrics.value('a', { x: '3' }), metrics.types.get('a')]).toEqual([undefined, 'counter']);
  expect(() => parseMetrics('<html>')).toThrow('not a Prometheus sample');
});
