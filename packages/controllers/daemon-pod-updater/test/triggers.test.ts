import { CachedNodes, CachedPods } from '@yurt/apis';
import { ControllerRevisions, DaemonSets } from '@yurt/kube';
import { expect, it } from 'vitest';
import { daemonSetChanged, watches } from '../src/triggers.ts';
import { daemonSet, node, pod, revision } from './literals.ts';

function wakes(strategy, source, before, after) {
  const cache = {
    of: (kind) => (kind === DaemonSets ? { get: () => daemonSet({ strategy }) } : { by: () => [pod('a')] }),
  };
  return watches
    .filter((watch) => watch.source === source && (watch.when?.(before, after) ?? true))
    .some((watch) => [before, after].some((object) => [watch.keys(object, cache) ?? []].flat().includes('agent')));
}

const named = (object, resourceVersion = '1') => ({ ...object, metadata: { name: 'a', resourceVersion } });
const marked = pod('a', { conditions: [{ type: 'PodNeedUpgrade', status: 'True' }] });
const podWith = (metadata) => pod('a', { metadata });

it.each([
  ['a heartbeat', [], CachedNodes, named(node()), named(node(), '2')],
  ['a node that returns', ['auto'], CachedNodes, named(node('Unknown')), named(node())],
  ['a taint that is lifted', ['auto'], CachedNodes, named(node('True', true)), named(node())],
  ['a pod change that no plan reads', [], CachedPods, pod('a'), podWith({ resourceVersion: '2' })],
  ['a pod that turns ready', ['auto'], CachedPods, pod('a', { ready: false }), pod('a')],
  ['a pod that starts terminating', ['auto'], CachedPods, pod('a'), podWith({ deletionTimestamp: 'now' })],
  ['a relabelled pod', ['auto', 'ota'], CachedPods, pod('a'), pod('a', { image: 'v2' })],
  ['a condition that appears', ['auto', 'ota', 'none'], CachedPods, pod('a'), marked],
  ['a revision', ['auto', 'ota'], ControllerRevisions, revision('v1'), revision('v1')],
])('%s starts a pass under %j', (_, strategies, source, before, after) => {
  expect(['auto', 'ota', 'none'].filter((strategy) => wakes(strategy, source, before, after))).toEqual(strategies);
});

it('starts a pass only for the parts of a DaemonSet that a plan reads', () => {
  const changes = [{ budget: '3' }, { status: { desiredNumberScheduled: 4 } }, { status: { numberReady: 4 } }];
  expect(changes.map((change) => daemonSetChanged(daemonSet(), daemonSet(change)))).toEqual([true, true, false]);
});
