import { getEventListeners } from 'node:events';
import { eventually, startFaultProxy, type ControlPlane, type FaultProxy } from '@yurt/testing';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import {
  ConfigMaps,
  KubeClient,
  loadCredentials,
  mergePatch,
  ref,
  TokenBucket,
  Transport,
  TransportError,
  type RequestRecord,
} from '../src/index.ts';

const POOL_SIZE = 32;

export function faultsSuite(plane: () => ControlPlane) {
  let proxy: FaultProxy, transport: Transport, client: KubeClient, namespace: string, observed: RequestRecord[];
  beforeEach(async () => {
    proxy = await startFaultProxy(plane());
    observed = [];
    const credentials = await loadCredentials({ kubeconfig: proxy.kubeconfig });
    transport = new Transport(credentials, { observe: (record) => observed.push(record) });
    client = new KubeClient(transport);
    namespace = await plane().createNamespace();
  });
  afterEach(async () => {
    transport.close();
    await proxy.stop();
  });

  const create = (name, by = client) => by.create(ConfigMaps, { metadata: { name, namespace } });
  const list = (by = client) => by.list(ConfigMaps, { namespace, pageSize: 1 });
  const failureOf = (promise) =>
    promise.then(
      () => expect.unreachable(),
      (error) => error,
    );
  const isLaterPage = ({ query }) => query.continue !== undefined;

  /** Occupies every connection that short requests may use. */
  async function fillPool() {
    const rule = proxy.hold({ userAgent: 'filler' });
    const done = Promise.allSettled(
      Array.from({ length: POOL_SIZE }, () => list(client.with({ userAgent: 'filler' }))),
    );
    await eventually(() => expect(rule.hits).toBe(POOL_SIZE));
    return async () => {
      rule.release();
      await done;
    };
  }

  function leadership() {
    const lost = new Error('no longer the leader');
    const state = {
      leads: true,
      lost,
      fence() {
        if (!state.leads) throw lost;
      },
    };
    return state;
  }

  it('uses one connection for requests in a row, refused or not, and leaves no listener behind', async () => {
    const { signal } = new AbortController();
    for (let i = 0; i < 10; i++) {
      await create(`c${i}`, client.with({ signal }));
      await client.with({ signal }).find(ConfigMaps, ref('absent', namespace));
    }
    expect(new Set(proxy.requests.map(({ connection }) => connection)).size).toBe(1);
    expect(observed.map(({ status }) => status)).toEqual(Array.from({ length: 10 }, () => [201, 404]).flat());
    await eventually(() => expect(getEventListeners(signal, 'abort')).toEqual([]));
  });

  it('repeats a read, but never a write, when a reused connection breaks', async () => {
    await list();
    proxy.drop({}, { times: 1 });
    expect(await list()).toEqual([]);
    proxy.drop({}, { stage: 'response', times: 1 });
    await expect(create('c')).rejects.toBeInstanceOf(TransportError);
    expect(proxy.seen({ write: true })).toHaveLength(1);
  });

  it('names the address of a server that is down', async () => {
    await proxy.down();
    await expect(list()).rejects.toThrow(`list configmaps: no usable answer from ${proxy.url}: connect ECONNREFUSED`);
    expect(observed).toEqual([{ operation: expect.anything(), method: 'GET', host: new URL(proxy.url).host }]);
  });

  it('takes a token for each request but watches and later pages', async () => {
    const limiter = new TokenBucket({ perSecond: 1, burst: 4, now: () => 0 });
    const paced = client.with({ limiter });
    await create('a', paced);
    await create('b', paced);
    await list(paced);
    const watch = paced.watch(ConfigMaps, { namespace });
    await watch.next();
    await watch.return(undefined);
    expect([limiter.tryTake(), limiter.tryTake()]).toEqual([true, false]);
    await eventually(() => expect(proxy.liveWatches()).toEqual([]));
  });

  it('waits as long as a 429 on a later page asks, then finishes the list', async () => {
    await Promise.all([create('a'), create('b')]);
    proxy.respond(isLaterPage, { status: 429, retryAfter: 1, times: 1 });
    expect(await list()).toHaveLength(2);
    const [refused, repeated] = proxy.seen(isLaterPage);
    expect(repeated!.time - refused!.time).toBeGreaterThanOrEqual(990);
  });

  it('gives up on endless throttling, and on a wait longer than its timeout', async () => {
    const endless = proxy.respond({ write: true }, { status: 429, retryAfter: 0 });
    const long = proxy.respond({ write: false }, { status: 429, retryAfter: 3600 });
    await expect(create('c')).rejects.toMatchObject({ status: 429 });
    await expect(list()).rejects.toMatchObject({ status: 429 });
    expect([endless.hits, long.hits]).toEqual([10, 1]);
  });

  it('never passes part of a list for the whole', async () => {
    await Promise.all([create('a'), create('b')]);
    proxy.respond(isLaterPage, { status: 500 });
    await expect(list()).rejects.toMatchObject({ status: 500 });
  });

  it.each([
    ['secret-text', 'the body is not JSON'],
    ['{}', 'the body is not a list'],
    ['null', 'the body is not a list'],
    ['{"metadata":{"resourceVersion":"1"},"items":[7]}', 'the body is not a list'],
  ])('refuses a list that reads %s, without quoting it', async (body, problem) => {
    proxy.respond({}, { status: 200, body });
    expect((await failureOf(list())).message).toBe(`list configmaps: no usable answer from ${proxy.url}: ${problem}`);
  });

  it.each([
    ['garbage\n', 'not JSON'],
    ['{"type":"ADDED"}\n', 'something other than watch events'],
    ['{"type":"ADD', 'ended inside an event'],
  ])('refuses a watch that reads %j', async (body, problem) => {
    proxy.respond({}, { status: 200, body });
    await expect(client.watch(ConfigMaps).next()).rejects.toThrow(problem);
  });

  it('reports the refusal of a gateway that does not speak Kubernetes', async () => {
    proxy.respond({}, { status: 502, body: 'Bad Gateway' });
    await expect(list()).rejects.toMatchObject({ status: 502, reason: '', detail: 'Bad Gateway' });
  });

  it('keeps characters whole when chunks end inside them', async () => {
    const data = { text: 'é 边缘 🛰' };
    proxy.splitChunks({}, 1);
    const created = await client.create(ConfigMaps, { metadata: { name: 'c', namespace }, data });
    expect(created.data).toEqual(data);
    expect(await list()).toEqual([created]);
    expect((await client.watch(ConfigMaps, { namespace }).next()).value).toEqual({ type: 'ADDED', object: created });
  });

  it('times out a silent request and a frozen watch, and closes their sockets', async () => {
    proxy.hold({ watch: false });
    proxy.freezeWatches();
    await expect(list(client.with({ timeoutMs: 100 }))).rejects.toThrow('timed out after 100ms');
    await expect(client.watch(ConfigMaps, { timeoutSeconds: 1, graceMs: 50 }).next()).rejects.toThrow(
      'timed out after 1.05s',
    );
    await eventually(() => expect(proxy.openSockets).toBe(0));
  });

  it('can do without a timeout', async () => {
    proxy.delay({}, 20);
    expect(await list(client.with({ timeoutMs: Infinity }))).toEqual([]);
  });

  it('stops with the reason of its signal, wherever it waits', async () => {
    const controller = new AbortController();
    const bound = client.with({ signal: controller.signal });
    const limiter = new TokenBucket({ perSecond: 0.001, burst: 1 });
    limiter.reserve();
    const held = proxy.hold({ write: true });
    const throttled = proxy.respond({ watch: false }, { status: 429, retryAfter: 25 });
    const waits = [
      create('c', bound),
      list(bound),
      list(bound.with({ limiter })),
      bound.watch(ConfigMaps, { namespace }).next(),
    ].map(failureOf);
    await eventually(() => expect([held.hits, throttled.hits, proxy.liveWatches().length]).toEqual([1, 1, 1]));
    const reason = new Error('stopping');
    controller.abort(reason);
    expect(await Promise.all([...waits, failureOf(list(bound))])).toEqual(Array(5).fill(reason));
    expect(proxy.requests).toHaveLength(3);
  });

  it('times out and aborts while waiting for a connection, and sends neither later', async () => {
    const drain = await fillPool();
    const signal = AbortSignal.timeout(50);
    await expect(create('a', client.with({ signal }))).rejects.toMatchObject({ name: 'TimeoutError' });
    await expect(create('b', client.with({ timeoutMs: 50 }))).rejects.toThrow('timed out after 50ms');
    expect(proxy.openSockets).toBe(POOL_SIZE);
    await drain();
    expect([await list(), proxy.seen({ write: true })]).toEqual([[], []]);
  });

  it('opens a watch while all other connections are busy', async () => {
    await create('c');
    const drain = await fillPool();
    expect((await client.watch(ConfigMaps, { namespace }).next()).value).toMatchObject({ type: 'ADDED' });
    await drain();
  });

  it('ends requests in flight when closed, and does not reconnect for them', async () => {
    await list();
    const rule = proxy.hold({}, { times: 1 });
    const outcome = failureOf(list());
    await eventually(() => expect(rule.hits).toBe(1));
    transport.close();
    expect(await outcome).toBeInstanceOf(TransportError);
    await eventually(() => expect(proxy.openSockets).toBe(0));
  });

  it('fences every kind of write and no read, under any further fence', async () => {
    const object = await create('c');
    const leader = Object.assign(leadership(), { leads: false });
    const fenced = client.with({ fence: () => leader.fence() }).with({ fence: () => undefined });
    const writes = [
      create('d', fenced),
      fenced.update(ConfigMaps, object),
      fenced.patch(ConfigMaps, object, mergePatch({})),
      fenced.delete(ConfigMaps, object),
    ];
    expect(await Promise.all(writes.map(failureOf))).toEqual(Array(4).fill(leader.lost));
    expect(await list(fenced)).toEqual([object]);
    expect(proxy.seen({ write: true })).toHaveLength(1);
  });

  it('checks the fence after waiting for a token', async () => {
    const leader = leadership();
    const limiter = new TokenBucket({ perSecond: 1, burst: 1 });
    const token = Promise.withResolvers<void>();
    const take = vi.spyOn(limiter, 'take').mockReturnValue(token.promise);
    const outcome = failureOf(create('c', client.with({ limiter, fence: () => leader.fence() })));
    await eventually(() => expect(take).toHaveBeenCalled());
    leader.leads = false;
    token.resolve();
    expect([await outcome, await list(), proxy.seen({ write: true })]).toEqual([leader.lost, [], []]);
  });

  it('checks the fence after waiting for a free connection', async () => {
    const leader = leadership();
    const drain = await fillPool();
    const outcome = failureOf(create('c', client.with({ fence: () => leader.fence() })));
    await list(plane().client);
    leader.leads = false;
    await drain();
    expect([await outcome, await list(), proxy.seen({ write: true })]).toEqual([leader.lost, [], []]);
  });

  it('checks the fence after connecting', async () => {
    const socketsAtCheck: number[] = [];
    await create('c', client.with({ fence: () => socketsAtCheck.push(proxy.openSockets) }));
    expect(socketsAtCheck).toEqual([1]);
  });

  it('checks the fence again before repeating a throttled write', async () => {
    const rule = proxy.respond({ write: true }, { status: 429, retryAfter: 0, times: 1 });
    const fence = () => {
      if (rule.hits > 0) throw new Error('no longer the leader');
    };
    await expect(create('c', client.with({ fence }))).rejects.toThrow('no longer the leader');
    expect([await list(), proxy.seen({ write: true }).length]).toEqual([[], 1]);
  });
}
