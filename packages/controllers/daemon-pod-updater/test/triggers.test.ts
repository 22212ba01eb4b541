import { CachedNodes, CachedPods, NodeLeases, NodePools } from '@yurt/apis';
import { ControllerRevisions, DaemonSets } from '@yurt/kube';
import { expect, it } from 'vitest';
import { daemonSetChanged, watches } from '../src/triggers.ts';
import { daemonSet, node, NOW, pod, revision, secondsAgo } from './literals.ts';

function wakes(strategy, source, before, after, annotations) {
  const subject = daemonSet({ strategy });
  Object.assign(subject.metadata.annotations, annotations);
  const stores = new Map([
    [DaemonSets, { get: () => subject, by: (index, group) => (index(subject) === group ? [subject] : []) }],
    [CachedPods, { by: (_, name) => (name === 'a' ? [pod('a', { since: secondsAgo(0) })] : []) }],
    [NodeLeases, { get: () => after }],
  ]);
  const cache = { of: (kind) => stores.get(kind) };
  return watches
    .filter((watch) => watch.source === source && (watch.when?.(before, after) ?? true))
    .some((watch) => [before, after].some((object) => [watch.keys(object, cache) ?? []].flat().includes('agent')));
}

const named = (object, resourceVersion = '1') => ({ ...object, metadata: { name: 'a', resourceVersion } });
const marked = pod('a', { conditions: [{ type: 'PodNeedUpgrade', status: 'True' }] });
const podWith = (metadata) => pod('a', { metadata });
const nodeWith = (metadata, name = 'a') => ({ ...node(), metadata: { name, ...metadata } });
const lease = (seconds) => ({
  metadata: { name: 'a' },
  spec: { renewTime: new Date(NOW + seconds * 1000).toISOString() },
});
const pull = (reason) => pod('a', { conditions: [{ type: 'yurt-manager/PrePulled', status: 'False', reason }] });
const WINDOW = { annotations: { 'yurt-manager/window': 'Sat 23:00-02:00 Asia/Tokyo' } };
const ZONED = { labels: { zone: 'a' } };
const POOLED = { labels: { 'apps.openyurt.io/nodepool': 'shop' } };
const BEGUN = { 'yurt-manager/rollout-state': JSON.stringify({ template: 't', began: secondsAgo(9), waves: 1 }) };
const WAVES = { 'yurt-manager/waves': 'zone=a' };
const PER_POOL = { 'yurt-manager/max-unavailable-per-pool': '1' };

it.each([
  ['a heartbeat', [], CachedNodes, named(node()), named(node(), '2')],
  ['a node that returns', ['auto', 'ota'], CachedNodes, named(node('Unknown')), named(node())],
  ['a taint that is lifted', ['auto', 'ota'], CachedNodes, named(node('True', true)), named(node())],
  ['a pod change that no plan reads', [], CachedPods, pod('a'), podWith({ resourceVersion: '2' })],
  ['a pod that turns ready', ['auto', 'ota'], CachedPods, pod('a', { ready: false }), pod('a')],
  ['a pod that starts terminating', ['auto', 'ota'], CachedPods, pod('a'), podWith({ deletionTimestamp: 'now' })],
  ['a relabelled pod', ['auto', 'ota'], CachedPods, pod('a'), pod('a', { image: 'v2' })],
  ['a condition that appears', ['auto', 'ota', 'none'], CachedPods, pod('a'), marked],
  ['a revision', ['auto', 'ota'], ControllerRevisions, revision('v1'), revision('v1')],
  ['the awaited renewal', ['auto', 'ota'], NodeLeases, lease(0), lease(10), BEGUN],
  ['a renewal that is too early', [], NodeLeases, lease(-10), lease(0), BEGUN],
  ['any later renewal', [], NodeLeases, lease(10), lease(20), BEGUN],
  ['a renewal after a first install', [], NodeLeases, lease(0), lease(10)],
  ['a label, without waves', [], CachedNodes, nodeWith({}), nodeWith(ZONED)],
  ['a label, with waves', ['auto', 'ota'], CachedNodes, nodeWith({}), nodeWith(ZONED), WAVES],
  ['a node without a pod that joins a pool', ['auto'], CachedNodes, nodeWith({}, 'b'), nodeWith(POOLED, 'b'), PER_POOL],
  ["a node's window", ['auto'], CachedNodes, nodeWith({}), nodeWith(WINDOW)],
  ["a pool's window that is removed", ['auto'], NodePools, { metadata: WINDOW }, { metadata: {} }],
  ['any other change to a pool', [], NodePools, { metadata: WINDOW }, { metadata: WINDOW, status: {} }],
  ['a download that fails', ['auto', 'ota'], CachedPods, pull('Pulling'), pull('PullFailed')],
])('%s starts a pass under %j', (_, strategies, source, before, after, annotations) => {
  expect(['auto', 'ota', 'none'].filter((strategy) => wakes(strategy, source, before, after, annotations))).toEqual(
    strategies,
  );
});

it('starts a pass only for the parts of a DaemonSet that a plan reads', () => {
  const changes = [{ budget: '3' }, { status: { desiredNumberScheduled: 4 } }, { status: { numberReady: 4 } }];
  expect(changes.map((change) => daemonSetChanged(daemonSet(), daemonSet(change)))).toEqual([true, true, false]);
});
