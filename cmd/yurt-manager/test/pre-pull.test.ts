// The pod updater and the image preheat controller together, beside kube-controller-manager.
import { daemonPodUpdater, storedState } from '@yurt/daemon-pod-updater';
import { conditionOf, DaemonSets, Events, Jobs, Pods, strategicPatch } from '@yurt/kube';
import { imagePreheat } from '@yurt/ota';
import { startControllers } from '@yurt/runtime/testing';
import {
  daemonSet,
  eventually,
  grantRights,
  nodeNames,
  startControlPlane,
  startFaultProxy,
  startFleet,
} from '@yurt/testing';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';

const BOTH = [daemonPodUpdater, imagePreheat];
const imageOf = ({ spec }) => spec.containers[0].image;
const pullOf = (pod) => conditionOf(pod, 'yurt-manager/PrePulled');

let plane;
beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['daemonset', 'job', 'garbagecollector'] });
  await grantRights(
    plane,
    'manager',
    BOTH.flatMap(({ permissions }) => permissions),
  );
});
afterAll(() => plane?.stop());

/** Three nodes that run `v1`. A manager acts on every namespace, so the tests take turns. */
async function startScene(controllers, settings = {}) {
  const { client } = plane;
  const namespace = await plane.createNamespace();
  const labels = { scene: namespace };
  const nodes = nodeNames(3, namespace).map((name) => ({ name, labels }));
  const pullsEnd = (kind) => (pod) => (pod.spec.restartPolicy === 'OnFailure' ? { kind } : undefined);
  const fleet = await startFleet(plane, { namespace, nodes, behaviour: pullsEnd('pulling'), leasePeriodMs: 250 });
  const annotations = {
    'apps.openyurt.io/update-strategy': 'AdvancedRollingUpdate',
    'apps.openyurt.io/max-unavailable': '3',
    'yurt-manager/pre-pull': 'true',
    ...settings,
  };
  const draft = daemonSet({ name: 'agent', namespace, annotations, nodeSelector: labels, image: 'v1' });
  const agent = await client.create(DaemonSets, draft);
  const proxy = await startFaultProxy(plane);
  const manager = await startControllers({ kubeconfig: await proxy.kubeconfigFor({ user: 'manager' }), controllers });
  onTestFinished(async () => {
    proxy.releaseAll();
    await manager.stop();
    await Promise.all([client.delete(DaemonSets, agent), fleet.stop(), proxy.stop()]);
  });

  const edit = (patch) => client.patch(DaemonSets, agent, strategicPatch(patch));
  const passes = () =>
    manager.logs.filter(
      ({ msg, key, controller }) =>
        msg === 'reconciled' && key === `${namespace}/agent` && controller === daemonPodUpdater.name,
    ).length;
  const scene = {
    proxy,
    nodes: nodes.map(({ name }) => name),
    fleet,
    pods: () => client.list(Pods, { namespace, labelSelector: 'app' }),
    jobs: () => client.list(Jobs, { namespace }),
    state: async () => storedState(await client.get(DaemonSets, agent)),
    events: async (reason) => (await client.list(Events, { namespace })).filter((event) => event.reason === reason),
    requests: () => proxy.seen({ method: 'PATCH', path: /pods\/.*\/status/, userAgent: daemonPodUpdater.name }),
    deletions: () => proxy.seen({ method: 'DELETE', path: '/pods/' }),
    release: (image) => edit({ spec: { template: { spec: { containers: [{ name: 'main', image }] } } } }),
    endPulls: (kind) => fleet.setBehaviour(pullsEnd(kind)),
    expectServing: (image) =>
      eventually(async () => {
        const serving = (await scene.pods()).filter((pod) => conditionOf(pod, 'Ready')?.status === 'True');
        expect(serving.map(imageOf)).toEqual([image, image, image]);
      }),
    /** Makes the updater plan twice more, so that a wrong plan has shown. */
    async replan() {
      for (const soak of ['6m', '7m']) {
        const before = passes();
        await edit({ metadata: { annotations: { 'yurt-manager/soak': soak } } });
        await eventually(() => expect(passes()).toBeGreaterThan(before));
      }
    },
  };
  await scene.expectServing('v1');
  return scene;
}

it('pulls before it deletes, and keeps to max-pulls while its cache lags', async () => {
  const scene = await startScene(BOTH, { 'yurt-manager/max-pulls': '1' });
  await scene.fleet.markUnreachable(scene.nodes.slice(0, 1));
  await eventually(async () => expect((await scene.state()).completed).toBeDefined());

  const lag = scene.proxy.freezeWatches({ path: '/pods' });
  await scene.release('v2');
  await eventually(() => expect(scene.requests()).toHaveLength(1));
  await scene.replan();
  // It now comes first, and the cache shows no download under way.
  await scene.fleet.reconnect(scene.nodes.slice(0, 1));
  await scene.replan();
  expect(scene.requests()).toHaveLength(1);

  lag.release();
  await eventually(async () => expect((await scene.jobs()).map(({ spec }) => imageOf(spec.template))).toEqual(['v2']));
  await scene.replan();
  expect(scene.requests()).toHaveLength(1);
  expect(scene.deletions()).toEqual([]);

  scene.endPulls('succeed');
  await scene.expectServing('v2');
  for (const { path, time } of scene.deletions()) {
    const [answer] = scene.proxy.seen((it) => it.path === `${path}/status` && it.body.includes('"Pulled"'));
    expect(answer.time).toBeLessThanOrEqual(time);
  }
  expect(scene.requests().filter(({ status }) => status === 200)).toHaveLength(3);
});

it('halts on an image that does not exist while the old pods serve, and goes on once it does', async () => {
  const scene = await startScene(BOTH);
  scene.endPulls('image-pull-failure');
  await scene.release('v2');
  await eventually(async () => expect((await scene.state()).halted).toBe('too-many-failures'));
  await eventually(async () =>
    expect((await scene.events('PrePullFailed'))[0].message).toMatch(/ImagePullBackOff.*v2/),
  );
  await scene.expectServing('v1');
  expect((await scene.pods()).map((pod) => pullOf(pod).status)).toEqual(['False', 'False', 'False']);
  expect(scene.deletions()).toEqual([]);

  scene.endPulls('succeed');
  await scene.expectServing('v2');
});

it('drops the downloads of a template that is replaced', async () => {
  const scene = await startScene(BOTH);
  for (const image of ['v2', 'v3']) {
    await scene.release(image);
    await eventually(async () =>
      expect((await scene.jobs()).map(({ spec }) => imageOf(spec.template))).toEqual([image, image, image]),
    );
  }
});

it('waits, and warns once, while the preheat controller is off', async () => {
  const scene = await startScene([daemonPodUpdater]);
  await scene.release('v2');
  await eventually(async () => expect(await scene.events('PrePullUnavailable')).toHaveLength(1));
  await scene.replan();
  expect(await scene.events('PrePullUnavailable')).toMatchObject([{ type: 'Warning', count: 1 }]);
  expect([...scene.requests(), ...scene.deletions()]).toEqual([]);
});
