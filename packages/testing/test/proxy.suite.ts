import { ConfigMaps, isExpired, ref, TransportError, type KubeClient } from '@yurt/kube';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { eventually, startFaultProxy, type ControlPlane, type FaultProxy } from '../src/index.ts';

export async function whoIs(client: KubeClient) {
  const review = await client.request<{ status: { userInfo: object } }>({
    method: 'POST',
    path: '/apis/authentication.k8s.io/v1/selfsubjectreviews',
    operation: { verb: 'create', resource: 'selfsubjectreviews' },
    body: '{}',
  });
  return review.status.userInfo;
}

export function proxySuite(plane: () => ControlPlane) {
  let proxy: FaultProxy, client: KubeClient, namespace: string;
  beforeEach(async () => {
    proxy = await startFaultProxy(plane());
    client = await proxy.connect({ userAgent: 'probe' });
    namespace = await plane().createNamespace();
  });
  afterEach(() => proxy.stop());

  const create = (name, by = plane().client) => by.create(ConfigMaps, { metadata: { name, namespace } });
  const stored = (name) => plane().client.find(ConfigMaps, ref(name, namespace));
  async function follow(userAgent = 'probe') {
    const names: string[] = [];
    const ended = (async () => {
      for await (const event of client.with({ userAgent }).watch(ConfigMaps, { namespace })) {
        if (event.type === 'ADDED') names.push(event.object.metadata.name);
      }
    })().catch((error) => error);
    await eventually(() => expect(proxy.liveWatches({ userAgent })).toHaveLength(1));
    return { names, ended };
  }

  it('keeps the identity of tokens and of certificates', async () => {
    const as = async (identity) => whoIs(await plane().connect(await proxy.kubeconfigFor(identity)));
    expect(await as({ serviceAccount: { namespace, name: 'r' } })).toMatchObject({
      username: `system:serviceaccount:${namespace}:r`,
    });
    expect(await as({ user: 'u', groups: ['a', 'b'] })).toMatchObject({
      username: 'u',
      groups: ['a', 'b', 'system:authenticated'],
    });
    await expect(as({ token: 'unknown' })).rejects.toMatchObject({ status: 401 });
  });

  it('answers in place of the server as often as told, and records it', async () => {
    const rule = proxy.respond({ write: true }, { status: 500, times: 1 });
    await client.list(ConfigMaps, { namespace });
    await expect(create('a', client)).rejects.toMatchObject({ status: 500, reason: 'InternalError' });
    await create('a', client);
    expect(rule.hits).toBe(1);
    expect(proxy.requests).toMatchObject([
      { method: 'GET', path: `/api/v1/namespaces/${namespace}/configmaps`, query: { limit: '500' }, status: 200 },
      { method: 'POST', userAgent: 'probe', status: 500 },
      { method: 'POST', status: 201, body: expect.stringContaining('"a"') },
    ]);
  });

  it.each(['request', 'response'] as const)('holds a %s until released', async (stage) => {
    const rule = proxy.hold({ method: 'POST' }, { stage });
    const creation = create('a', client);
    await eventually(() => expect(rule.hits).toBe(1));
    expect((await stored('a')) !== undefined).toBe(stage === 'response');
    expect(proxy.requests[0]!.status).toBeUndefined();
    rule.release();
    expect(await creation).toEqual(await stored('a'));
  });

  it('loses the answer to a write that was carried out', async () => {
    proxy.drop({ write: true }, { stage: 'response' });
    await expect(create('a', client)).rejects.toBeInstanceOf(TransportError);
    expect(await stored('a')).toBeDefined();
  });

  it('freezes one watch with its socket open, and thaws it in order', async () => {
    const [frozen, free] = [await follow('frozen'), await follow('free')];
    const rule = proxy.freezeWatches({ userAgent: 'frozen' });
    await create('a');
    await create('b');
    await eventually(() => expect(free.names).toEqual(['a', 'b']));
    expect([frozen.names, proxy.liveWatches().length]).toEqual([[], 2]);
    rule.release();
    await eventually(() => expect(frozen.names).toEqual(['a', 'b']));
  });

  it('delays events', async () => {
    const { names } = await follow();
    proxy.delayWatches({}, 300);
    const start = performance.now();
    await create('a');
    await eventually(() => expect(names).toEqual(['a']));
    expect(performance.now() - start).toBeGreaterThanOrEqual(300);
  });

  it('puts an error in a live stream in place of what was kept back, and in a new stream', async () => {
    const { names, ended } = await follow();
    proxy.freezeWatches();
    await create('a');
    expect(proxy.injectWatchError()).toBe(1);
    expect(await ended).toSatisfy(isExpired);
    expect(names).toEqual([]);
    proxy.failWatches({}, { status: 500 });
    await expect(client.watch(ConfigMaps, { namespace }).next()).rejects.toMatchObject({ status: 500 });
    expect(proxy.requests.map(({ status }) => status)).toEqual([200, 200]);
  });

  it('goes down and comes back', async () => {
    const { ended } = await follow();
    expect(proxy.openSockets).toBe(1);
    await proxy.down();
    expect(await ended).toBeInstanceOf(TransportError);
    await eventually(() => expect([proxy.openSockets, proxy.liveWatches()]).toEqual([0, []]));
    await expect(create('a', client)).rejects.toThrow('ECONNREFUSED');
    await proxy.up();
    await create('a', client);
  });
}
