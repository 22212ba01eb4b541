import {
  NODE_POOL_LABEL,
  NodeBuckets,
  NodePools,
  POOL_NAME_LABEL,
  PREVIOUS_ATTRIBUTES_ANNOTATION as RECORD,
} from '@yurt/apis';
import { Events, mergePatch, Nodes, ref } from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import {
  eventually,
  grantRights,
  installCrds,
  node,
  nodeNames,
  parseMetrics,
  startControlPlane,
  startFaultProxy,
} from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { nodeBucket } from '../src/bucket/controller.ts';
import { nodePool } from '../src/pool/controller.ts';

const USER = 'pools';
const controllers = [nodePool, nodeBucket];

let plane;
let client;
let proxy;
let manager;
beforeAll(async () => {
  plane = await startControlPlane({
    apiServerArgs: ['--enable-admission-plugins=OwnerReferencesPermissionEnforcement'],
  });
  ({ client } = plane);
  await installCrds(plane);
  await grantRights(
    plane,
    USER,
    controllers.flatMap(({ permissions }) => permissions),
  );
  proxy = await startFaultProxy(plane);
  await restart();
});
afterAll(async () => {
  await manager?.stop();
  await plane?.stop();
});

async function restart(flags) {
  await manager?.stop();
  const kubeconfig = await proxy.kubeconfigFor({ user: USER });
  manager = await startControllers({ kubeconfig, controllers, flags: { 'max-nodes-per-bucket': '10', ...flags } });
}

const createPool = (name, spec = {}) => client.create(NodePools, { metadata: { name }, spec });
const join = (pool, name, fields) =>
  client.create(Nodes, node({ name, labels: { [NODE_POOL_LABEL]: pool }, ...fields }));
const label = (name, labels) => client.patch(Nodes, ref(name), mergePatch({ metadata: { labels } }));
const bucketsOf = (pool) => client.list(NodeBuckets, { labelSelector: `${POOL_NAME_LABEL}=${pool}` });
const writesTo = (path) => proxy.seen({ write: true, path });
const expectObject = (resource, name, fields) =>
  eventually(async () => expect(await client.get(resource, ref(name))).toMatchObject(fields));
const expectWarning = (name, reason) =>
  eventually(async () =>
    expect(await client.list(Events, { fieldSelector: `involvedObject.name=${name}` })).toMatchObject([
      { type: 'Warning', reason },
    ]),
  );
const expectMembers = (pool, names) =>
  eventually(async () => {
    const { status } = await client.get(NodePools, ref(pool));
    const buckets = await bucketsOf(pool);
    expect(status.nodes).toEqual(names.length > 0 ? names.toSorted() : undefined);
    expect(status.readyNodeNum + status.unreadyNodeNum).toBe(names.length);
    expect(buckets.flatMap(({ nodes }) => nodes.map(({ name }) => name)).toSorted()).toEqual(names.toSorted());
    expect(buckets.filter(({ nodes, numNodes }) => numNodes === 0 || numNodes !== nodes.length)).toEqual([]);
    return buckets;
  });

async function runsOf({ name }) {
  const { samples } = parseMetrics(await manager.registry.metrics());
  return samples
    .filter((sample) => sample.name === 'controller_runtime_reconcile_total' && sample.labels.controller === name)
    .reduce((sum, { value }) => sum + value, 0);
}

describe.concurrent('side by side', () => {
  it('gives a new pool its name label and zero counts', async () => {
    await createPool('empty');
    await expectObject(NodePools, 'empty', {
      metadata: { labels: { [POOL_NAME_LABEL]: 'empty' } },
      status: { readyNodeNum: 0, unreadyNodeNum: 0 },
    });
  });

  it("follows a member until it leaves, and keeps the leaders' status", async () => {
    const pool = await createPool('life');
    await client.patch(NodePools, pool, mergePatch({ status: { leaderNum: 1 } }), { subresource: 'status' });
    await join('life', 'life-a');
    const [{ metadata }] = await expectMembers('life', ['life-a']);
    expect(metadata).toMatchObject({
      name: expect.stringMatching(/^life-[a-z\d]{6}$/),
      ownerReferences: [{ kind: 'NodePool', uid: pool.metadata.uid, controller: true, blockOwnerDeletion: true }],
    });
    const ready = mergePatch({ status: { conditions: [{ type: 'Ready', status: 'True' }] } });
    await client.patch(Nodes, ref('life-a'), ready, { subresource: 'status' });
    await expectObject(NodePools, 'life', { status: { readyNodeNum: 1, unreadyNodeNum: 0 } });

    await client.delete(Nodes, ref('life-a'));
    await expectMembers('life', []);
    await expectObject(NodePools, 'life', { status: { leaderNum: 1 } });
    expect(writesTo('/nodes/life-a')).toEqual([]);
  });

  it('gives attributes, puts them back and takes them away', async () => {
    const taint = { key: 'k', value: 'v', effect: 'NoExecute' };
    const pool = await createPool('sync', { labels: { a: '1' }, annotations: { b: '2' }, taints: [taint] });
    const { spec, metadata } = await join('sync', 'sync-a');
    const synced = {
      metadata: { labels: { a: '1' }, annotations: { b: '2' } },
      spec: { taints: [...spec.taints, taint] },
    };
    await expectObject(Nodes, 'sync-a', synced);
    for (const damage of [{ metadata: { labels: { a: null } } }, { metadata: { annotations: { b: 'x' } } }, { spec }]) {
      await client.patch(Nodes, ref('sync-a'), mergePatch(damage));
      await expectObject(Nodes, 'sync-a', synced);
    }

    await client.patch(NodePools, pool, mergePatch({ spec: { labels: null, annotations: null, taints: null } }));
    await expectObject(Nodes, 'sync-a', { spec });
    const cleared = await client.get(Nodes, ref('sync-a'));
    expect([cleared.metadata.labels, cleared.metadata.annotations]).toEqual([metadata.labels, { [RECORD]: '{}' }]);
  });

  it('keeps a taint that was added while its own write was under way', async () => {
    const [ours, theirs] = ['ours', 'theirs'].map((key) => ({ key, effect: 'NoSchedule' }));
    const held = proxy.hold({ write: true, path: '/nodes/race-a' });
    await createPool('race', { taints: [ours] });
    await join('race', 'race-a');
    await eventually(() => expect(held.hits).toBe(1));
    await client.patch(Nodes, ref('race-a'), mergePatch({ spec: { taints: [theirs] } }));
    held.release();
    await expectObject(Nodes, 'race-a', { spec: { taints: [theirs, ours] } });
  });

  it('serves the rest past a bad record and a refused write, and retries that', async () => {
    const refusal = proxy.respond({ write: true, path: '/nodes/bad-a' }, { status: 403 });
    await join('bad', 'bad-a');
    await join('bad', 'bad-b', { annotations: { [RECORD]: 'not JSON' } });
    await createPool('bad', { labels: { a: '1' } });
    const synced = { metadata: { labels: { a: '1' }, annotations: { [RECORD]: '{"labels":{"a":"1"}}' } } };
    await expectObject(Nodes, 'bad-b', synced);
    await expectMembers('bad', ['bad-a', 'bad-b']);
    await eventually(() => expect(refusal.hits).toBeGreaterThan(0));
    refusal.release();
    await expectObject(Nodes, 'bad-a', synced);
  });

  it('warns of a node that moves straight to another pool, and corrects both', async () => {
    await Promise.all([createPool('from'), createPool('to'), join('from', 'mover')]);
    await expectMembers('from', ['mover']);
    await label('mover', { [NODE_POOL_LABEL]: 'to' });
    await expectMembers('from', []);
    await expectMembers('to', ['mover']);
    await expectWarning('mover', 'NodePoolChanged');
  });

  it('gives only the usable part of a pool that admission never saw', async () => {
    await createPool('rogue', {
      labels: { [NODE_POOL_LABEL]: 'other', good: '1' },
      taints: [{ key: 'k', effect: 'Never' }],
    });
    await join('rogue', 'rogue-a');
    await expectObject(Nodes, 'rogue-a', { metadata: { labels: { [NODE_POOL_LABEL]: 'rogue', good: '1' } } });
    await expectWarning('rogue', 'AttributesIgnored');
    await expectMembers('rogue', ['rogue-a']);
    expect(writesTo('/nodes/rogue-a')).toHaveLength(1);
  });

  it('repairs a bucket that was edited or deleted', async () => {
    await Promise.all([createPool('edit'), join('edit', 'edit-a')]);
    const [bucket] = await expectMembers('edit', ['edit-a']);
    await client.patch(NodeBuckets, bucket, mergePatch({ metadata: { labels: null }, numNodes: 7 }));
    expect(await expectMembers('edit', ['edit-a'])).toMatchObject([{ metadata: { uid: bucket.metadata.uid } }]);
    await client.delete(NodeBuckets, bucket);
    await expectMembers('edit', ['edit-a']);
  });

  it('coalesces a burst of joins', async () => {
    const names = nodeNames(100, 'burst');
    await createPool('burst');
    await Promise.all(names.map((name) => join('burst', name)));
    await expectMembers('burst', names);
    expect(writesTo('/nodepools/burst/status').length).toBeLessThanOrEqual(10);
  });
});

it.each(['answered', 'lost'])('waits to see a new bucket whose creation was %s', async (pool) => {
  const creations = (request) => request.method === 'POST' && request.body.includes(`"name":"${pool}-`);
  const names = nodeNames(3, pool);
  await createPool(pool);
  await expectMembers(pool, []);
  const frozen = proxy.freezeWatches({ path: '/nodebuckets' });
  onTestFinished(() => frozen.release());
  if (pool === 'lost') proxy.drop(creations, { stage: 'response', times: 1 });
  await join(pool, names[0]);
  await eventually(async () => expect(await bucketsOf(pool)).toHaveLength(1));

  // The status is paced as buckets are, so by its last write a second bucket would have been due.
  for (const [index, name] of names.slice(1).entries()) {
    await join(pool, name);
    await expectObject(NodePools, pool, { status: { unreadyNodeNum: index + 2 } });
  }
  frozen.release();
  expect(await expectMembers(pool, names)).toHaveLength(1);
  expect(proxy.seen(creations)).toHaveLength(1);
});

it('writes nothing on a second start', async () => {
  await Promise.all([createPool('again', { labels: { a: '1' }, annotations: { b: '<' } }), join('again', 'again-a')]);
  await expectMembers('again', ['again-a']);
  await expectObject(Nodes, 'again-a', { metadata: { labels: { a: '1' } } });
  await expectObject(NodePools, 'again', { status: { nodes: ['again-a'] } });
  const { length } = await client.list(NodePools);
  // The first start finishes whatever earlier tests left under way.
  for (let start = 0; start < 2; start++) {
    await restart();
    for (const controller of controllers) {
      await eventually(async () => expect(await runsOf(controller)).toBeGreaterThanOrEqual(length));
    }
  }
  await manager.stop();
  expect(manager.writes.filter(({ operation }) => operation.resource !== 'events')).toEqual([]);
});

it('leaves nodes alone when sync is off', async () => {
  await restart({ 'enable-sync-nodepool-configurations': 'false' });
  await Promise.all([createPool('off', { labels: { a: '1' } }), join('off', 'off-a')]);
  await expectMembers('off', ['off-a']);
  await manager.stop();
  expect(writesTo('/nodes/off-a')).toEqual([]);
});
