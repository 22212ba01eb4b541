import { describe, expect, it } from 'vitest';
import { createLogger, Health, parseListenAddress, TextServer } from '../src/index.ts';

describe('health', () => {
  const health = new Health();
  health.readiness.set('webhook-ready', () => 'no certificate');
  it.each([
    ['/healthz', 200, 'ok'],
    ['/healthz?verbose', 200, '[+]health ok\nhealthz check passed\n'],
    ['/readyz', 500, '[+]check ok\n[-]webhook-ready failed: no certificate\nreadyz check failed\n'],
    ['/readyz?exclude=webhook-ready', 200, 'ok'],
    ['/readyz/check', 200, 'ok'],
    ['/readyz/webhook-ready', 500, '[-]webhook-ready failed: no certificate\nreadyz check failed\n'],
  ])('answers %s', (path, status, body) => {
    expect(health.answer(new URL(path, 'http://localhost'))).toEqual({ status, body });
  });

  it.each(['/readyz/nothing', '/healthz/check', '/'])('does not serve %s', (path) => {
    expect(health.answer(new URL(path, 'http://localhost'))).toBeUndefined();
  });
});

it.each([
  [':10271', { port: 10271 }],
  ['127.0.0.1:0', { host: '127.0.0.1', port: 0 }],
  ['[::1]:80', { host: '::1', port: 80 }],
  ['10271', undefined],
  [':65536', undefined],
  ['http://localhost:80', undefined],
])('reads the listen address %s', (text, address) => {
  expect(parseListenAddress(text)).toEqual(address);
});

it('a server survives a route that throws, and names a port that is in use', async () => {
  const log = createLogger({ destination: { write() {} } });
  const routes = async ({ pathname }) => (pathname === '/bug' ? Promise.reject(new Error('oops')) : undefined);
  const server = new TextServer({ purpose: 'metrics', address: { host: '127.0.0.1', port: 0 }, routes, log });
  await server.start();
  const { address } = server;
  try {
    expect((await fetch(`http://127.0.0.1:${address.port}/bug`)).status).toBe(500);
    expect((await fetch(`http://127.0.0.1:${address.port}//other`)).status).toBe(404);
    await expect(new TextServer({ purpose: 'health', address, routes, log }).start()).rejects.toThrow(
      `cannot serve health on 127.0.0.1:${address.port}`,
    );
  } finally {
    await server.stop();
  }
});

describe('logs', () => {
  function linesOf(options, write) {
    const lines: string[] = [];
    write(createLogger({ ...options, destination: { write: (line) => lines.push(line) } }));
    return lines;
  }

  it.each([
    [3, 1],
    [4, 2],
    [6, 3],
  ])('at verbosity %i have %i levels', (verbosity, count) => {
    expect(
      linesOf({ verbosity }, (log) => ['info', 'debug', 'trace'].forEach((level) => log[level]('x'))),
    ).toHaveLength(count);
  });

  it('keep an error’s fields out, and a user’s text on one line', () => {
    const err = Object.assign(new Error('bad\nvalue'), { headers: { Authorization: 'secret' } });
    const [line] = linesOf({ format: 'text' }, (log) => log.warn({ err, key: 'default/a' }, 'failed'));
    expect(line).toMatch(/^\S+ WARN {2}failed err="bad\\nvalue" key=default\/a\n$/);
  });
});
