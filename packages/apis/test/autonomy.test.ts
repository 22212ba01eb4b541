import { describe, expect, it } from 'vitest';
import {
  autonomyOf,
  CachedNodes,
  CachedPods,
  hasCrashed,
  isCrashLooping,
  isEdgeNode,
  isProtected,
} from '../src/index.ts';

const DURATION = 'node.openyurt.io/autonomy-duration';
const LEGACY = ['node.beta.openyurt.io/autonomy', 'apps.openyurt.io/binding'];

/** Through the view, so that a field that the cache drops fails the test. */
const node = (annotations?, labels?) => CachedNodes.subset({ metadata: { name: 'shop', annotations, labels } });

describe('a duration', () => {
  it.each([
    ['1h30m', 5400],
    ['3600s', 3600],
    ['+1.5m', 90],
    ['1999ms', 1],
    ['500ms', 1],
    ['1ns', 1],
    ['2562047h', 2562047 * 3600],
  ])('of %s is %i whole seconds, and never 0', (text, seconds) => {
    expect(autonomyOf(node({ [DURATION]: text }))).toEqual({ kind: 'limited', seconds });
    expect(isProtected(node({ [DURATION]: text }))).toBe(true);
  });

  it.each(['0', '-0', '0s', '-5m'])('of %s has no limit', (text) => {
    expect(autonomyOf(node({ [DURATION]: text }))).toEqual({ kind: 'unlimited' });
  });

  it.each(['300', '00', '0.0', '1d', '24H', '1h30', '1h-5m', '1e3s', ' 1h', '2562048h'])(
    'of "%s" is invalid, and still protects the node',
    (text) => {
      expect(autonomyOf(node({ [DURATION]: text }))).toEqual({ kind: 'invalid', text });
      expect(isProtected(node({ [DURATION]: text }))).toBe(true);
    },
  );
});

describe.each(LEGACY)('%s', (name) => {
  it.each([undefined, '10m', '1d'])('has no limit, whatever the duration (%s)', (text) => {
    expect(autonomyOf(node({ [name]: 'true', [DURATION]: text }))).toEqual({ kind: 'unlimited' });
  });

  it.each(['True', 'false', ''])('means nothing as "%s"', (value) => {
    expect(isProtected(node({ [name]: value }))).toBe(false);
    expect(autonomyOf(node({ [name]: value, [DURATION]: '10m' }))).toEqual({ kind: 'limited', seconds: 600 });
  });
});

it('protects no node that is missing, plain or has an empty duration', () => {
  expect([undefined, node(), node({ [DURATION]: '' })].map(isProtected)).toEqual([false, false, false]);
});

it('takes only the exact label for an edge node', () => {
  const labelled = (value) => node({}, { 'openyurt.io/is-edge-worker': value });
  expect([labelled('true'), labelled('True'), labelled('false'), node()].filter(isEdgeNode)).toHaveLength(1);
  expect(isEdgeNode(labelled('true'))).toBe(true);
});

it('remembers a crash, which is no crash loop, and keeps nothing for a clean exit or a reboot', () => {
  const after = (terminated) =>
    CachedPods.subset({ metadata: { name: 'till' }, status: { containerStatuses: [{ lastState: { terminated } }] } });
  const crashed = after({ exitCode: 1, reason: 'Error' });
  expect([hasCrashed(crashed), isCrashLooping(crashed)]).toEqual([true, false]);
  for (const end of [undefined, { exitCode: 0, reason: 'Completed' }, { exitCode: 255, reason: 'Unknown' }]) {
    expect(Object.keys(after(end).status)).toEqual(['conditions', 'containerStatuses']);
    expect(hasCrashed(after(end))).toBe(false);
  }
});

it('sees a crash loop in any container of a cached pod, but not in an init container', () => {
  const waiting = (reason) => ({ state: { waiting: { reason } } });
  const loops = (status) => isCrashLooping(CachedPods.subset({ metadata: { name: 'till' }, status }));
  expect(loops({ containerStatuses: [{ state: { running: {} } }, waiting('CrashLoopBackOff')] })).toBe(true);
  expect(loops({ containerStatuses: [waiting('ImagePullBackOff')] })).toBe(false);
  expect(loops({ initContainerStatuses: [waiting('CrashLoopBackOff')] })).toBe(false);
  expect(loops(undefined)).toBe(false);
});
