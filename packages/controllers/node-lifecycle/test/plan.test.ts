import { describe, expect, it } from 'vitest';
import {
  bearsMark,
  distrustsNewPods,
  losesItsPods,
  needsMark,
  planCorrection,
  planExpiry,
  planLabels,
  planNoSchedule,
} from '../src/plan.ts';
import { AUTONOMOUS, CREATED, node, NOW, taint } from './literals.ts';

const now = Date.parse(NOW);

describe('expiry', () => {
  const silent = { status: 'Unknown', lastTransitionTime: NOW, message: expect.any(String) };

  it.each(['True', 'False'])("makes the kubelet's conditions Unknown, in their order, from Ready=%s", (ready) => {
    const conditions = {
      NetworkUnavailable: 'False',
      MemoryPressure: 'False',
      DiskPressure: 'True',
      PIDPressure: 'Unknown',
    };
    expect(planExpiry(node(ready, { conditions }), now)).toEqual(
      ['MemoryPressure', 'DiskPressure', 'Ready'].map((type) => ({ type, ...silent, reason: 'NodeStatusUnknown' })),
    );
  });

  it('adds the four conditions to a node that never reported', () => {
    const never = { ...silent, reason: 'NodeStatusNeverUpdated', lastHeartbeatTime: CREATED };
    expect(planExpiry(node(), now)).toEqual(
      ['Ready', 'MemoryPressure', 'DiskPressure', 'PIDPressure'].map((type) => ({ type, ...never })),
    );
  });

  it('writes nothing unless Ready itself changes', () => {
    expect(planExpiry(node('Unknown', { conditions: { DiskPressure: 'False' } }), now)).toBeUndefined();
  });
});

describe('NoSchedule taints', () => {
  it.each([
    ['not-ready', 'False', {}],
    ['unreachable', 'Unknown', { annotations: AUTONOMOUS }],
    ['memory-pressure', 'True', { conditions: { MemoryPressure: 'True' } }],
    ['disk-pressure', 'True', { conditions: { DiskPressure: 'True' } }],
    ['pid-pressure', 'True', { conditions: { PIDPressure: 'True' } }],
    ['network-unavailable', 'True', { conditions: { NetworkUnavailable: 'True' } }],
    ['unschedulable', 'True', { unschedulable: true }],
  ])('%s comes and goes with its cause', (name, ready, fields) => {
    const taints = [`${name}:NoSchedule`];
    expect(planNoSchedule(node(ready, fields), now)).toEqual([taint(taints[0], NOW)]);
    expect(planNoSchedule(node(ready, { ...fields, taints }), now)).toBeUndefined();
    expect(planNoSchedule(node('True', { taints }), now)).toEqual([]);
  });

  it("removes a user's taint with an owned key and effect, and no other", () => {
    const others = ['disk-pressure:PreferNoSchedule', 'out-of-service:NoSchedule', 'unreachable:NoExecute'];
    const tainted = node('True', { taints: ['disk-pressure:NoSchedule', ...others] });
    expect(planNoSchedule(tainted, now)).toEqual(others.map((text) => taint(text)));
  });
});

describe('NoExecute taints', () => {
  const taints = ['unreachable:NoSchedule', 'unreachable:NoExecute'];

  it('swaps one for the other without a queue', () => {
    expect(planCorrection(node('False', { taints }), false, now)).toEqual([
      taint(taints[0]),
      taint('not-ready:NoExecute', NOW),
    ]);
    expect(planCorrection(node('Unknown', { taints: ['not-ready:NoExecute'] }), false, now)).toEqual([
      taint(taints[1], NOW),
    ]);
  });

  it('keeps one that matches, leaves the first to the queue, and leaves a node without Ready alone', () => {
    for (const settled of [node('Unknown', { taints }), node('Unknown'), node(undefined, { taints })]) {
      expect(planCorrection(settled, false, now)).toBeUndefined();
    }
  });

  it('lifts them from a ready node, and from any node when all are down, but not the NoSchedule ones', () => {
    expect(planCorrection(node('True', { taints }), false, now)).toEqual([taint(taints[0])]);
    expect(planCorrection(node('Unknown', { taints }), true, now)).toEqual([taint(taints[0])]);
  });
});

it('copies the stable labels over missing or different beta ones, and leaves a lone beta label', () => {
  const labels = { 'kubernetes.io/os': 'linux', 'beta.kubernetes.io/arch': 'arm' };
  expect(planLabels(node('True', { labels }))).toEqual({ 'beta.kubernetes.io/os': 'linux' });
  Object.assign(labels, { 'beta.kubernetes.io/os': 'linux' });
  expect(planLabels(node('True', { labels }))).toBeUndefined();
  Object.assign(labels, { 'kubernetes.io/arch': 'arm64' });
  expect(planLabels(node('True', { labels }))).toEqual({ 'beta.kubernetes.io/arch': 'arm64' });
});

describe('pods', () => {
  const pod = (ready, { uid = 'uid', containers = 'True' } = {}) => ({
    metadata: { uid },
    status: {
      conditions: [{ type: 'ContainersReady', status: containers }, ...(ready ? [{ type: 'Ready', ...ready }] : [])],
    },
  });

  it.each([
    ['Unknown', undefined, [true, false]],
    ['False', undefined, [false, true]],
    ['True', undefined, [false, false]],
    [undefined, undefined, [false, false]],
    ['Unknown', AUTONOMOUS, [false, false]],
    ['False', AUTONOMOUS, [false, false]],
    ['Unknown', { 'node.openyurt.io/autonomy-duration': '1d' }, [false, false]],
  ])('on a node with Ready=%s and annotations %j, all and new ones are marked: %j', (ready, annotations, marked) => {
    const host = node(ready, { annotations });
    expect([losesItsPods(host), distrustsNewPods(host)]).toEqual(marked);
  });

  it('marks only those whose Ready exists and is not False', () => {
    const pods = [{ status: 'True' }, { status: 'Unknown' }, { status: 'False' }, undefined].map((ready) => pod(ready));
    expect(pods.map(needsMark)).toEqual([true, true, false, false]);
  });

  it("takes back only its own mark, never the kubelet's verdict", () => {
    const mark = { status: 'False', lastTransitionTime: NOW };
    const isOurs = (current) => bearsMark(current, pod({ status: 'True' }), NOW);
    expect(isOurs(pod(mark))).toBe(true);
    expect(isOurs(pod(mark, { uid: 'other' }))).toBe(false);
    expect(isOurs(pod(mark, { containers: 'False' }))).toBe(false);
    expect(isOurs(pod({ ...mark, reason: 'ReadinessGatesNotReady' }))).toBe(false);
    expect(isOurs(pod({ ...mark, lastTransitionTime: CREATED }))).toBe(false);
  });
});
