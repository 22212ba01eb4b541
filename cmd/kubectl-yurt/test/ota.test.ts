import { describe, expect, it } from 'vitest';
import { refusalOf } from '../src/ota/checks.ts';
import { offerRow } from '../src/ota/list.ts';
import { parseSelection, requireExplicit } from '../src/ota/selection.ts';
import { download, node, offer, pod } from './literals.ts';

const podWith = (conditions, metadata) => pod('a', 'v1', { conditions, metadata });
const ownedBy = (kind) => ({ ownerReferences: [{ kind, name: 'a', controller: true }] });
const TAINT = { key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' };

describe('an update from the cloud', () => {
  it('may start with or without a download', () => {
    expect(refusalOf(podWith([offer()]), node())).toBeUndefined();
    expect(refusalOf(podWith([offer(), download('True')]), node())).toBeUndefined();
  });

  it.each([
    ['node a is offline', podWith([offer()]), node('Unknown')],
    ['node a is offline', podWith([offer()]), node('True', [TAINT])],
    ['node a does not exist', podWith([offer()]), undefined],
    ['not on a node yet', pod(undefined, 'v1', { conditions: [offer()] }), undefined],
    ['no update is on offer', podWith([offer('False')]), node()],
    ['already being replaced', podWith([offer()], { deletionTimestamp: '2030-01-01T00:00:00Z' }), node()],
    ['still downloading', podWith([offer(), download('False')]), node()],
    ['download of its images failed', podWith([offer(), download('False', 'v2', 'PullImageFail')]), node()],
    ['an earlier update', podWith([offer(), download('True', 'v0')]), node()],
    ['can only be updated on its node, a', podWith([offer()], ownedBy('Node')), node()],
    ['does not belong to a DaemonSet', podWith([offer()], ownedBy('ReplicaSet')), node()],
  ])('is refused: %s', (reason, subject, home) => expect(refusalOf(subject, home)).toContain(reason));

  it('is listed with what runs, what is offered and what is in the way', () => {
    expect(offerRow(podWith([offer()]), node('False'))).toEqual({
      pod: 'agent-a',
      node: 'a',
      online: false,
      owner: 'daemonset/agent',
      state: 'available',
      running: 'v1',
      offered: 'v2',
      refusal: 'node a is offline',
    });
  });
});

describe('a selection', () => {
  it('takes nodes by commas and by repetition, and pods with or without their kind', () => {
    const selection = parseSelection({ target: ['daemonset', 'agent'], node: ['a,b', '007', 'a'] });
    expect(selection).toMatchObject({ daemonSet: 'agent', nodes: ['a', 'b', '007'] });
    expect(parseSelection({ target: ['pod/x', 'y', 'x'] }).pods).toEqual(['x', 'y']);
  });

  it.each([
    [{}, 'say what to update'],
    [{ allNamespaces: true }, 'say what to update'],
    [{ target: ['ds/agent'] }, 'say what to update'],
    [{ selector: '' }, '--selector must not be empty'],
    [{ nodeSelector: ' ' }, '--node-selector must not be empty'],
    [{ node: ['a,'] }, '--node must not be empty'],
    [{ node: ['a'], all: true }, '--all cannot be used with'],
    [{ target: ['x'], node: ['a'] }, 'pod names cannot be used with'],
    [{ target: ['x'], allNamespaces: true }, 'cannot be used with -A'],
    [{ target: ['deploy/x'] }, 'expected ds/NAME or names of pods'],
    [{ target: [''] }, 'expected ds/NAME or names of pods'],
  ])('of %j updates nothing', (flags, message) => {
    expect(() => requireExplicit(parseSelection(flags), flags.all)).toThrow(message);
  });
});
