import { CachedPods } from '@yurt/apis';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { planTolerations } from '../src/tolerations.ts';
import {
  DURATION,
  EDGE,
  NOT_READY,
  SAVED_DEFAULTS,
  SAVED_NOT_READY,
  SAVED_UNREACHABLE,
  tolerate,
  tolerateBoth,
  UNREACHABLE,
} from './names.ts';

const node = (annotations = {}, labels = EDGE) => ({ metadata: { name: 'shop', annotations, labels } });
const lasting = (duration) => node({ [DURATION]: duration });
const pod = (tolerations = tolerateBoth(300), metadata = {}) =>
  CachedPods.subset({ metadata: { name: 'till', ...metadata }, spec: { nodeName: 'shop', tolerations } });

function settle(before, on) {
  const plan = planTolerations(before, on);
  if (!plan) return before;
  const entries = Object.entries({ ...before.metadata.annotations, ...plan.annotations });
  return pod(plan.tolerations, { annotations: Object.fromEntries(entries.filter(([, value]) => value !== null)) });
}

describe('on an autonomous node', () => {
  it.each([
    ['1h30m', 5400],
    ['1m', 60],
    ['5m', 300],
    ['1999ms', 1],
    ['500ms', 1],
    ['0', undefined],
    ['-5m', undefined],
  ])('a duration of %s sets the seconds to %s and saves the originals', (duration, seconds) => {
    expect(planTolerations(pod(), lasting(duration))).toEqual({
      tolerations: tolerateBoth(seconds),
      annotations: SAVED_DEFAULTS,
    });
  });

  it('a deprecated annotation overrides the duration only if it is exactly true', () => {
    const on = (value) => node({ [DURATION]: '10m', 'node.beta.openyurt.io/autonomy': value });
    expect(planTolerations(pod(), on('true')).tolerations).toEqual(tolerateBoth());
    expect(planTolerations(pod(), on('True')).tolerations).toEqual(tolerateBoth(600));
  });

  it('what was saved is never overwritten', () => {
    const stretched = pod(tolerateBoth(5400), { annotations: SAVED_DEFAULTS });
    expect(planTolerations(stretched, lasting('0'))).toEqual({ tolerations: tolerateBoth(), annotations: {} });
    expect(planTolerations(stretched, lasting('90m'))).toBeUndefined();
  });

  it('a toleration that never had a limit gets none, and the other is still set', () => {
    expect(planTolerations(pod([tolerate(UNREACHABLE), tolerate(NOT_READY, 300)]), lasting('1h'))).toEqual({
      tolerations: [tolerate(UNREACHABLE), tolerate(NOT_READY, 3600)],
      annotations: { [SAVED_NOT_READY]: '300' },
    });
  });

  it('a limit of 0 is saved like any other', () => {
    expect(planTolerations(pod([tolerate(UNREACHABLE, 0)]), lasting('1h')).annotations).toEqual({
      [SAVED_UNREACHABLE]: '0',
    });
  });

  it.each([
    ['a daemon pod', pod(undefined, { ownerReferences: [{ kind: 'DaemonSet', name: 'agent' }] })],
    ['a mirror pod', pod(undefined, { annotations: { 'kubernetes.io/config.mirror': 'abc' } })],
    ['a toleration of every key', pod([tolerate(undefined, 300)])],
    ['a toleration of every effect', pod([tolerate(NOT_READY, 300, '')])],
    ['a toleration of another taint', pod([tolerate('example.com/drain', 300)])],
    ['a pod without tolerations', pod([])],
  ])('%s is left alone', (_, untouched) => {
    expect(planTolerations(untouched, lasting('1h'))).toBeUndefined();
  });
});

describe('without autonomy', () => {
  it.each([node(), lasting('1d')])('the originals come back and their annotations go', (on) => {
    expect(planTolerations(pod(tolerateBoth(), { annotations: SAVED_DEFAULTS }), on)).toEqual({
      tolerations: tolerateBoth(300),
      annotations: { [SAVED_NOT_READY]: null, [SAVED_UNREACHABLE]: null },
    });
  });

  it.each(['', '5m', '1.5', ' 3', '0x10', '9223372036854775808'])('"%s" restores nothing', (saved) => {
    expect(planTolerations(pod(undefined, { annotations: { [SAVED_NOT_READY]: saved } }), node())).toBeUndefined();
  });

  it('a pod keeps its own seconds', () => {
    expect(planTolerations(pod(), node())).toBeUndefined();
    expect(planTolerations(pod(), lasting('1d'))).toBeUndefined();
  });
});

it('leaves the pods of a node without the edge label alone', () => {
  expect(planTolerations(pod(), node({ [DURATION]: '1h' }, {}))).toBeUndefined();
});

it('settles in one write, and gives the pod back as it was after any history of autonomy', () => {
  const seconds = fc.option(fc.integer({ min: -5, max: 4000 }), { nil: undefined });
  const keys = fc.shuffledSubarray([NOT_READY, UNREACHABLE, 'example.com/drain']);
  const tolerations = keys.chain((all) => fc.tuple(...all.map((key) => seconds.map((it) => tolerate(key, it)))));
  const history = fc.array(fc.constantFrom('', '0', '1d', '5m', '1h'));
  fc.assert(
    fc.property(tolerations, history, (own, durations) => {
      let current = pod(own);
      for (const on of [...durations.map(lasting), node()]) {
        current = settle(current, on);
        expect(planTolerations(current, on)).toBeUndefined();
      }
      expect(current).toEqual(pod(own));
    }),
    { seed: 1, numRuns: 300 },
  );
});
