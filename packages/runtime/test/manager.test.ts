import { defineView } from '@yurt/informer';
import { ConfigMaps, defineResource, Events, mergePatch, objectKey, ref, Secrets, whenAborted } from '@yurt/kube';
import {
  eventually,
  grantRights,
  parseMetrics,
  startControlPlane,
  startFaultProxy,
  type ControlPlane,
} from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  allow,
  answerScrape,
  attemptAll,
  defineController,
  read,
  StaleCacheError,
  TerminalError,
  watch,
} from '../src/index.ts';
import { startControllers, type TestManager } from '../src/testing.ts';

let plane: ControlPlane;
const managers: TestManager[] = [];
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(async () => {
  await Promise.allSettled(managers.map((manager) => manager.stop()));
  await plane.stop();
});

async function scene() {
  const namespace = await plane.createNamespace();
  const proxy = await startFaultProxy(plane);
  const source = defineView(ConfigMaps, { namespace });
  return {
    namespace,
    proxy,
    create: (name, data = {}) => plane.client.create(ConfigMaps, { metadata: { name, namespace }, data }),
    edit: (name, data) => plane.client.patch(ConfigMaps, ref(name, namespace), mergePatch({ data })),
    events: () => plane.client.list(Events, { namespace }),
    async start(specs, options = {}) {
      const controllers = [specs]
        .flat()
        .map((spec) => defineController({ name: 'test', summary: '', for: source, ...spec }));
      const manager = await startControllers({ kubeconfig: proxy.kubeconfig, controllers, ...options });
      managers.push(manager);
      const scrape = async () => (await answerScrape(manager.registry, new URL('http://localhost/metrics')))!.body;
      const metric = async (name, labels = {}) => parseMetrics(await scrape()).value(name, labels);
      return { ...manager, scrape, metric };
    },
  };
}

describe.concurrent('a controller', () => {
  it('runs for what exists, for updates that matter, for the old and new key of a watched object, and for what is gone', async () => {
    const { namespace, create, edit, start } = await scene();
    await create('a');
    await create('b');
    await create('ignored');
    const runs: string[] = [];
    await start({
      only: ({ metadata }) => metadata.name !== 'ignored',
      when: (before, after) => before.data?.matters !== after.data?.matters,
      watches: [
        watch(defineView(Secrets, { namespace }), ({ metadata }) => objectKey(metadata.labels!.for!, namespace)),
      ],
      reconcile: async ({ metadata }) => void runs.push(metadata.name),
      gone: ({ metadata }) => void runs.push(`gone ${metadata.name}`),
    });
    const expectRuns = async (...wanted) => {
      await eventually(() => expect(runs).toEqual(wanted));
      runs.length = 0;
    };
    await expectRuns('a', 'b');
    await edit('a', { trivial: '1' });
    await edit('b', { matters: '1' });
    await expectRuns('b');
    const secret = await plane.client.create(Secrets, { metadata: { name: 's', namespace, labels: { for: 'a' } } });
    await expectRuns('a');
    await plane.client.patch(Secrets, secret, mergePatch({ metadata: { labels: { for: 'b' } } }));
    await expectRuns('a', 'b');
    await plane.client.delete(ConfigMaps, ref('a', namespace));
    await expectRuns('gone a');
  });

  it('is retried after a failure, a bug or a conflict but not a terminal error, and each is counted as such', async () => {
    const { create, start } = await scene();
    const firstRun = {
      fails: () => Promise.reject(new Error('out of luck')),
      crashes: () => Promise.reject(new TypeError('a bug')),
      hopeless: () => Promise.reject(new TerminalError('no use')),
      later: async () => ({ afterMs: 20 }),
      conflicts: (object, { client }) =>
        client.update(ConfigMaps, { ...object, metadata: { ...object.metadata, resourceVersion: '1' } }),
    };
    for (const name of Object.keys(firstRun)) await create(name);
    const seen = new Set();
    const { metric, logs, scrape } = await start({
      async reconcile(object, context) {
        const { name } = object.metadata;
        return seen.has(name) ? undefined : (seen.add(name), firstRun[name](object, context));
      },
    });

    const total = (result) => metric('controller_runtime_reconcile_total', { controller: 'test', result });
    await eventually(async () => expect(await total('success')).toBe(4));
    expect(await Promise.all(['error', 'requeue', 'requeue_after'].map(total))).toEqual([3, 1, 1]);
    expect(await metric('controller_runtime_terminal_reconcile_errors_total')).toBe(1);
    expect(await metric('controller_runtime_reconcile_panics_total')).toBe(1);
    expect(await metric('workqueue_retries_total', { name: 'test', controller: 'test' })).toBe(4);
    expect(logs.filter(({ level }) => level === 'error').map(({ err }) => err)).toEqual([
      expect.stringMatching(/^TypeError: a bug\n +at /),
      'out of luck',
      'no use',
    ]);
    const bounds = [...(await scrape()).matchAll(/workqueue_work_duration_seconds_bucket\{le="(.*?)"/g)].map(
      ([, le]) => le,
    );
    expect(bounds.join(' ')).toBe(
      '1e-08 1e-07 1e-06 9.999999999999999e-06 9.999999999999999e-05 0.001 0.01 0.1 1 10 100 1000 +Inf',
    );
  });

  it('neither writes nor starts a run while a cache that it reads is stale, and others carry on', async () => {
    const { namespace, proxy, create, start } = await scene();
    await create('first');
    const [entered, proceed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const outcomes: unknown[] = [];
    const bystander: string[] = [];
    const { metric } = await start([
      {
        reads: [read(defineView(Secrets, { namespace }))],
        async reconcile(object, { client }) {
          entered.resolve();
          await proceed.promise;
          outcomes.push(
            await client.delete(ConfigMaps, object).then(
              () => 'deleted',
              (error) => error,
            ),
          );
        },
      },
      { name: 'bystander', reconcile: async ({ metadata }) => void bystander.push(metadata.name) },
    ]);
    await entered.promise;
    const forbidden = proxy.respond({ path: 'secrets' }, { status: 403 });
    await eventually(async () => {
      proxy.dropWatches({ path: 'secrets' });
      expect(await metric('yurt_cache_fresh', { resource: 'secrets' })).toBe(0);
    });
    proceed.resolve();
    await create('second');
    await eventually(() => expect([bystander, outcomes]).toEqual([['first', 'second'], [expect.any(StaleCacheError)]]));
    expect(proxy.seen({ write: true })).toEqual([]);

    forbidden.release();
    await eventually(() => expect(outcomes).toEqual([expect.any(StaleCacheError), 'deleted']));
  });

  it('waits for a missing CRD unless it is optional', async () => {
    const { create, start } = await scene();
    const Toys = defineResource({ apiVersion: 'example.com/v1', kind: 'Toy', plural: 'toys', namespaced: false });
    await create('a');
    const runs: unknown[] = [];
    const { logs, registry } = await start([
      { name: 'needs', reads: [read(Toys)], reconcile: async () => void runs.push('needs') },
      {
        name: 'likes',
        reads: [read(Toys, { optional: true })],
        reconcile: async (_, { cache }) => void runs.push(cache.of(Toys).size),
      },
    ]);
    await eventually(() => expect(runs).toEqual([0]));
    expect(logs).toContainEqual(expect.objectContaining({ controller: 'needs', resources: ['toys.example.com'] }));
    expect((await registry.metrics()).match(/^yurt_resource_missing.*/gm)).toEqual([
      'yurt_resource_missing{resource="configmaps"} 0',
      'yurt_resource_missing{resource="toys.example.com"} 1',
    ]);
  });
});

describe.concurrent('a manager', () => {
  it('lets a run in progress finish its writes, and starts no other', async () => {
    const { create, start } = await scene();
    const writes: string[] = [];
    await create('a');
    await create('b');
    const [entered, proceed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const manager = await start({
      async reconcile(object, { client }) {
        entered.resolve();
        await proceed.promise;
        await client.delete(ConfigMaps, object);
        writes.push(object.metadata.name);
      },
    });
    await entered.promise;
    const stopped = manager.stop();
    proceed.resolve();
    await stopped;
    expect(writes).toEqual(['a']);
  });

  it('waits for work that a run left in the background', async () => {
    const { create, start } = await scene();
    await create('a');
    const [entered, proceed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const manager = await start({
      async reconcile(object, { client, inBackground }) {
        inBackground(proceed.promise.then(() => client.delete(ConfigMaps, object)));
        entered.resolve();
      },
    });
    await entered.promise;
    const stopped = manager.stop();
    await eventually(() => expect(manager.logs.map(({ msg }) => msg)).toContain('stopping'));
    proceed.resolve();
    await stopped;
    expect(manager.writes).toMatchObject([{ method: 'DELETE', status: 200 }]);
  });

  it('aborts a run that outlasts the drain', async () => {
    const { create, start } = await scene();
    await create('a');
    const entered = Promise.withResolvers<AbortSignal>();
    const reconcile = (_, { signal }) => (entered.resolve(signal), whenAborted(signal));
    const manager = await start({ reconcile }, { drainTimeoutMs: 50 });
    const signal = await entered.promise;
    await manager.stop();
    expect(signal.aborted).toBe(true);
  });

  it('is alone in waiting for a custom resource that cannot be listed, even an optional one', async () => {
    const { create, start } = await scene();
    await create('a');
    const Gizmos = defineResource({ apiVersion: 'test.io/v1', kind: 'Gizmo', plural: 'gizmos', namespaced: false });
    await grantRights(plane, 'partial', [allow(ConfigMaps, ['list', 'watch'])]);
    const runs: string[] = [];
    const manager = await start(
      [
        { name: 'reader', reads: [read(Gizmos, { optional: true })], reconcile: async () => void runs.push('reader') },
        { name: 'other', reconcile: async () => void runs.push('other') },
      ],
      { kubeconfig: await plane.kubeconfigFor({ user: 'partial' }) },
    );
    await eventually(() => expect(runs).toEqual(['other']));
    expect(manager.logs).toContainEqual(
      expect.objectContaining({ level: 'warn', controller: 'reader', resources: ['gizmos.test.io'] }),
    );
    await plane.kubectl(['create', 'clusterrolebinding', 'gizmos', '--clusterrole=cluster-admin', '--user=partial']);
    await eventually(() => expect(runs).toEqual(['other', 'reader']));
  });

  it('gives up on a cache that does not fill, naming the cause and logging it once', async () => {
    const { proxy, start } = await scene();
    proxy.respond({}, { status: 403 });
    const manager = await start({ reconcile: async () => {} }, { syncTimeoutMs: 4000 });
    await expect(manager.finished).rejects.toThrow(/cannot cache configmaps within 4s: list configmaps: .*403/);
    expect(manager.logs.filter(({ level }) => level === 'warn')).toHaveLength(1);
  });
});

describe.concurrent('events', () => {
  async function record(say) {
    const { create, start, events } = await scene();
    await create('subject');
    await start({
      async reconcile(object, context) {
        say(context.events, object);
        context.events.normal(ConfigMaps, object, 'Last', 'done');
      },
    });
    await eventually(async () => expect((await events()).map(({ reason }) => reason)).toContain('Last'));
    return (await events()).filter(({ reason }) => reason !== 'Last');
  }

  it('that repeat become one with a count', async () => {
    const events = await record((recorder, object) => {
      for (let times = 0; times < 40; times++) recorder.normal(ConfigMaps, object, 'Poked', 'again');
    });
    expect(events).toMatchObject([
      {
        type: 'Normal',
        count: 40,
        source: { component: 'test' },
        involvedObject: { kind: 'ConfigMap', name: 'subject' },
      },
    ]);
  });

  it('with many messages are combined, without hiding another reason', async () => {
    const events = await record((recorder, object) => {
      for (let pod = 0; pod < 500; pod++) recorder.normal(ConfigMaps, object, 'Deleted', `pod ${pod}`);
    });
    expect(events).toHaveLength(11);
    expect(events).toContainEqual(
      expect.objectContaining({ count: 490, message: '(combined from similar events): pod 499' }),
    );
  });

  it('about a standing problem are recorded once per message', async () => {
    const events = await record((recorder, object) => {
      for (const value of ['abc', 'abc', 'xyz', 'xyz']) recorder.warnOnce(ConfigMaps, object, 'Invalid', value);
    });
    expect(events.map(({ type, message, count }) => `${type} ${message} ${count}`).toSorted()).toEqual([
      'Warning abc 1',
      'Warning xyz 1',
    ]);
  });
});

it('attemptAll runs every task and reports the failures together', async () => {
  const done: number[] = [];
  const tasks = [1, 2, 3, 4].map((n) => async () => (n % 2 ? Promise.reject(new Error(`no ${n}`)) : done.push(n)));
  await expect(attemptAll(tasks, 1)).rejects.toThrow('2 of 4 failed, the first: no 1');
  expect(done).toEqual([2, 4]);
});
