import { describe, expect, it } from 'vitest';
import { judgePull, judgeUpdate, otaStateOf } from '../src/index.ts';
import { condition, FAILED, offered, owner, podWith, pulled, requested, TERMINATING } from './literals.ts';

const CURRENT = condition('PodNeedUpgrade', 'False', 'v2');
const ownedBy = (...ownerReferences) => podWith([offered()], { ownerReferences });

describe.each([
  ['an update', judgeUpdate, 'Pre check update pod failed, Failed to check pod shop/agent-x status, error: '],
  ['a pull', judgePull, 'Failed to check pod status shop/agent-x, error: '],
])('%s is refused', (_, judge, preamble) => {
  const NO_UPDATE = 'Pod: shop/agent-x update status is False, can not be updated';

  it.each([
    [
      'that is terminating, before its node is looked at',
      podWith([offered()], TERMINATING, { nodeName: 'n2' }),
      'Pod shop/agent-x is deleting, can not be updated',
    ],
    [
      'of another node',
      podWith([offered()], {}, { nodeName: 'n2' }),
      'Pod: shop/agent-x is running on n2, can not be updated',
    ],
    ['that is current', podWith([CURRENT]), NO_UPDATE],
    [
      'with no offer, before its owner is looked at',
      podWith([], { ownerReferences: [owner('ReplicaSet')] }),
      NO_UPDATE,
    ],
  ])('for a pod %s', (_, pod, detail) => {
    expect(judge(pod, 'n1', 0)).toMatchObject({ status: 403, message: preamble + detail });
  });

  it.each([
    [ownedBy(), 'Pod has no owner references'],
    [ownedBy(owner('DaemonSet', false), owner('ReplicaSet')), 'Not support ota upgrade pod type ReplicaSet'],
  ])('for want of the right owner (%#)', (pod, message) => {
    expect(judge(pod, 'n1', 0)).toMatchObject({ status: 400, message });
  });
});

describe('an update', () => {
  it.each([
    ['without a pull', podWith([offered()]), 'daemon-pod'],
    ['after a pull', podWith([offered(), pulled()]), 'daemon-pod'],
    ['when the controlling owner is listed second', ownedBy(owner('Other', false), owner('DaemonSet')), 'daemon-pod'],
    ['for a static pod', ownedBy(owner('Node')), 'static-pod'],
  ])('goes ahead %s', (_, pod, kind) => expect(judgeUpdate(pod, 'n1')).toEqual({ kind }));

  it.each([
    ['is pending', requested(), 'reason: , message: controllerrevision: v2'],
    ['has failed', FAILED, `reason: PullImageFail, message: ${FAILED.message}`],
    ['was for an earlier version', pulled('v1'), 'reason: PullImageSuccess, message: controllerrevision: v1'],
  ])('is refused if the pull %s', (_, image, detail) => {
    expect(judgeUpdate(podWith([offered(), image]), 'n1')).toMatchObject({
      status: 403,
      message: `Pre check update pod failed, Failed to check pod shop/agent-x image ready, error: Pod: shop/agent-x image is not ready, ${detail}`,
    });
  });
});

describe('a pull', () => {
  it.each([[[]], [[FAILED]], [[pulled('v1')]]])('writes the request alone, over any earlier result (%#)', (earlier) => {
    const { patch } = judgePull(podWith([{ type: 'Ready', status: 'True' }, offered(), ...earlier]), 'n1', 0);
    expect(patch.body).toMatchObject({
      metadata: { resourceVersion: '7' },
      status: { conditions: [{ ...requested(), reason: null }] },
    });
  });

  it('writes nothing if it is already pending', () => {
    expect(judgePull(podWith([offered(), requested()]), 'n1', 0)).toEqual({ kind: 'pull' });
  });

  it('is refused for a static pod, whose request nobody would serve', () => {
    expect(judgePull(ownedBy(owner('Node')), 'n1', 0)).toMatchObject({
      status: 400,
      message: 'Not support ota upgrade pod type Node',
    });
  });
});

it.each([
  ['unmanaged', podWith([], TERMINATING)],
  ['current', podWith([CURRENT, FAILED])],
  ['held', podWith([{ ...CURRENT, reason: 'Withheld' }])],
  ['available', podWith([offered()])],
  ['downloading', podWith([offered(), requested()])],
  ['downloaded', podWith([offered(), pulled()])],
  ['download-failed', podWith([offered(), FAILED])],
  ['download-outdated', podWith([offered('v3'), pulled()])],
  ['download-outdated', podWith([offered('v3'), requested()])],
  ['updating', podWith([offered(), pulled()], TERMINATING)],
])('tells the state %s (%#)', (state, pod) => expect(otaStateOf(pod)).toBe(state));
