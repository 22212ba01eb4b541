import { conditionOf, mergePatch, Nodes, Pods, ref, strategicPatch } from '@yurt/kube';
import { eventually, nodeNames, pod, startControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { AUTONOMOUS } from './literals.ts';
import { GRACE_MS, grantDeclaredRights, startScene, UNREACHABLE } from './scene.ts';

const PASSES_IN_GRACE = GRACE_MS / 100;
const NODE_STATUS_WRITES = { write: true, path: /nodes\/.*\/status/ };
const POD_WRITES = { write: true, path: '/pods/' };
const LEASE_READS = { path: '/leases', watch: false };

let plane;
beforeAll(async () => {
  plane = await startControlPlane();
  await grantDeclaredRights(plane);
});
afterAll(() => plane.stop());

const edit = (name, body) => plane.client.patch(Nodes, ref(name), mergePatch(body));

it('marks the pods of a silent node, spares those of an autonomous one, and lifts the taints on recovery', async () => {
  const scene = await startScene(plane, [
    { name: 'plain', pods: 2 },
    { name: 'edge', pods: 1, annotations: AUTONOMOUS },
  ]);
  const { metric, passes } = await scene.lead();
  await scene.fleet.cutOff(['plain', 'edge']);
  const before = await scene.node('plain');
  const [podBefore] = await scene.pods('plain');

  const plain = await scene.expectNode('plain', 'Unknown', UNREACHABLE);
  const edge = await scene.expectNode('edge', 'Unknown', UNREACHABLE);
  expect(plain.status.conditions).toMatchObject(
    before.status.conditions.map(({ type, lastHeartbeatTime }) => ({
      type,
      lastHeartbeatTime,
      status: 'Unknown',
      reason: 'NodeStatusUnknown',
    })),
  );
  await scene.expectPods('plain', ['False', 'False']);
  const [marked] = await scene.pods('plain');
  expect(conditionOf(marked, 'ContainersReady')).toEqual(conditionOf(podBefore, 'ContainersReady'));
  await eventually(async () => {
    for (const node of [plain, edge])
      expect(await scene.events(node)).toEqual(['Normal NodeNotReady', 'Normal RegisteredNode']);
    expect(await scene.events(marked)).toEqual(['Warning NodeNotReady']);
  });
  await passes(3);
  expect(await scene.readiness('edge')).toEqual(['True']);
  const perZone = ['zone_size', 'unhealthy_nodes_in_zone', 'zone_health', 'evictions_total'];
  expect(await Promise.all(perZone.map((name) => metric(`node_collector_${name}`, { zone: '' })))).toEqual([
    3,
    2,
    100 / 3,
    2,
  ]);

  await edit('edge', { metadata: { annotations: null } });
  await scene.expectPods('edge', ['False']);
  await scene.fleet.reconnect(['plain']);
  await scene.expectNode('plain', 'True', []);
  await scene.expectPods('plain', ['True', 'True']);
});

it('follows a node that says it is not ready, marking only pods that are new to it until it falls silent', async () => {
  const scene = await startScene(plane, [{ name: 'sick', pods: 1 }]);
  const { metric, passes } = await scene.lead();
  await scene.fleet.setReady(['sick'], false);
  await scene.expectNode('sick', 'False', ['not-ready:NoExecute', 'not-ready:NoSchedule']);
  await passes(3);
  expect(scene.proxy.seen(POD_WRITES)).toEqual([]);

  const late = await plane.client.create(Pods, pod({ name: 'late', namespace: 'default' }));
  const ready = strategicPatch({ status: { conditions: [{ type: 'Ready', status: 'True', reason: 'Kept' }] } });
  await plane.client.patch(Pods, late, ready, { subresource: 'status' });
  await plane.client.createSubresource(Pods, late, 'binding', { metadata: { name: 'late' }, target: { name: 'sick' } });
  await eventually(async () =>
    expect(conditionOf(await plane.client.get(Pods, late), 'Ready')).toMatchObject({ status: 'False', reason: 'Kept' }),
  );
  expect(await scene.readiness('sick')).toEqual(['True']);

  await scene.fleet.cutOff(['sick']);
  await scene.expectNode('sick', 'Unknown', UNREACHABLE);
  await scene.expectPods('sick', ['False']);
  expect(await metric('node_collector_evictions_total')).toBe(1);
});

it('keeps NoSchedule taints and beta labels right, even through a failed write', async () => {
  const scene = await startScene(plane, []);
  await scene.lead();
  const failure = scene.proxy.respond({ write: true, path: '/nodes/anchor' }, { status: 500, times: 2 });
  const taints = ['NoSchedule', 'PreferNoSchedule'].map((effect) => ({
    key: 'node.kubernetes.io/disk-pressure',
    effect,
  }));
  await edit('anchor', {
    metadata: { labels: { 'kubernetes.io/arch': 'arm64' } },
    spec: { taints, unschedulable: true },
  });
  const { metadata } = await scene.expectNode('anchor', 'True', [
    'disk-pressure:PreferNoSchedule',
    'unschedulable:NoSchedule',
  ]);
  expect(metadata.labels).toMatchObject({ 'beta.kubernetes.io/os': 'linux', 'beta.kubernetes.io/arch': 'arm64' });
  expect(failure.hits).toBe(2);
});

it('gives up on a node that never reports, and takes one of the same name for a new node', async () => {
  const scene = await startScene(plane, []);
  await scene.lead({ 'node-startup-grace-period': '1s' });
  await plane.client.create(Nodes, { metadata: { name: 'mute' } });
  const mute = await scene.expectNode('mute', 'Unknown', UNREACHABLE);
  expect(mute.status.conditions.map(({ reason }) => reason)).toEqual(Array(4).fill('NodeStatusNeverUpdated'));

  await plane.client.delete(Nodes, mute);
  const again = await plane.client.create(Nodes, { metadata: { name: 'mute' } });
  await eventually(async () => {
    expect(await scene.events(mute)).toEqual(['Normal RegisteredNode', 'Normal RemovingNode']);
    expect(await scene.events(again)).toEqual(['Normal RegisteredNode']);
  });
});

it('taints a zone that is down, with few reads, and lifts those taints once every zone is', async () => {
  const names = nodeNames(24, 'far');
  const scene = await startScene(
    plane,
    names.map((name) => ({ name, labels: { 'topology.kubernetes.io/zone': 'far' } })),
  );
  await scene.fleet.cutOff(names);
  const { metric } = await scene.lead();
  for (const name of names) await scene.expectNode(name, 'Unknown', UNREACHABLE);
  expect(scene.proxy.seen(NODE_STATUS_WRITES)).toHaveLength(names.length);
  // The one Lease that shows whether the API server answers.
  expect(new Set(scene.proxy.seen({ path: '/leases/far' }).map(({ path }) => path)).size).toBe(1);
  expect(await metric('node_collector_zone_health', { zone: ':\0:far' })).toBe(0);

  await scene.fleet.cutOff(['anchor']);
  for (const name of [...names, 'anchor']) await scene.expectNode(name, 'Unknown', ['unreachable:NoSchedule']);
  await scene.fleet.reconnect(['anchor']);
  for (const name of names) await scene.expectNode(name, 'Unknown', UNREACHABLE);
});

it('blames only the dead node while its watch of Leases is frozen', async () => {
  const scene = await startScene(plane, [{ name: 'alive', pods: 1 }, { name: 'dead' }]);
  await scene.lead();
  scene.proxy.freezeWatches({ path: '/leases' });
  await scene.fleet.cutOff(['dead']);
  await scene.expectNode('dead', 'Unknown', UNREACHABLE);
  await eventually(() => expect(scene.proxy.seen({ path: '/leases/alive' }).length).toBeGreaterThan(1));
  expect(scene.proxy.seen(NODE_STATUS_WRITES).map(({ path }) => path)).toEqual(['/api/v1/nodes/dead/status']);
  expect(scene.proxy.seen(POD_WRITES)).toEqual([]);
});

it('grants a fresh grace period after the API server could not answer, though its watches stayed open', async () => {
  const scene = await startScene(plane, [{ name: 'locked-out' }]);
  const { passes } = await scene.lead();
  const outage = scene.proxy.respond(LEASE_READS, { status: 500 });
  await scene.fleet.cutOff(['locked-out']);
  await passes(PASSES_IN_GRACE + 5);
  outage.release();
  await scene.expectNode('locked-out', 'Unknown', UNREACHABLE);
  const lastRefusal = scene.proxy.seen(({ status }) => status === 500).at(-1);
  expect(scene.proxy.seen(NODE_STATUS_WRITES)[0].time - lastRefusal.time).toBeGreaterThanOrEqual(GRACE_MS);
});

it('grants a fresh grace period after its caches were stale', async () => {
  const scene = await startScene(plane, [{ name: 'unseen' }]);
  await scene.lead();
  await eventually(() => expect(scene.proxy.liveWatches({ path: '/pods' })).toHaveLength(1));
  await scene.fleet.cutOff(['unseen']);
  const outage = scene.proxy.respond({ path: '/pods' }, { status: 500 });
  scene.proxy.dropWatches({ path: '/pods' });
  await eventually(() => expect(outage.hits).toBeGreaterThan(6));
  const endedAt = Date.now();
  outage.release();
  await scene.expectNode('unseen', 'Unknown', UNREACHABLE);
  expect(scene.proxy.seen(NODE_STATUS_WRITES)[0].time - endedAt).toBeGreaterThanOrEqual(GRACE_MS);
});

it('takes back a mark that lands after the node has recovered, even before its cache shows that', async () => {
  const scene = await startScene(plane, [{ name: 'flaky', pods: 1 }]);
  const { passes } = await scene.lead();
  const [before] = await scene.pods('flaky');
  const held = scene.proxy.hold(POD_WRITES);
  await scene.fleet.cutOff(['flaky']);
  await eventually(() => expect(held.hits).toBe(1));
  scene.proxy.freezeWatches({ path: '/nodes' });
  // This kubelet leaves its pods alone, so only the controller can put the pod right.
  await scene.fleet.reconnect(['flaky'], { pods: false });
  held.release();

  const landed = () => scene.proxy.seen(POD_WRITES).map(({ status }) => status);
  await eventually(() => expect(landed()).toEqual([200, 200]));
  await passes(5);
  expect(landed()).toHaveLength(2);
  expect(conditionOf((await scene.pods('flaky'))[0], 'Ready')).toEqual(conditionOf(before, 'Ready'));
});

it('finishes the marking that the last leader left, keeps its taints, and then writes nothing', async () => {
  const scene = await startScene(plane, [{ name: 'lost', pods: 5 }]);
  const first = await scene.lead();
  const refusal = scene.proxy.respond({ write: true, path: /pods\/lost-[024]/ }, { status: 500 });
  await scene.fleet.cutOff(['lost']);
  const before = await scene.expectNode('lost', 'Unknown', UNREACHABLE);
  await scene.expectPods('lost', ['False', 'False', 'True', 'True', 'True']);
  await first.stop();
  refusal.release();

  const second = await scene.lead();
  await scene.expectPods('lost', Array(5).fill('False'));
  await eventually(async () => {
    expect(await scene.events(before)).toEqual([
      'Normal NodeNotReady',
      'Normal RegisteredNode',
      'Normal RegisteredNode',
    ]);
  });
  // Longer than the grace period, with heartbeats coming in.
  await second.passes(PASSES_IN_GRACE + 5);
  expect(await scene.node('lost')).toEqual(before);
  // An event each for two nodes and three pods, and the three marks.
  await eventually(() => expect(second.writes).toHaveLength(8));
  expect(await second.metric('workqueue_adds_total')).toBe(0);
  expect(await second.metric('node_collector_evictions_total')).toBe(0);
});
