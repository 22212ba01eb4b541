import { CachedNodes, IMAGE_PREHEAT_CONTROLLER } from '@yurt/apis';
import { ApiError, keyOf } from '@yurt/kube';
import { StaleCacheError } from '@yurt/runtime';
import { Registry } from 'prom-client';
import { describe, expect, it } from 'vitest';
import { daemonPodUpdater } from '../src/controller.ts';
import { Ledger } from '../src/ledger.ts';
import { Marker } from '../src/marker.ts';
import { Memories } from '../src/memories.ts';
import { planRollout } from '../src/plan.ts';
import { requestPulls } from '../src/puller.ts';
import { daemonSet, fleet, names, node, pod } from './literals.ts';

describe('the ledger of deletions', () => {
  const cached = pod('a');
  const changed = pod('a', { metadata: { resourceVersion: '2' } });
  const after = (...outcomes) => {
    const ledger = new Ledger();
    for (const outcome of outcomes) {
      ledger.begin(cached);
      ledger.record(cached, outcome, 0);
    }
    return ledger;
  };
  const seen = (ledger, version, now = 0) => ledger.review([version], now).get('a');

  it('expects a deleted pod to go, however long the cache takes', () => {
    const ledger = after('deleted');
    expect(seen(ledger, changed, 3_600_000)).toBe('expected');
    expect(seen(ledger, pod('a', { metadata: { deletionTimestamp: 'now' } }))).toBeUndefined();
  });

  it.each(['conflict', 'unknown'])('holds the place after %s until the cache has a later version', (outcome) => {
    const ledger = after(outcome);
    expect([seen(ledger, cached), seen(ledger, changed)]).toEqual(['expected', undefined]);
  });

  it('has an unanswered request repeated, and gives up on it after five minutes', () => {
    const ledger = after('unknown');
    expect([ledger.recheckAt(0), seen(ledger, cached, 1000)]).toEqual([1000, 'unconfirmed']);
    expect([ledger.recheckAt(1000), seen(ledger, cached, 301_000)]).toEqual([301_000, undefined]);
  });

  it('backs off from a pod whose deletion is refused', () => {
    const ledger = after('refused', 'refused', 'refused');
    expect([ledger.recheckAt(0), seen(ledger, cached, 3999)]).toEqual([4000, 'refused']);
    expect([ledger.recheckAt(4000), seen(ledger, cached, 4000)]).toEqual([Infinity, undefined]);
  });

  it('stays in doubt about an unanswered request when its repeat is refused', () => {
    expect(seen(after('unknown', 'refused'), cached)).toBe('expected');
  });

  it('learns nothing from a request that never left', () => {
    expect([seen(after('withheld'), cached), seen(after('unknown', 'withheld'), cached)]).toEqual([
      undefined,
      'expected',
    ]);
  });
});

describe('the only place for a download', () => {
  const answer = (status) => new ApiError({ verb: 'patch', resource: 'pods/status' }, status, '');

  it.each([
    ['is free after a fenced request', [new StaleCacheError(['daemonsets'])], 'v2', true],
    ['is free after a refusal', [answer(403)], 'v2', true],
    ['is held after an unclear answer', [answer(504)], 'v2', false],
    ['is held when the repeat of that conflicts', [answer(504), answer(409)], 'v2', false],
    ['is free for the next version', [answer(504)], 'v3', true],
  ])('%s', async (_, errors, version, isFree) => {
    const subject = daemonSet();
    subject.metadata.annotations['yurt-manager/max-pulls'] = '1';
    const pods = [pod('a'), pod('b')];
    const cachedPods = { get: (key) => pods.find((each) => keyOf(each) === key), by: () => pods };
    const contextWith = (patch) => ({
      cache: { of: (view) => (view === CachedNodes ? { get: () => node() } : cachedPods) },
      client: { patch },
      enabled: new Set([IMAGE_PREHEAT_CONTROLLER]),
      log: { info() {} },
    });
    for (const error of errors) {
      const failing = contextWith(() => Promise.reject(error));
      await expect(requestPulls(subject, [pods[0]], 'v2', failing)).rejects.toThrow(error.message);
    }
    let isAsked = false;
    await requestPulls(
      subject,
      [pods[1]],
      version,
      contextWith(async () => (isAsked = true)),
    );
    expect(isAsked).toBe(isFree);
  });
});

it('drops the gauges of a DaemonSet that is deleted', async () => {
  const registry = new Registry();
  const state = new Memories(registry);
  const series = async () => (await registry.getMetricsAsJSON()).map(({ values }) => values.length);
  state.metrics.record(daemonSet(), planRollout(fleet([pod('a')])));
  expect(await series()).toEqual([10, 1]);
  await daemonPodUpdater.gone(daemonSet(), { state });
  expect(await series()).toEqual([0, 0]);
});

it('marks 250 pods a pass, each version once, and those that failed last', async () => {
  const marks = names(300).map((name) => ({ pod: pod(name), patch: {} }));
  const patch = async (_, { metadata }) => {
    if (metadata.name === 'n000') throw new Error('refused');
  };
  const marker = new Marker();
  await expect(marker.write(marker.due(marks), { patch })).rejects.toThrow('refused');
  expect(marker.due(marks)).toEqual([...marks.slice(250), marks[0]]);
});
