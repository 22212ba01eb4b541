import { describe, expect, it } from 'vitest';
import { daemonNodeOf, removePodConditions, setPodCondition, strategyOf, tokenOf } from '../src/index.ts';

describe('the strategy of a DaemonSet', () => {
  it.each([
    ['AdvancedRollingUpdate', 'OnDelete', 'AdvancedRollingUpdate'],
    ['auto', 'OnDelete', 'AdvancedRollingUpdate'],
    ['ota', 'OnDelete', 'OTA'],
    ['OTA', 'RollingUpdate', undefined],
    ['OTA ', 'OnDelete', undefined],
    ['constructor', 'OnDelete', undefined],
    [undefined, 'OnDelete', undefined],
  ])('for %j with %s is %s', (value, type, expected) => {
    const metadata = { annotations: { 'apps.openyurt.io/update-strategy': value } };
    expect(strategyOf({ metadata, spec: { updateStrategy: { type } } })).toBe(expected);
  });
});

describe('the node of a daemon pod', () => {
  const metadata = { ownerReferences: [{ kind: 'DaemonSet', uid: 'ds', controller: true }] };
  const pinnedTo = (...values) => ({
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: [{}, { matchFields: [{ key: 'metadata.name', operator: 'In', values }] }],
        },
      },
    },
  });

  it('is where it is bound, or else the one node that it is pinned to', () => {
    const specs = [{ nodeName: 'a', ...pinnedTo('b') }, pinnedTo('b'), pinnedTo('b', 'c'), {}];
    expect(specs.map((spec) => daemonNodeOf({ metadata, spec }))).toEqual(['a', 'b', undefined, undefined]);
  });

  it('is nothing for other pods', () => {
    expect(daemonNodeOf({ metadata: {}, spec: { nodeName: 'a' } })).toBeUndefined();
  });
});

describe('pod conditions', () => {
  const present = {
    type: 'C',
    status: 'True',
    reason: 'R',
    message: 'controllerrevision: v1',
    lastTransitionTime: 'T',
  };
  const pod = { metadata: { resourceVersion: '7' }, status: { conditions: [present] } };

  it('have their message, less its prefix, as their token', () => {
    const failed = { status: { conditions: [{ type: 'C', message: 'job failed' }] } };
    expect([tokenOf(pod, 'C'), tokenOf(failed, 'C'), tokenOf(pod, 'Missing')]).toEqual(['v1', 'job failed', '']);
  });

  it('need no patch when nothing would change', () => {
    expect([setPodCondition(pod, present, 0), removePodConditions(pod, ['Missing'])]).toEqual([undefined, undefined]);
  });

  it('are replaced whole, on this version of the pod only', () => {
    expect(setPodCondition(pod, { type: 'C', status: 'False' }, 0).body).toEqual({
      metadata: { resourceVersion: '7' },
      status: {
        conditions: [
          { type: 'C', status: 'False', reason: null, message: null, lastTransitionTime: '1970-01-01T00:00:00Z' },
        ],
      },
    });
  });
});
