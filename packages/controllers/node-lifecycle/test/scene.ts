import { conditionOf, Events, Leases, Nodes, Pods, ref } from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import { eventually, grantRights, parseMetrics, pod, startFaultProxy, startFleet } from '@yurt/testing';
import { expect, onTestFinished } from 'vitest';
import { nodeLifecycle } from '../src/index.ts';

const USER = 'lifecycle';
export const GRACE_MS = 3000;
export const UNREACHABLE = ['unreachable:NoExecute', 'unreachable:NoSchedule'];

/** The controller runs with exactly the rights that it declares. */
export const grantDeclaredRights = (plane) => grantRights(plane, USER, nodeLifecycle.permissions);

/** These nodes, with so many ready `pods` each, and a node `anchor`. Scenes take turns: the controller sees all nodes. */
export async function startScene(plane, nodes) {
  const { client } = plane;
  const namespace = await plane.createNamespace();
  const proxy = await startFaultProxy(plane);
  const fleet = await startFleet(plane, {
    namespace,
    nodes: ['anchor', ...nodes.map(({ name, labels, annotations }) => ({ name, labels, annotations }))],
    leasePeriodMs: 500,
    hasNodeController: true,
  });
  const managers = [];
  onTestFinished(async () => {
    proxy.releaseAll();
    await Promise.all([fleet.stop(), ...managers.map((manager) => manager.stop())]);
    await proxy.stop();
    await Promise.all((await client.list(Nodes)).map((node) => client.delete(Nodes, node)));
    await Promise.all(
      (await client.list(Leases, { namespace: 'kube-node-lease' })).map((lease) => client.delete(Leases, lease)),
    );
    expect(proxy.seen(({ status }) => status === 403)).toEqual([]);
  });

  const scene = {
    namespace,
    proxy,
    fleet,
    node: (name) => client.get(Nodes, ref(name)),
    pods: (name) => client.list(Pods, { namespace, fieldSelector: `spec.nodeName=${name}` }),
    readiness: async (name) => (await scene.pods(name)).map((it) => conditionOf(it, 'Ready')?.status),
    expectPods: (name, statuses) =>
      eventually(async () => expect((await scene.readiness(name)).sort()).toEqual(statuses)),
    expectNode: (name, ready, taints) =>
      eventually(async () => {
        const node = await scene.node(name);
        const present = (node.spec.taints ?? []).map(({ key, effect }) => `${key.split('/').at(-1)}:${effect}`);
        expect([conditionOf(node, 'Ready')?.status, present.sort()]).toEqual([ready, taints]);
        return node;
      }),
    /** As `Normal RegisteredNode`, each as often as it happened. */
    async events({ metadata }) {
      const events = await client.list(Events, { fieldSelector: `involvedObject.uid=${metadata.uid}` });
      return events.flatMap(({ type, reason, count }) => Array(count).fill(`${type} ${reason}`)).sort();
    },

    /** Resolves once it has lifted the taint that new nodes are given. */
    async lead(flags = {}) {
      const manager = await startControllers({
        kubeconfig: await proxy.kubeconfigFor({ user: USER }),
        controllers: [nodeLifecycle],
        flags: {
          'node-monitor-period': '100ms',
          'node-monitor-grace-period': `${GRACE_MS}ms`,
          'node-eviction-rate': '50',
          ...flags,
        },
      });
      managers.push(manager);
      const metric = async (name, labels) => parseMetrics(await manager.registry.metrics()).value(name, labels);
      const count = async () => (await metric('node_collector_update_all_nodes_health_duration_seconds_count')) ?? 0;
      /** Waits for this many more passes, which are at least 100 ms apart. */
      async function passes(more) {
        const wanted = (await count()) + more;
        await eventually(async () => expect(await count()).toBeGreaterThanOrEqual(wanted));
      }
      await passes(1);
      await scene.expectNode('anchor', 'True', []);
      return { ...manager, metric, passes };
    },
  };

  for (const { name, pods = 0 } of nodes) {
    for (let i = 0; i < pods; i++) await client.create(Pods, pod({ name: `${name}-${i}`, namespace, nodeName: name }));
    await scene.expectPods(name, Array(pods).fill('True'));
  }
  return scene;
}
