import { conditionOf, DaemonSets, Leases, Nodes, Pods, ref, strategicPatch, toTime } from '@yurt/kube';
import { expect, it, onTestFinished } from 'vitest';
import {
  daemonSet,
  eventually,
  FLEET_USER_AGENT,
  isWrite,
  nodeNames,
  pod,
  startFleet,
  type ControlPlane,
  type FleetOptions,
} from '../src/index.ts';

const statusOf = (object, type) => conditionOf<{ type: string; status: string }>(object, type)?.status;
const taintsOf = (node) => (node.spec.taints ?? []).map(({ key, effect }) => `${key}:${effect}`).toSorted();

export function fleetSuite(plane: () => ControlPlane) {
  async function setUp(count: number, options: FleetOptions = {}) {
    const { client } = plane();
    const namespace = await plane().createNamespace();
    const names = nodeNames(count, namespace);
    const nodes = names.map((name) => ({ name, labels: { site: namespace } }));
    const fleet = await startFleet(plane(), { namespace, nodes, ...options });
    onTestFinished(() => fleet.stop());
    const getPod = (name) => client.get(Pods, ref(name, namespace));
    return {
      client,
      namespace,
      names,
      fleet,
      getPod,
      addPod: (name, fields = {}) => client.create(Pods, pod({ name, namespace, ...fields })),
      expectReady: (name, is = 'True') =>
        eventually(async () => expect(statusOf(await getPod(name), 'Ready')).toBe(is)),
    };
  }

  it('runs a DaemonSet with one status write for each pod', async () => {
    const { client, namespace, names, fleet } = await setUp(5);
    await client.create(DaemonSets, daemonSet({ name: 'agent', namespace, nodeSelector: { site: namespace } }));
    await eventually(async () =>
      expect((await client.get(DaemonSets, ref('agent', namespace))).status?.numberReady).toBe(5),
    );
    const pods = await client.list(Pods, { namespace });
    expect(new Set(pods.map((it) => it.spec!.nodeName))).toEqual(new Set(names));
    expect(new Set(pods.map((it) => it.status!.podIP)).size).toBe(5);
    expect(pods[0]!.status!.containerStatuses![0]!.imageID).toMatch(/^app@sha256:[0-9a-f]{64}$/);
    const isReport = (it) =>
      isWrite(it) && it.userAgent === FLEET_USER_AGENT && it.namespace === namespace && it.subresource === 'status';
    await eventually(async () => expect(await plane().auditLog(isReport)).toHaveLength(5));
    expect(fleet.errors).toEqual([]);
  });

  it('plays each behaviour, and changes it on running pods', async () => {
    const { fleet, addPod, getPod, expectReady } = await setUp(1, {
      behaviour: ({ metadata }) => ({ kind: metadata.name as 'ready', afterMs: metadata.name === 'ready' ? 200 : 0 }),
    });
    const expected = {
      ready: ['Running', 'True', undefined],
      'never-ready': ['Running', 'False', undefined],
      'crash-loop': ['Running', 'False', 'CrashLoopBackOff'],
      'image-pull-failure': ['Pending', 'False', 'ImagePullBackOff'],
      succeed: ['Succeeded', 'False', 'Completed'],
      fail: ['Failed', 'False', 'Error'],
    };
    for (const [name, outcome] of Object.entries(expected)) {
      await addPod(name, { spec: { restartPolicy: name === 'crash-loop' ? 'Always' : 'Never' } });
      await eventually(async () => {
        const found = await getPod(name);
        const state = found.status!.containerStatuses![0]!.state!;
        expect([found.status!.phase, statusOf(found, 'Ready'), (state.waiting ?? state.terminated)?.reason]).toEqual(
          outcome,
        );
      });
    }
    fleet.setBehaviour();
    await expectReady('crash-loop');
    expect(conditionOf(await getPod('crash-loop'), 'Ready')!.reason).toBeUndefined();
    expect(fleet.errors).toEqual([]);
  });

  it('leaves an unreachable node as the node controller would, and catches up on its return', async () => {
    const { client, namespace, names, fleet, addPod, getPod, expectReady } = await setUp(2);
    const [away, here] = names as [string, string];
    for (const name of ['kept', 'deleted']) await addPod(name, { nodeName: away });
    for (const name of ['kept', 'deleted']) await expectReady(name);
    const foreign = strategicPatch({ status: { conditions: [{ type: 'Foreign', status: 'True' }] } });
    await client.patch(Pods, ref('kept', namespace), foreign, { subresource: 'status' });

    await fleet.markUnreachable([away]);
    await client.delete(Pods, ref('deleted', namespace));
    await addPod('witness', { nodeName: here });
    await expectReady('witness');
    await addPod('waiting', { spec: { nodeSelector: { 'kubernetes.io/hostname': away } } });
    const node = await client.get(Nodes, ref(away));
    expect(statusOf(node, 'Ready')).toBe('Unknown');
    expect(taintsOf(node)).toEqual([
      'node.kubernetes.io/unreachable:NoExecute',
      'node.kubernetes.io/unreachable:NoSchedule',
    ]);
    expect((await getPod('deleted')).metadata.deletionTimestamp).toBeDefined();

    await fleet.reconnect([away], { pods: false });
    const back = await client.get(Nodes, ref(away));
    expect([statusOf(back, 'Ready'), taintsOf(back)]).toEqual(['True', []]);
    const kept = await getPod('kept');
    expect([statusOf(kept, 'Ready'), statusOf(kept, 'ContainersReady')]).toEqual(['False', 'True']);

    await fleet.reconnect([away]);
    await expectReady('kept');
    await expectReady('waiting');
    expect(statusOf(await getPod('kept'), 'Foreign')).toBe('True');
    await eventually(() => expect(getPod('deleted')).rejects.toMatchObject({ status: 404 }));
  });

  it('renews the Leases of connected nodes only', async () => {
    const { client, names, fleet } = await setUp(2, { leasePeriodMs: 100 });
    const renewal = async (name) =>
      Date.parse((await client.get(Leases, ref(name, 'kube-node-lease'))).spec!.renewTime!);
    await fleet.cutOff([names[0]!]);
    const last = await renewal(names[0]);
    const later = Date.now() + 300;
    await eventually(async () => expect(await renewal(names[1])).toBeGreaterThan(later));
    expect(await renewal(names[0])).toBe(last);
    await expect(fleet.cutOff(['stranger'])).rejects.toThrow('no node named stranger');
  });

  it('reports a node that is in touch but not ready', async () => {
    const { client, names, fleet } = await setUp(1);
    await fleet.setReady(names, false);
    const node = await client.get(Nodes, ref(names[0]!));
    expect([statusOf(node, 'Ready'), taintsOf(node)[0]]).toEqual(['False', 'node.kubernetes.io/not-ready:NoExecute']);
  });

  it('is judged by the real node controller as a real fleet is', async () => {
    const { client, names, fleet, addPod, expectReady } = await setUp(3, {
      leasePeriodMs: 300,
      hasNodeController: true,
    });
    const manager = await plane().startControllerManager({
      controllers: ['nodelifecycle'],
      args: ['--node-monitor-period=200ms', '--node-monitor-grace-period=2s'],
    });
    onTestFinished(async () => {
      await manager.kill();
    });
    const expectTaints = (taints) =>
      eventually(async () => expect(taintsOf(await client.get(Nodes, ref(names[0]!)))).toEqual(taints));
    await addPod('p', { nodeName: names[0] });
    await expectReady('p');
    await expectTaints([]);
    await fleet.cutOff([names[0]!]);
    await expectReady('p', 'False');
    await eventually(async () =>
      expect(taintsOf(await client.get(Nodes, ref(names[0]!)))).toContain('node.kubernetes.io/unreachable:NoSchedule'),
    );
    await fleet.reconnect([names[0]!]);
    await expectTaints([]);
    await expectReady('p');
  });

  it('removes a pod whose last deletion was cut short', async () => {
    const { client, namespace, getPod, addPod, expectReady } = await setUp(1);
    await addPod('stuck');
    await expectReady('stuck');

    // The API server first stores that no grace is left, and then removes the pod. etcd can go away in between.
    const running = await getPod('stuck');
    const ending = { resourceVersion: undefined, deletionTimestamp: toTime(Date.now()), deletionGracePeriodSeconds: 0 };
    const value = Buffer.from(JSON.stringify({ ...running, metadata: { ...running.metadata, ...ending } }));
    await plane().etcd.putAll([{ key: `/registry/pods/${namespace}/stuck`, value }]);
    await eventually(async () => expect(await client.list(Pods, { namespace })).toEqual([]));
  });
}
