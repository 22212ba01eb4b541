import { MAX_UNAVAILABLE_ANNOTATION, UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { conditionOf, DaemonSets, isTerminating, Pods, strategicPatch, type Pod } from '@yurt/kube';
import {
  daemonSet,
  eventually,
  nodeNames,
  startControlPlane,
  startFaultProxy,
  startFleet,
  type ControlPlane,
} from '@yurt/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { SHORT_LEASE, startManager } from '../src/manager.ts';

const UPDATER = 'daemon-pod-updater-controller';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['daemonset'], audit: true });
});
afterAll(() => plane.stop());

const imageOf = (pod) => pod.spec.containers[0].image;
// An outage clears Ready but not ContainersReady, so a pod on an offline node still counts.
const isServing = (pod) => !isTerminating(pod) && conditionOf(pod, 'ContainersReady')?.status === 'True';

/** A DaemonSet that runs app:v1 on nodes of its own. */
async function deploy(nodeCount, budget) {
  const namespace = await plane.createNamespace();
  const nodes = nodeNames(nodeCount, namespace);
  const labels = { fleet: namespace };
  const fleet = await startFleet(plane, {
    namespace,
    nodes: nodes.map((name) => ({ name, labels })),
    leasePeriodMs: 500,
  });
  const annotations = { [UPDATE_STRATEGY_ANNOTATION]: 'AdvancedRollingUpdate', [MAX_UNAVAILABLE_ANNOTATION]: budget };
  const draft = daemonSet({ name: 'agent', namespace, annotations, nodeSelector: labels, image: 'app:v1' });
  const agent = await plane.client.create(DaemonSets, draft);

  const nodesServing = async (image) => {
    const pods = await plane.client.list(Pods, { namespace });
    const serving = pods.filter((pod) => isServing(pod) && imageOf(pod) === image);
    return serving.map((pod) => pod.spec!.nodeName!).toSorted();
  };
  const release = (image) => {
    const spec = { template: { spec: { containers: [{ name: 'main', image }] } } };
    return plane.client.patch(DaemonSets, agent, strategicPatch({ spec }));
  };
  await eventually(async () => expect(await nodesServing('app:v1')).toEqual(nodes));
  return { namespace, nodes, fleet, nodesServing, release };
}

/** Sees every state that the pods pass through, until all nodes serve the image. Gives the most that served nothing. */
async function watchForWorstOutage(namespace, nodes, image) {
  const { value: page } = await plane.client.listPages(Pods, { namespace }).next();
  const pods = new Map<string, Pod>(page.items.map((pod) => [pod.metadata.uid, pod]));
  return async () => {
    let worst = 0;
    const options = { namespace, resourceVersion: page.resourceVersion, timeoutSeconds: 120 };
    for await (const { type, object } of plane.client.watch(Pods, options)) {
      if (type === 'DELETED') pods.delete(object.metadata.uid);
      else if (type !== 'BOOKMARK') pods.set(object.metadata.uid, object);
      const serving = [...pods.values()].filter(isServing);
      worst = Math.max(worst, nodes.length - new Set(serving.map((pod) => pod.spec?.nodeName)).size);
      if (serving.filter((pod) => imageOf(pod) === image).length === nodes.length) return worst;
    }
    throw new Error('the watch ended before the rollout did');
  };
}

// A manager acts on every namespace, so these tests take turns and leave none running.

it('keeps to the budget past offline nodes when the leader is killed mid-rollout, and they catch up', async () => {
  const { namespace, nodes, fleet, nodesServing, release } = await deploy(9, '2');
  const [offline, online] = [nodes.slice(0, 3), nodes.slice(3)];
  await fleet.markUnreachable(offline);
  const worstOutage = await watchForWorstOutage(namespace, nodes, 'app:v2');

  const proxy = await startFaultProxy(plane);
  const leader = await startManager(plane, { namespace, server: proxy.url, args: SHORT_LEASE });
  await leader.logged('became leader');
  const standby = await startManager(plane, { namespace });
  await standby.identity();

  // The leader dies before it hears of its deletions, and their replacements keep the budget used up.
  fleet.setBehaviour((pod) => (imageOf(pod) === 'app:v2' ? { kind: 'never-ready' } : undefined));
  proxy.hold({ method: 'DELETE' }, { stage: 'response' });
  await release('app:v2');
  await leader.child.waitUntil(async () => expect(await nodesServing('app:v1')).toHaveLength(7));
  await leader.child.kill();
  await standby.child.waitUntil(async () => {
    const runs = (await standby.metrics()).value('controller_runtime_reconcile_total', { controller: UPDATER });
    expect(runs).toBeGreaterThan(0);
  });
  expect(await nodesServing('app:v1')).toHaveLength(7);

  fleet.setBehaviour(() => ({ kind: 'ready', afterMs: 100 }));
  await standby.child.waitUntil(async () => expect(await nodesServing('app:v2')).toEqual(online));
  expect(await nodesServing('app:v1')).toEqual(offline);

  await fleet.reconnect(offline);
  await standby.child.waitUntil(async () => expect(await nodesServing('app:v2')).toEqual(nodes));
  expect(await worstOutage()).toBe(2);
  await standby.child.stop();

  const identity = await leader.identity();
  const [deletion] = proxy.seen({ method: 'DELETE' });
  expect(deletion?.userAgent).toMatch(new RegExp(`^yurt-manager/.*${identity}.*/${UPDATER}$`));
  const lockConnections = new Set(
    proxy.seen({ path: `/namespaces/${namespace}/leases` }).map(({ connection }) => connection),
  );
  const onThose = proxy.seen(({ connection }) => lockConnections.has(connection));
  expect(new Set(onThose.map(({ userAgent }) => userAgent.split('/').at(-1)))).toEqual(new Set(['leader-election']));
});

it('starts no write when it is continued after being frozen past its lease', async () => {
  const { namespace, nodesServing, release } = await deploy(12, '100%');
  const proxy = await startFaultProxy(plane);
  // The deletions queue for tokens, so most are still to be sent, and overdue when the process wakes.
  const args = [...SHORT_LEASE, `--controllers=${UPDATER}`, '--rest-config-qps=1', '--rest-config-burst=1'];
  const leader = await startManager(plane, { namespace, server: proxy.url, args });
  await leader.logged('became leader');
  const successor = await startManager(plane, { namespace, args: ['--controllers='] });
  await successor.identity();

  // It freezes between two deletions, with a connection free and its renewal unanswered. On waking, the next deletion
  // is due before any timer or answer can tell it that the lease is over: only the check at the write can.
  await release('app:v2');
  await leader.child.waitUntil(() => expect(proxy.seen({ method: 'DELETE' })[0]?.status).toBe(200));
  const renewals = proxy.hold({ method: 'PUT', path: '/leases' });
  await leader.child.waitUntil(() => expect(renewals.hits).toBeGreaterThan(0));
  leader.child.signal('SIGSTOP');
  await successor.logged('became leader');

  const writes = proxy.seen({ write: true });
  const outdated = await nodesServing('app:v1');
  expect(outdated).not.toEqual([]);
  leader.child.signal('SIGCONT');
  expect(await leader.child.exited).toEqual({ code: 1, signal: null });
  await eventually(() => expect(proxy.openSockets).toBe(0));

  expect(proxy.seen({ write: true }).slice(writes.length)).toEqual([]);
  expect(await nodesServing('app:v1')).toEqual(outdated);
  expect(leader.logs.at(-1)).toMatchObject({ level: 'fatal', err: expect.stringContaining('no longer the leader') });
  await successor.child.stop();
});
