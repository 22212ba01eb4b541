import { once } from 'node:events';
import { PassThrough, Readable, Writable } from 'node:stream';
import { ApiError, ref } from '@yurt/kube';
import { createAuthority, eventually } from '@yurt/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../src/exec/connect.ts';
import { Relay } from '../src/exec/relay.ts';
import { echo, finish, send, startExecServer, V4 } from './exec-server.ts';

const authority = await createAuthority();
const serving = await authority.issue({ commonName: 'server', hosts: ['127.0.0.1', 'localhost'] });
const identity = await authority.issue({ commonName: 'operator' });
const REQUEST = { pod: ref('agent-x', 'shop'), container: 'main', command: ['date'], stdin: false, tty: false };
const MIB = Buffer.alloc(2 ** 20, 'x');

async function serve(options = {}) {
  const server = await startExecServer({ tls: serving, session: (socket) => finish(socket), ...options });
  onTestFinished(server.stop);
  return server;
}

const credentialsFor = (url, ca = authority.cert) => ({
  server: new URL(url),
  current: async () => ({ headers: { Authorization: 'Bearer secret' }, tls: { ca, ...identity } }),
});

async function start({ url }, options = {}, request = {}) {
  const seen = { stdout: '', stderr: '', warnings: [] };
  const sink = (name) => new PassThrough({ encoding: 'latin1' }).on('data', (text) => (seen[name] += text));
  const socket = await connect(credentialsFor(url), { ...REQUEST, ...request });
  const warn = (text) => seen.warnings.push(text);
  const relay = new Relay(socket, { stdout: sink('stdout'), stderr: sink('stderr'), warn, ...options });
  return { socket, relay, seen, done: relay.run().then((code) => ({ code, ...seen })) };
}

const exec = async (...args) => (await start(...args)).done;
const pings = (socket, count) => new Promise((resolve) => socket.on('ping', () => --count === 0 && resolve()));

describe('a command', () => {
  it("goes word for word, with credentials, below the server's path", async () => {
    const server = await serve();
    const command = ['sh', '-c', 'a b&c=d+é#%', ''];
    await exec({ url: `${server.url}/clusters/a/` }, {}, { command, stdin: true, tty: true });
    const [{ url, headers, user }] = server.requests;
    expect(url.pathname).toBe('/clusters/a/api/v1/namespaces/shop/pods/agent-x/exec');
    expect(url.searchParams.getAll('command')).toEqual(command);
    expect(url.search).toMatch(/&stdin=true&stdout=true&tty=true$/);
    expect([headers.authorization, user]).toEqual(['Bearer secret', 'operator']);
  });

  it.each([
    [0, 0],
    [42, 42],
    [256, 255],
  ])('that ends with %i gives its outputs and %i', async (remote, code) => {
    const session = (socket) => {
      socket.send(Buffer.alloc(0));
      send(socket, 1, [0, 255]);
      send(socket, 2, 'oops');
      finish(socket, remote);
    };
    expect(await exec(await serve({ session }))).toEqual({ code, stdout: '\0\xff', stderr: 'oops', warnings: [] });
  });

  it('that cannot be started fails with the reason', async () => {
    const session = (socket) => {
      send(socket, 3, '{"status":"Failure","reason":"InternalError",');
      send(socket, 3, '"message":"no such file"}');
      socket.close();
    };
    await expect(exec(await serve({ session }))).rejects.toThrow('no such file');
  });

  it('sees the end of its input on v5', async () => {
    const stdin = Readable.from([Buffer.from('one '), Buffer.from('two')]);
    const server = await serve({ session: (socket) => echo(socket, 3) });
    expect(await exec(server, { stdin })).toMatchObject({ code: 3, stdout: 'one two', warnings: [] });
  });

  it('keeps the output that follows the end of input on v4', async () => {
    let remote;
    const server = await serve({ protocol: V4, session: (socket) => echo((remote = socket)) });
    const { seen, done } = await start(server, { stdin: Readable.from([Buffer.from('early ')]) });
    await eventually(() => expect(seen).toMatchObject({ stdout: 'early ', warnings: [expect.any(String)] }));
    send(remote, 1, 'late');
    finish(remote, 7);
    expect(await done).toMatchObject({ code: 7, stdout: 'early late' });
  });

  it('is told the size of the terminal', async () => {
    const session = (socket) =>
      socket.once('message', (message) => {
        send(socket, 1, message);
        finish(socket);
      });
    const { relay, done } = await start(await serve({ session }));
    relay.resize(120, 40);
    expect((await done).stdout).toBe('\x04{"Width":120,"Height":40}');
  });

  it('ends with its status though the server never hangs up', async () => {
    const server = await serve({ session: (socket) => send(socket, 3, '{"status":"Success"}') });
    expect((await exec(server, { pingIntervalMs: 250 })).code).toBe(0);
  });
});

describe('back-pressure', () => {
  it('holds output at the server while the reader is stuck, without taking the link for dead', async () => {
    let remote;
    let [bytes, isStuck, release] = [0, true];
    const stdout = new Writable({
      write(chunk, _, next) {
        bytes += chunk.length;
        if (isStuck) release = next;
        else next();
      },
    });
    const server = await serve({ session: (socket) => (remote = socket) });
    const { done } = await start(server, { stdout, pingIntervalMs: 100 });
    for (let count = 0; count < 32; count++) send(remote, 1, MIB);
    await pings(remote, 15);
    expect(stdout.writableLength).toBeLessThanOrEqual(2 * MIB.length);
    finish(remote);
    isStuck = false;
    release();
    expect([(await done).code, bytes]).toEqual([0, 32 * MIB.length]);
  });

  it('stops reading input while the command does not', async () => {
    let remote;
    let bytes = 0;
    const stdin = Readable.from(Array(64).fill(MIB), { highWaterMark: 1 });
    const session = (socket) => {
      (remote = socket).pause();
      socket.on('message', (message) => (message[0] === 0 ? (bytes += message.length - 1) : finish(socket)));
    };
    const { socket, done } = await start(await serve({ session }), { stdin });
    await eventually(() => expect(socket.bufferedAmount).toBeGreaterThan(0));
    expect(socket.bufferedAmount).toBeLessThan(2 * MIB.length);
    remote.resume();
    expect([(await done).code, bytes]).toEqual([0, 64 * MIB.length]);
  });
});

describe('a lost link', () => {
  it.each([
    ['cut', (socket) => socket.terminate(), 'lost before the command ended;'],
    ['closed without a status', (socket) => socket.close(1001, 'going away'), '(going away)'],
    ['closed within the status', (socket) => (send(socket, 3, '{"status":"Succ'), socket.close()), 'was lost'],
    ['flooded with a status', (socket) => send(socket, 3, MIB), 'the status is too large'],
  ])('is reported when it is %s', async (_, session, message) => {
    await expect(exec(await serve({ session }))).rejects.toThrow(message);
  });

  it('is noticed by pings that go unanswered', async () => {
    const server = await serve({ autoPong: false, session: () => undefined });
    await expect(exec(server, { pingIntervalMs: 5 })).rejects.toThrow('no answer for 60ms');
  });

  it('is not assumed of a quiet command', async () => {
    const server = await serve({ session: (socket) => pings(socket, 15).then(() => finish(socket)) });
    expect((await exec(server, { pingIntervalMs: 50 })).code).toBe(0);
  });

  it('does not pass off unreadable input as its end', async () => {
    let closed;
    const stdin = new PassThrough();
    const { done } = await start(await serve({ session: (socket) => (closed = once(socket, 'close')) }), { stdin });
    stdin.destroy(new Error('EIO'));
    await expect(done).rejects.toThrow('could not read the input: EIO');
    expect((await closed)[0]).toBe(1006);
  });
});

describe('the handshake', () => {
  const redirect = (Location) => [302, { Location }];

  it.each([
    [403, '{"kind":"Status","message":"not on Sundays"}', 'not on Sundays (HTTP 403)'],
    [502, 'the tunnel is down', 'the tunnel is down (HTTP 502)'],
    [302, '', 'refused (HTTP 302)'],
  ])("gives the server's words for a %i", async (status, body, message) => {
    const attempt = exec(await serve({ answer: () => [status, {}, body] }));
    await expect(attempt).rejects.toThrow(ApiError);
    await expect(attempt).rejects.toThrow(message);
  });

  it('gives up on a silent server', async () => {
    const { url } = await serve({ answer: () => 'silence' });
    await expect(connect(credentialsFor(url), REQUEST, 50)).rejects.toThrow('timed out after 50ms');
  });

  it('refuses a server that it cannot verify', async () => {
    const server = await serve();
    const { cert } = await createAuthority('other');
    await expect(connect(credentialsFor(server.url, cert), REQUEST)).rejects.toThrow('certificate');
    expect(server.requests).toEqual([]);
  });

  it('sends no credentials over plain HTTP', async () => {
    const server = await serve({ tls: undefined });
    await exec(server);
    expect(server.requests[0].headers.authorization).toBeUndefined();
  });

  it('follows a redirect within the server, with credentials', async () => {
    const server = await serve({ answer: ({ pathname }) => pathname !== '/moved' && redirect('/moved') });
    expect((await exec(server)).code).toBe(0);
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer secret', 'Bearer secret']);
  });

  it('follows a redirect to another port without credentials', async () => {
    const other = await serve();
    expect((await exec(await serve({ answer: () => redirect(`wss://127.0.0.1:${other.port}/x`) }))).code).toBe(0);
    expect(other.requests.map(({ headers, user }) => [headers.authorization, user])).toEqual([[undefined, undefined]]);
  });

  it.each([
    ['another host', serving, 'https://localhost', "not the API server's host"],
    ['plain HTTP', undefined, 'http://127.0.0.1', 'not HTTPS'],
  ])('refuses a redirect to %s', async (_, tls, origin, message) => {
    const other = await serve({ tls });
    await expect(exec(await serve({ answer: () => redirect(`${origin}:${other.port}/`) }))).rejects.toThrow(message);
    expect(other.requests).toEqual([]);
  });

  it('gives up on a loop of redirects', async () => {
    const server = await serve({ answer: () => redirect('/again') });
    await expect(exec(server)).rejects.toThrow('gave up after 5 redirects');
    expect(server.requests).toHaveLength(6);
  });
});
