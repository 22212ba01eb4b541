import {
  ConfigMaps,
  CustomResourceDefinitions,
  defineResource,
  ignoreNotFound,
  isExpired,
  mergePatch,
  messageOf,
  ref,
  Secrets,
} from '@yurt/kube';
import { eventually, startControlPlane, startFaultProxy, type ControlPlane } from '@yurt/testing';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Cache, defineView, Informer } from '../src/index.ts';

let plane: ControlPlane;
const ending = new AbortController();
beforeAll(async () => {
  // Secrets are served straight from etcd, so that compaction really expires a watch of them.
  plane = await startControlPlane({ apiServerArgs: ['--watch-cache-sizes=secrets#0'] });
});
afterAll(async () => {
  ending.abort();
  await plane.stop();
});

async function scene({ resource = ConfigMaps as typeof ConfigMaps, view = {}, tuning = {} } = {}) {
  const namespace = await plane.createNamespace();
  const proxy = await startFaultProxy(plane);
  const changes: string[] = [];
  const errors: unknown[] = [];
  const informer = new Informer(await proxy.connect(), defineView(resource, { namespace, ...view }), {
    pageSize: 2,
    minBackoffMs: 5,
    maxBackoffMs: 50,
    freeze: true,
    observer: { failed: (_, error) => errors.push(error) },
    ...tuning,
  });
  informer.onChange((before, after) =>
    changes.push(`${before && after ? 'changed' : after ? 'added' : 'deleted'} ${(before ?? after)!.metadata.name}`),
  );
  const versions = (items) => [...items].map(({ metadata: m }) => `${m.name} ${m.uid} ${m.resourceVersion}`).toSorted();
  const remove = (name) => plane.client.delete(resource, ref(name, namespace)).catch(ignoreNotFound);
  return {
    namespace,
    proxy,
    informer,
    changes,
    errors,
    remove,
    start: () => void informer.run(ending.signal),
    watching: () => eventually(() => expect(proxy.liveWatches()).toHaveLength(1)),
    async put(name, text = 'dmFsdWU=') {
      const data = { key: text };
      const patched = await plane.client
        .patch(resource, ref(name, namespace), mergePatch({ data }))
        .catch(ignoreNotFound);
      return patched ?? plane.client.create(resource, { metadata: { name, namespace }, data });
    },
    async expectCaughtUp() {
      const wanted = versions(await plane.client.list(resource, { namespace }));
      await eventually(() => {
        expect(versions(informer.store.values())).toEqual(wanted);
        expect(informer.state).toBe('fresh');
      });
    },
  };
}

describe.concurrent('an informer', () => {
  it('lists in pages, then follows changes with bookmarks on', async () => {
    const { proxy, informer, namespace, changes, put, remove, start, expectCaughtUp } = await scene();
    for (const name of 'abcde') await put(name);
    expect(informer.state).toBe('syncing');
    start();
    await expectCaughtUp();
    await put('a', 'other');
    await remove('b');
    await expectCaughtUp();

    expect(changes.slice(5)).toEqual(['changed a', 'deleted b']);
    expect(proxy.seen({ watch: false })).toHaveLength(3);
    expect(proxy.seen({ watch: true })[0]!.query.allowWatchBookmarks).toBe('true');
    const cached = informer.store.get(`${namespace}/a`)!;
    expect(cached.metadata.managedFields).toBeUndefined();
    expect(Object.isFrozen(cached.data)).toBe(true);
  });

  it('reads a batched watch whole, sees it end on time, and reuses its connection', async () => {
    const { proxy, put, start, watching, expectCaughtUp } = await scene({
      view: { batchMs: 200 },
      tuning: { watchSeconds: 1 },
    });
    start();
    await watching();
    // More than one turn at the socket can read.
    for (const name of 'abcde') await put(name, 'x'.repeat(500_000));
    await expectCaughtUp();
    await eventually(() => {
      const [earlier, later] = proxy.seen({ watch: true }).slice(-2);
      expect(later.connection).toBe(earlier.connection);
    });
    await put('last');
    await expectCaughtUp();
  });

  it('lists from the watch cache, never from before what it has seen, and from etcd after a failure', async () => {
    const { proxy, put, start, watching, expectCaughtUp } = await scene({ view: { listFromWatchCache: true } });
    start();
    const { resourceVersion } = (await put('a')).metadata;
    await expectCaughtUp();
    await watching();
    proxy.respond({ watch: false }, { status: 504, times: 1 });
    proxy.injectWatchError({}, 410);
    await eventually(() => expect(proxy.seen({ watch: false })).toHaveLength(3));
    await expectCaughtUp();

    const [first, second, third] = proxy.seen({ watch: false }).map(({ query }) => query);
    expect([first.resourceVersionMatch, second.resourceVersionMatch]).toEqual(['NotOlderThan', 'NotOlderThan']);
    expect(Number(second.resourceVersion)).toBeGreaterThanOrEqual(Number(resourceVersion));
    expect(third.resourceVersion).toBeUndefined();
  });

  it('resumes from a bookmark, without a list', async () => {
    const { proxy, start, expectCaughtUp } = await scene({ tuning: { watchSeconds: 4 } });
    const elsewhere = await plane.createNamespace();
    start();
    await expectCaughtUp();
    const { metadata } = await plane.client.create(ConfigMaps, { metadata: { name: 'x', namespace: elsewhere } });
    await eventually(() =>
      expect(Number(proxy.seen({ watch: true }).at(-1)?.query.resourceVersion)).toBeGreaterThanOrEqual(
        Number(metadata.resourceVersion),
      ),
    );
    expect(proxy.seen({ watch: false })).toHaveLength(1);
  });

  it('goes stale when a watch is swallowed, and fresh only once it has caught up', async () => {
    const { proxy, informer, put, start, watching, expectCaughtUp } = await scene({
      tuning: { watchSeconds: 1, graceMs: 1000 },
    });
    start();
    await watching();
    const frozen = proxy.freezeWatches();
    await put('missed');
    await eventually(() => expect(frozen.hits).toBeGreaterThanOrEqual(3));
    expect(informer.state).toBe('stale');
    expect(informer.ageMs).toBeGreaterThan(2000);
    expect(informer.store.size).toBe(0);

    frozen.release();
    await expectCaughtUp();
  });

  it('recovers from 100 drops and a spell of 500s with one watch and no pile of sockets', async () => {
    const { proxy, informer, put, start, watching, expectCaughtUp } = await scene({ tuning: { maxBackoffMs: 5 } });
    start();
    for (let drops = 0; drops < 100; drops++) {
      await watching();
      const [dropped] = proxy.liveWatches();
      proxy.dropConnections();
      await eventually(() => expect(proxy.liveWatches()).not.toContain(dropped));
    }
    const failing = proxy.respond({}, { status: 500 });
    proxy.dropConnections();
    await put('meanwhile');
    await eventually(() => expect(failing.hits).toBeGreaterThan(20));
    expect(informer.state).toBe('stale');

    failing.release();
    await expectCaughtUp();
    await watching();
    expect(proxy.openSockets).toBeLessThanOrEqual(2);
  });

  it('goes stale while its watches end early, however politely', async () => {
    const { proxy, informer, start, expectCaughtUp } = await scene();
    const cutShort = proxy.respond({ watch: true }, { status: 200, body: '' });
    start();
    await eventually(() => expect(cutShort.hits).toBeGreaterThan(1));
    expect(informer.state).toBe('stale');
    cutShort.release();
    await expectCaughtUp();
  });

  it('backs off while the server fails', async () => {
    const { proxy, start } = await scene({ tuning: { minBackoffMs: 40, maxBackoffMs: 10_000 } });
    const failing = proxy.respond({}, { status: 500 });
    start();
    await eventually(() => expect(failing.hits).toBeGreaterThanOrEqual(6));
    const gaps = proxy.requests.slice(1, 6).map(({ time }, index) => time - proxy.requests[index]!.time);
    gaps.forEach((gap, index) => expect(gap).toBeGreaterThanOrEqual(20 * 2 ** index - 3));
  });

  it('after a 410 delivers the missed delete, treats a new uid as a new object and leaves the rest alone', async () => {
    const { proxy, informer, namespace, changes, put, remove, start, watching, expectCaughtUp } = await scene();
    for (const name of ['gone', 'kept', 'reborn']) await put(name);
    start();
    await watching();
    const kept = informer.store.get(`${namespace}/kept`);
    const frozen = proxy.freezeWatches();
    await remove('gone');
    await remove('reborn');
    await put('reborn');
    expect(proxy.injectWatchError({}, 410)).toBe(1);
    frozen.release();

    await expectCaughtUp();
    expect(changes.slice(3)).toEqual(['deleted gone', 'deleted reborn', 'added reborn']);
    expect(informer.store.get(`${namespace}/kept`)).toBe(kept);
  });

  it.each([429, 410, 500])('never shows part of a list whose second page gets %i', async (status) => {
    const { proxy, informer, put, start, expectCaughtUp } = await scene();
    for (const name of 'abcde') await put(name);
    const sizes = new Set();
    informer.onChange(() => sizes.add(informer.store.size));
    const refusal = proxy.respond(({ query }) => 'continue' in query, { status, retryAfter: 1, times: 2 });
    start();
    await expectCaughtUp();
    expect(refusal.hits).toBe(2);
    expect([...sizes]).toEqual([5]);
  });

  it('carries on past an object that its subset cannot handle, and past a listener that throws', async () => {
    const subset = ({ metadata }) => {
      if (metadata.name === 'bad') throw new TypeError('odd object');
      return { metadata };
    };
    const { informer, changes, errors, put, start } = await scene({ view: { subset } });
    informer.onChange(() => expect.unreachable('careless listener'));
    start();
    await put('bad');
    await put('good');
    await eventually(() => expect(changes).toEqual(['added good']));
    expect(errors.map(messageOf).join()).toMatch(/bad cannot be cached.*careless listener/);
    expect([...informer.store.values()].map(Object.keys)).toEqual([['metadata']]);
  });

  it('reports a missing CRD as absent, and fills when it is installed', async () => {
    const resource = defineResource({ apiVersion: 'example.com/v1', kind: 'Toy', plural: 'toys', namespaced: true });
    const { informer, put, start, expectCaughtUp } = await scene({ resource });
    start();
    await eventually(() => expect(informer.state).toBe('absent'));
    const schema = { openAPIV3Schema: { type: 'object' } };
    await plane.client.create(CustomResourceDefinitions, {
      metadata: { name: 'toys.example.com' },
      spec: {
        group: 'example.com',
        scope: 'Namespaced',
        names: { kind: 'Toy', plural: 'toys' },
        versions: [{ name: 'v1', served: true, storage: true, schema }],
      },
    });
    await eventually(() => put('top'));
    await expectCaughtUp();
  });

  it('equals the server after any sequence of writes and faults', async () => {
    const name = fc.constantFrom('a', 'b', 'c', 'd', 'e');
    const fault = fc.constantFrom('drop', 'expire', 'error', 'freeze', 'thaw', 'refuse', 'refuse-page', 'split');
    const step = fc.oneof(
      fc.record({ put: name, text: fc.string({ unit: 'grapheme' }) }),
      fc.record({ remove: name }),
      fc.record({ fault }),
    );
    const runs = fc.sample(fc.array(step, { minLength: 20, maxLength: 40 }), { seed: 7, numRuns: 12 });

    await Promise.all(
      runs.map(async (steps) => {
        const { proxy, put, remove, start, watching, expectCaughtUp } = await scene();
        const faults = {
          drop: () => proxy.dropConnections(),
          expire: () => proxy.injectWatchError({}, 410),
          error: () => proxy.injectWatchError({}, 500),
          freeze: () => proxy.freezeWatches(),
          thaw: () => proxy.releaseAll(),
          refuse: () => proxy.respond({}, { status: 500, times: 2 }),
          'refuse-page': () => proxy.respond(({ query }) => 'continue' in query, { status: 410, times: 1 }),
          split: () => proxy.splitChunks({}, 61),
        };
        start();
        await watching();
        for (const each of steps) {
          if ('put' in each) await put(each.put, each.text);
          else if ('remove' in each) await remove(each.remove);
          else faults[each.fault]();
        }
        proxy.releaseAll();
        await expectCaughtUp();
      }),
    );
  });
});

it('relists when etcd has compacted away the changes that it missed', async () => {
  const { proxy, errors, put, remove, start, watching, expectCaughtUp } = await scene({ resource: Secrets });
  await put('old');
  start();
  await watching();
  await proxy.down();
  await remove('old');
  await put('new');
  await plane.compactEtcd();
  await proxy.up();
  await expectCaughtUp();
  expect(errors.some(isExpired)).toBe(true);
});

it('a cache opens one watch however many read a resource, and refuses a second form of it', async () => {
  const proxy = await startFaultProxy(plane);
  const cache = new Cache(await proxy.connect());
  const informer = cache.informer(ConfigMaps);
  expect(cache.informer(ConfigMaps)).toBe(informer);
  expect(() => cache.informer(defineView(ConfigMaps, { subset: ({ metadata }) => ({ metadata }) }))).toThrow(
    /two forms/,
  );

  void cache.run(ending.signal);
  await cache.until(() => informer.state === 'fresh', ending.signal);
  await eventually(() => expect(proxy.liveWatches()).toHaveLength(1));
  expect(() => cache.informer(Secrets)).toThrow(/before the cache started/);
});
