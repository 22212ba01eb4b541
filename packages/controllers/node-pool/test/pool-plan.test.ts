import { CachedNodes, NODE_POOL_LABEL, PREVIOUS_ATTRIBUTES_ANNOTATION as RECORD } from '@yurt/apis';
import { describe, expect, it } from 'vitest';
import { usableAttributes } from '../src/pool/attributes.ts';
import { Pacer } from '../src/pool/pacer.ts';
import { planPoolLabels, planStatus } from '../src/pool/status.ts';
import { planSync } from '../src/pool/sync.ts';
import { memberChanges } from '../src/pool/triggers.ts';

const member = ({ name = 'n', ready, heartbeat, taints, record, labels, annotations } = {}) =>
  CachedNodes.subset({
    metadata: {
      name,
      labels: { [NODE_POOL_LABEL]: 'p', ...labels },
      annotations: { ...annotations, [RECORD]: typeof record === 'object' ? JSON.stringify(record) : record },
    },
    spec: { taints },
    status: { conditions: ready && [{ type: 'Ready', status: ready, lastHeartbeatTime: heartbeat }] },
  });
const patchFor = (spec, fields) => planSync(usableAttributes(spec).attributes, [member(fields)])[0]?.patch;
const taint = (key, value, effect = 'NoSchedule') => ({ key, value, effect });

describe('status', () => {
  const members = [
    member({ name: 'b', ready: 'True' }),
    member({ name: 'a', ready: 'Unknown' }),
    member({ name: 'c' }),
  ];
  const status = { nodes: ['a', 'b', 'c'], readyNodeNum: 1, unreadyNodeNum: 2 };

  it('sorts the members and counts all but the Ready as unready', () => {
    expect(planStatus({}, members)).toEqual(status);
    expect(planStatus({ status: { ...status, leaderNum: 1 } }, members)).toBeUndefined();
  });

  it.each([undefined, status])('gives an empty pool zero counts and no list', (before) => {
    expect(planStatus({ status: before }, [])).toEqual({ nodes: null, readyNodeNum: 0, unreadyNodeNum: 0 });
  });

  it('labels a pool with its name if that fits', () => {
    const labels = { 'openyurt.io/pool-name': 'p' };
    expect(planPoolLabels({ metadata: { name: 'p' } })).toEqual(labels);
    expect(planPoolLabels({ metadata: { name: 'p', labels } })).toBeUndefined();
    expect(planPoolLabels({ metadata: { name: 'p'.repeat(64) } })).toBeUndefined();
  });
});

describe('sync', () => {
  it("replaces the pool's labels and keeps the node's own", () => {
    const node = { labels: { a: '1', b: '2', c: 'own' }, record: { labels: { a: '1', b: '2' } } };
    expect(patchFor({ labels: { a: '3' } }, node)).toEqual({
      metadata: { labels: { a: '3', b: null }, annotations: { [RECORD]: '{"labels":{"a":"3"}}' } },
    });
  });

  it('never writes a node of a pool that gives nothing', () => {
    expect(patchFor({ labels: {}, taints: [] }, {})).toBeUndefined();
  });

  it("lets a node's own taint win, and records both of the pool's", () => {
    const taints = [taint('k', 'y'), taint('k', 'y', 'NoExecute')];
    const settled = [taint('k', 'x'), taints[1]];
    expect(patchFor({ taints }, { taints: [taint('k', 'x')] })).toEqual({
      metadata: { labels: {}, annotations: { [RECORD]: JSON.stringify({ taints }) } },
      spec: { taints: settled },
    });
    expect(patchFor({ taints }, { taints: settled, record: { taints } })).toBeUndefined();
  });

  it('puts back what was removed or altered', () => {
    const spec = { labels: { constructor: '1' }, annotations: { b: '2' }, taints: [taint('k', 'v')] };
    expect(patchFor(spec, { record: spec, annotations: { b: 'altered' } })).toEqual({
      metadata: { labels: { constructor: '1' }, annotations: { b: '2' } },
      spec: { taints: spec.taints },
    });
  });

  it('clears what another pool gave', () => {
    const old = { labels: { a: '1' }, annotations: { b: '2' }, taints: [taint('k', 'v')] };
    expect(patchFor({}, { ...old, record: old })).toEqual({
      metadata: { labels: { a: null }, annotations: { b: null, [RECORD]: '{}' } },
      spec: { taints: [] },
    });
  });

  it('accepts a record that is spelled differently', () => {
    const annotations = { 9: '<', 10: 'x' };
    const record = String.raw`{"annotations":{"10":"x","9":"\u003c"},"taints":[]}`;
    expect(patchFor({ annotations }, { annotations, record })).toBeUndefined();
  });

  it.each(['{', '', 'null', '[]', '{"labels":7}', '{"taints":[null]}'])('rewrites the bad record %j', (record) => {
    expect(patchFor({}, { record })).toEqual({ metadata: { labels: {}, annotations: { [RECORD]: '{}' } } });
  });

  it('gives nothing that is invalid or that others manage', () => {
    const { attributes, rejected } = usableAttributes({
      labels: { [NODE_POOL_LABEL]: 'q', 'kubernetes.io/os': 'plan9', 'a b': '1', c: '!', good: '1' },
      annotations: { [RECORD]: '{}', 'a b': '1' },
      taints: [taint('k', 'v', 'Never'), taint('', 'v'), taint('node.kubernetes.io/unreachable')],
    });
    expect(attributes).toEqual({ labels: { good: '1' } });
    expect(rejected).toHaveLength(9);
  });

  it('takes away nothing that others manage, even if the record names it', () => {
    const record = { labels: { [NODE_POOL_LABEL]: 'p' }, taints: [taint('node.kubernetes.io/unreachable')] };
    expect(patchFor({}, { ...record, record })).toEqual({ metadata: { labels: {}, annotations: { [RECORD]: '{}' } } });
  });
});

it('caches only the annotations that the record names', () => {
  const record = '{"annotations":{"given":"1","constructor":"2"}}';
  const { metadata } = member({ record, annotations: { given: 'x', other: 'y' } });
  expect(metadata.annotations).toEqual({ given: 'x', [RECORD]: record });
});

it.each([
  [{ heartbeat: 'later' }, false],
  [{ annotations: { other: '1' } }, false],
  [{ ready: 'Unknown' }, true],
  [{ labels: { a: '1' } }, true],
  [{ record: '{}' }, true],
  [{ taints: [taint('k')] }, true],
])('wakes a pool for the change %j: %s', (change, wakes) => {
  expect(memberChanges.when(member({ ready: 'True' }), member({ ready: 'True', ...change }))).toBe(wakes);
});

it("spaces out a busy pool's writes, and lets a lone one go at once", () => {
  const pacer = new Pacer();
  const everyTenMs = Array.from({ length: 1200 }, (_, tick) => tick * 10);
  expect(everyTenMs.filter((now) => pacer.take('busy', now) === 0)).toEqual([0, 250, 750, 1750, 3750, 7750, 11_750]);
  expect(pacer.take('other', 12_000)).toBe(0);
  expect([pacer.take('busy', 60_000), pacer.take('busy', 60_100)]).toEqual([0, 150]);
});
