import { MAX_UNAVAILABLE_ANNOTATION, UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { conditionOf, DaemonSets, Events, isTerminating, Leases, Nodes, Pods, ref, strategicPatch } from '@yurt/kube';
import {
  daemonSet,
  eventually,
  isWrite,
  nodeNames,
  pod,
  startControlPlane,
  startFleet,
  type ControlPlane,
} from '@yurt/testing';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startManager } from '../src/manager.ts';

const GRACE_MS = 4000;
const PERIOD_MS = 250;
// Both controllers take the same flags.
const TIMING = [
  `--node-monitor-grace-period=${GRACE_MS}ms`,
  `--node-monitor-period=${PERIOD_MS}ms`,
  '--node-eviction-rate=20',
];
const UNREACHABLE = 'node.kubernetes.io/unreachable';

let plane: ControlPlane;
beforeAll(async () => {
  // Taint eviction finds a node's pods by an index that it leaves to other controllers to create.
  plane = await startControlPlane({ controllers: ['taint-eviction-controller', 'daemonset'], audit: true });
});
afterAll(() => plane.stop());

// The controller judges all nodes together, so these tests take turns and leave no node or manager behind.

async function startOurs(args = ['--leader-elect=false']) {
  const manager = await startManager(plane, {
    values: { controllers: '*' },
    args: [...TIMING, ...args],
  });
  onTestFinished(() => manager.child.kill());
  await manager.ready();
  return manager;
}

const autonomous = (name, duration, labels = {}) => ({
  name,
  labels: { 'openyurt.io/is-edge-worker': 'true', ...labels },
  annotations: { 'node.openyurt.io/autonomy-duration': duration },
});

/** Nodes that a controller has found healthy, each with a ready pod of the same name. */
async function startSite(cluster, nodes, podSpec = {}) {
  const namespace = await cluster.createNamespace();
  const fleet = await startFleet(cluster, { namespace, nodes, leasePeriodMs: 500, hasNodeController: true });
  onTestFinished(async () => {
    await fleet.stop();
    for (const name of fleet.names) await cluster.client.delete(Nodes, ref(name));
  });
  const states = () => statesIn(cluster, namespace);
  const untilHealthy = (pick) =>
    eventually(async () =>
      expect(await states()).toMatchObject(Object.fromEntries(fleet.names.map((it) => [it, pick]))),
    );

  await untilHealthy({ taints: [] });
  // A pod that a controller first sees on a node that is not ready would be marked.
  for (const name of fleet.names)
    await cluster.client.create(Pods, pod({ name, namespace, nodeName: name, spec: podSpec }));
  await untilHealthy({ podReady: 'True' });
  return { namespace, fleet, states };
}

async function statesIn({ client }, namespace) {
  const [nodes, pods] = await Promise.all([client.list(Nodes), client.list(Pods, { namespace })]);
  const stateOf = (node) => {
    const resident = pods.find(({ spec }) => spec.nodeName === node.metadata.name);
    const taints = node.spec.taints ?? [];
    return {
      conditions: Object.fromEntries(node.status.conditions.map((it) => [it.type, `${it.status}/${it.reason}`])),
      taints: taints.map(({ key, effect }) => `${key.replace('node.kubernetes.io/', '')}:${effect}`).toSorted(),
      podReady: resident && conditionOf(resident, 'Ready')?.status,
    };
  };
  return Object.fromEntries(nodes.map((node) => [node.metadata.name, stateOf(node)]));
}

async function untilMorePasses(manager, count) {
  const passes = async () =>
    (await manager.metrics()).value('node_collector_update_all_nodes_health_duration_seconds_count');
  const before = await passes();
  await manager.child.waitUntil(async () => expect(await passes()).toBeGreaterThanOrEqual(before + count));
}

it("evicts a plain node's pods, and an autonomous node's only after its duration", async () => {
  const seconds = 6;
  await startOurs();
  const tolerations = [{ key: UNREACHABLE, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 1 }];
  const nodes = ['healthy', 'plain', autonomous('brief', `${seconds}s`), autonomous('lasting', '1h')];
  const { namespace, fleet, states } = await startSite(plane, nodes, { tolerations });
  const podOn = (name) => plane.client.get(Pods, ref(name, namespace));
  await eventually(async () => {
    expect((await podOn('brief')).spec!.tolerations![0].tolerationSeconds).toBe(seconds);
    expect((await podOn('lasting')).spec!.tolerations![0].tolerationSeconds).toBe(3600);
  });

  // Three of four would be a partial disruption, in which nothing is evicted.
  await fleet.addNodes(['healthy-2', 'healthy-3']);
  await fleet.cutOff(['plain', 'brief', 'lasting']);
  const evictedAt = (name) =>
    eventually(async () => {
      const deletions = await plane.auditLog(
        (it) => it.verb === 'delete' && it.resource === 'pods' && it.name === name,
      );
      expect(deletions[0]?.userAgent).toMatch(/^kube-controller-manager/);
      return deletions[0].receivedAt;
    });
  await evictedAt('plain');
  const briefEvictedAt = await evictedAt('brief');

  const { spec } = await plane.client.get(Nodes, ref('brief'));
  const taintedAt = Date.parse(spec!.taints!.find(({ effect }) => effect === 'NoExecute')!.timeAdded!);
  expect(briefEvictedAt - taintedAt).toBeGreaterThanOrEqual(seconds * 1000);
  expect(isTerminating(await podOn('lasting'))).toBe(false);
  expect(await states()).toMatchObject({
    plain: { podReady: 'False' },
    lasting: { podReady: 'True', taints: ['unreachable:NoExecute', 'unreachable:NoSchedule'] },
  });
});

it('marks and taints no node after being frozen for longer than the grace period', async () => {
  const manager = await startOurs();
  const { fleet, states } = await startSite(plane, ['n1', 'n2', 'n3']);
  await untilMorePasses(manager, 2);
  const healthy = await states();

  manager.child.signal('SIGSTOP');
  const frozenAt = Date.now();
  await eventually(async () => {
    const { spec } = await plane.client.get(Leases, ref('n1', 'kube-node-lease'));
    expect(Date.parse(spec!.renewTime!)).toBeGreaterThan(frozenAt + GRACE_MS * 1.5);
  });
  manager.child.signal('SIGCONT');
  await untilMorePasses(manager, 4);

  const isOurWrite = (it) => it.userAgent.startsWith('yurt-manager/') && isWrite(it) && it.resource !== 'events';
  expect(await plane.auditLog((it) => it.receivedAt > frozenAt && isOurWrite(it))).toEqual([]);
  expect(await states()).toEqual(healthy);

  // It still knows real silence when it meets it.
  await fleet.cutOff(['n1']);
  await manager.child.waitUntil(async () => expect((await states()).n1.taints).toContain('unreachable:NoExecute'));
});

it('halts a release that kills its nodes, stays halted under a new leader, and rolls the fix out', async () => {
  const { client } = plane;
  const leader = await startOurs([]);
  await leader.logged('became leader');
  const [successor, { namespace, fleet }] = await Promise.all([startOurs([]), startSite(plane, nodeNames(30))]);
  const annotations = { [UPDATE_STRATEGY_ANNOTATION]: 'AdvancedRollingUpdate', [MAX_UNAVAILABLE_ANNOTATION]: '2' };
  const agent = await client.create(DaemonSets, daemonSet({ name: 'agent', namespace, annotations, image: 'good' }));
  onTestFinished(() => client.delete(DaemonSets, agent));

  const change = (fields) => client.patch(DaemonSets, agent, strategicPatch(fields));
  const release = (image) => change({ spec: { template: { spec: { containers: [{ name: 'main', image }] } } } });
  const nodesStarted = async (image) =>
    (await client.list(Pods, { namespace }))
      .filter((it) => it.spec.containers[0].image === image && !isTerminating(it))
      .filter((it) => conditionOf(it, 'ContainersReady')?.status === 'True')
      .map(({ spec }) => String(spec.nodeName))
      .toSorted();
  const untilGauge = (manager, name, labels, value) =>
    manager.child.waitUntil(async () =>
      expect((await manager.metrics()).value(name, { namespace, daemonset: 'agent', ...labels })).toBe(value),
    );
  await untilGauge(leader, 'yurt_rollout_nodes', { state: 'updated' }, 30);

  // The report that the pod is ready is the last thing that its kubelet sends.
  const lost = new Set<string>();
  fleet.setBehaviour(({ spec }) => {
    if (spec.containers[0].image !== 'deadly') return;
    lost.add(spec.nodeName);
    void fleet.cutOff([spec.nodeName]);
  });
  await release('deadly');
  await untilGauge(leader, 'yurt_rollout_halted', {}, 1);
  await eventually(async () =>
    expect(await client.list(Events, { namespace })).toContainEqual(
      expect.objectContaining({ reason: 'RolloutHalted' }),
    ),
  );
  const victims = [...lost].toSorted();
  const spared = fleet.names.filter((name) => !lost.has(name));
  expect(victims.length).toBeLessThanOrEqual(5);
  expect(await nodesStarted('deadly')).toEqual(victims);

  await leader.child.stop();
  await untilGauge(successor, 'yurt_rollout_halted', {}, 1);
  await untilMorePasses(successor, 4);
  expect(await nodesStarted('good')).toEqual(spared);

  await release('fixed');
  await successor.child.waitUntil(async () => expect((await nodesStarted('fixed')).length).toBeGreaterThan(2));
  // The lost nodes have given the budget back. A larger one only saves time.
  await change({ metadata: { annotations: { [MAX_UNAVAILABLE_ANNOTATION]: '50%' } } });
  await successor.child.waitUntil(async () => expect(await nodesStarted('fixed')).toEqual(spared));
  await untilGauge(successor, 'yurt_rollout_halted', {}, 0);
  expect(await nodesStarted('deadly')).toEqual(victims);
});

it("agrees with kube-controller-manager's controller through outages and recovery", { timeout: 300_000 }, async () => {
  const [manager, reference] = await Promise.all([
    startOurs(),
    startControlPlane({ controllers: ['nodelifecycle'], controllerManagerArgs: [...TIMING, '--kube-api-qps=200'] }),
  ]);
  onTestFinished(() => reference.stop());
  const zone = (name) => ({ 'topology.kubernetes.io/zone': name });
  const nodes = [
    ...['a1', 'a3', 'a4', 'a5'].map((name) => ({ name, labels: zone('a') })),
    autonomous('a2', '1h', zone('a')),
    ...['b1', 'b2'].map((name) => ({ name, labels: zone('b') })),
  ];
  const [ours, theirs] = await Promise.all([startSite(plane, nodes), startSite(reference, nodes)]);
  const all = ours.fleet.names;
  const allBut = (...spared) => all.filter((name) => !spared.includes(name));

  /**
   * `noExecute` lists the nodes to be evicted from. `podsDiffer` gives our pods' readiness where we differ on purpose.
   * `tipping` is the node whose silence stops evictions: the reference queues it just before it stops the queue, and so
   * taints it by chance. We never may.
   */
  async function step(title, change, { down, noExecute, podsDiffer = {}, tipping = '' }) {
    await Promise.all([change(ours.fleet), change(theirs.fleet)]);
    const compare = async () => {
      const [actual, expected] = await Promise.all([ours.states(), theirs.states()]);
      if (tipping) expected[tipping].taints = expected[tipping].taints.filter((it) => !it.endsWith('NoExecute'));
      const having = (effect) => all.filter((name) => expected[name].taints.some((it) => it.endsWith(effect)));
      expect(new Set(having('NoSchedule')), title).toEqual(new Set(down));
      expect(new Set(having('NoExecute')), title).toEqual(new Set(noExecute));
      for (const [name, podReady] of Object.entries(podsDiffer)) {
        expect(expected[name].podReady, `${title}: the pod on ${name}`).not.toBe(podReady);
        expected[name].podReady = podReady;
      }
      expect(actual, title).toEqual(expected);
    };
    // A taint that must not come can only be seen not to come.
    await eventually(async () => {
      await compare();
      await untilMorePasses(manager, 3);
      await compare();
    });
  }

  await step('one node', (fleet) => fleet.cutOff(['a1']), { down: ['a1'], noExecute: ['a1'] });

  // The pods of an autonomous node stay ready.
  let podsDiffer: object = { a2: 'True' };
  let down = ['a1', 'a2', 'b2'];
  const both = (fleet) => Promise.all([fleet.cutOff(['a2']), fleet.setReady(['b2'], false)]);
  await step('an autonomous node, and a kubelet that is not ready', both, { down, noExecute: down, podsDiffer });

  // The pods of a node that was not ready before it fell silent are marked too.
  podsDiffer = { a2: 'True', b2: 'False' };
  const partial = { down: [...down, 'a3'], noExecute: down, podsDiffer, tipping: 'a3' };
  await step('a partial zone', (fleet) => fleet.cutOff(['a3', 'b2']), partial);
  await step('one more in that zone', (fleet) => fleet.cutOff(['a4']), { ...partial, down: allBut('a5', 'b1') });

  down = allBut('b1');
  await step('a full zone', (fleet) => fleet.cutOff(['a5']), { down, noExecute: down, podsDiffer });
  await step('everything', (fleet) => fleet.cutOff(['b1']), { down: all, noExecute: [], podsDiffer, tipping: 'b1' });
  await step('one node returns', (fleet) => fleet.reconnect(['b1']), { down, noExecute: down, podsDiffer });

  const recover = (fleet) => fleet.setReady(['b2'], true).then(() => fleet.reconnect(all));
  await step('recovery', recover, { down: [], noExecute: [] });
  expect(Object.values(await ours.states()).map(({ podReady }) => podReady)).toEqual(all.map(() => 'True'));
});
