import { YurtStaticSets } from '@yurt/apis';
import { ConfigMaps, mergePatch, Namespaces, Pods, ref } from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import { eventually, grantRights, installCrds, pod, startControlPlane, startFaultProxy } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { HASH_ANNOTATION, yurtStaticSet } from '../src/index.ts';
import { renderManifest } from '../src/manifest.ts';
import { workerFor } from '../src/worker.ts';
import { createScene } from './scene.ts';
import { RELEASES, UPSTREAM_HASH, upstreamConfigMap, upstreamSet, upstreamStatus } from './upstream-fixtures.ts';

const USER = 'static-sets';
const OWN_HASH = /^[\da-f]{12}$/;
const OTA = { upgradeStrategy: { type: 'ota' } };
const rounds = (maxUnavailable) => ({ upgradeStrategy: { type: 'AdvancedRollingUpdate', maxUnavailable } });

let plane;
let client;
let proxy;
beforeAll(async () => {
  plane = await startControlPlane({
    apiServerArgs: ['--enable-admission-plugins=OwnerReferencesPermissionEnforcement', '--allow-privileged=true'],
  });
  ({ client } = plane);
  [proxy] = await Promise.all([
    startFaultProxy(plane),
    installCrds(plane),
    grantRights(plane, USER, yurtStaticSet.permissions),
  ]);
});
afterAll(() => plane?.stop());

async function start() {
  const kubeconfig = await proxy.kubeconfigFor({ user: USER });
  return startControllers({ kubeconfig, controllers: [yurtStaticSet], flags: { 'node-servant-image': 'servant:v9' } });
}

async function startForTest() {
  const manager = await start();
  onTestFinished(() => {
    proxy.releaseAll();
    return manager.stop();
  });
  return manager;
}

/** The writes in a scene that the API server carried out, events aside, such as `POST pods`. */
const writesIn = ({ namespace }) =>
  proxy
    .seen({ write: true, path: new RegExp(`/${namespace}/(?!events)`) })
    .filter(({ status }) => status < 300)
    .map(({ method, path }) => `${method} ${path.split(`/${namespace}/`)[1]}`);

/** The manager is idle, and has been since the last look. */
async function untilIdle({ registry }) {
  let before;
  await eventually(
    async () => {
      const sum = async (name) =>
        (await registry.getSingleMetric(name).get()).values.reduce((all, { value }) => all + value, 0);
      const [last, runs] = [before, await sum('controller_runtime_reconcile_total')];
      before = runs;
      expect(runs).toBeGreaterThan(0);
      expect([runs, await sum('workqueue_depth'), await sum('controller_runtime_active_workers')]).toEqual([
        last,
        0,
        0,
      ]);
    },
    { intervalMs: 50 },
  );
}

describe.concurrent('a running manager', () => {
  let manager;
  beforeAll(async () => (manager = await start()) && undefined);
  afterAll(() => manager.stop());

  it('keeps a ConfigMap with one key for as long as the set exists', async () => {
    const scene = await createScene(plane, 1);
    await scene.createSet();
    await scene.expectStatus({ totalNumber: 0, readyNumber: 0, upgradedNumber: 0 });
    const { hash, data, metadata } = await scene.expectConfigMap();
    expect(hash).toMatch(OWN_HASH);
    expect([metadata.labels, metadata.ownerReferences]).toEqual([undefined, undefined]);
    await scene.addMirror(0, hash);

    await scene.patchSet({ staticPodManifest: 'b' });
    const isRight = (found) => expect([found.hash, found.data]).toEqual([hash, { b: data.yurthub }]);
    await scene.expectConfigMap(isRight);
    for (const damage of [{ data: { a: 'x' }, binaryData: { c: 'eA==' } }, { metadata: { annotations: null } }]) {
      await client.patch(ConfigMaps, scene.configMap, mergePatch(damage));
      await scene.expectConfigMap(isRight);
    }
    await scene.expectStatus({ totalNumber: 1, readyNumber: 1, upgradedNumber: 1 });

    await client.delete(YurtStaticSets, scene.set);
    await eventually(async () => expect(await client.find(ConfigMaps, scene.configMap)).toBeUndefined());
    expect(writesIn(scene).filter((write) => write.includes('pods'))).toEqual([]);
  });

  it('offers updates in OTA mode, and takes offers back', async () => {
    const scene = await createScene(plane, 2, { unready: [1] });
    await scene.createSet(OTA);
    const { hash } = await scene.expectConfigMap();
    await scene.addMirrors((number) => (number === 0 ? hash : 'old'));
    await scene.expectOffers(['False', 'True']);
    await scene.release('2');
    await scene.expectOffers(['True', 'True']);
    await scene.release(null);
    await scene.expectOffers(['False', 'True']);
    await scene.patchSet(rounds(0));
    await scene.expectOffers(['False', 'False']);
    expect(writesIn(scene)).not.toContain('POST pods');
  });

  it('compares a pod without a hash with the template, and reads it once', async () => {
    const scene = await createScene(plane, 3);
    await scene.addMirror(0);
    await scene.addMirror(1, undefined, (it) => ({
      ...it,
      metadata: { ...it.metadata, labels: { ...it.metadata.labels, a: 'b' } },
    }));
    await client.create(
      Pods,
      pod({ name: `yurt-hub-${scene.nodeName(2)}`, namespace: scene.namespace, nodeName: scene.nodeName(2) }),
    );
    await scene.createSet(OTA);
    await scene.expectStatus({ totalNumber: 2, upgradedNumber: 1 });
    await client.delete(Pods, ref(`yurt-hub-${scene.nodeName(2)}`, scene.namespace), { gracePeriodSeconds: 0 });
    await scene.expectOffers(['False', 'True']);
    expect(proxy.seen({ method: 'GET', path: `/${scene.namespace}/pods/` })).toHaveLength(2);
  });

  it('reports a stored spec that is unfit, and touches nothing', async () => {
    const scene = await createScene(plane, 1);
    await scene.addMirrors(() => 'old');
    await scene.createSet({ staticPodManifest: 'my pod' });
    expect(await scene.expectWarning('InvalidSpec')).toMatch(/staticPodManifest/i);
    expect(writesIn(scene)).toEqual([]);
    await scene.patchSet({ staticPodManifest: '__proto__' });
    await scene.expectWorkers([0]);
    expect(Object.keys((await scene.expectConfigMap()).data)).toEqual(['__proto__']);
  });

  it('says so when workers are refused, and still counts', async () => {
    const scene = await createScene(plane, 1);
    await scene.addMirrors(() => 'old');
    const labels = { 'pod-security.kubernetes.io/enforce': 'baseline' };
    await client.patch(Namespaces, ref(scene.namespace), mergePatch({ metadata: { labels } }));
    await scene.createSet();
    expect(await scene.expectWarning('RequestRefused')).toContain('PodSecurity');
    await scene.expectStatus({ totalNumber: 1, upgradedNumber: 0 });
    await client.delete(YurtStaticSets, scene.set);
  });

  it('names workers validly however long the other names are', async () => {
    const namespace = await plane.createNamespace();
    const set = upstreamSet('v1.7', namespace, 's'.repeat(100));
    set.metadata.uid = 'uid';
    const nodes = ['a', 'b'].flatMap((end) => ['', 'n'].map((start) => `${start}${'n.'.repeat(70)}${end}`));
    const created = await Promise.all(
      nodes.map((node) =>
        client.create(Pods, workerFor({ set, node, hash: '0123456789ab', image: 'i' }), { dryRun: true }),
      ),
    );
    expect(new Set(created.map(({ metadata }) => metadata.name)).size).toBe(4);
  });

  it('writes YAML from which kubectl reads the same strings', async () => {
    const words = String.raw`on No y ~ null 0755 0o17 0X1f 0b-1 1e3 1_000 +1 .5 . .inf 1:30 2001-01-01 << = - a:b *a #a 12e345678901`;
    const args = [
      ...words.split(' '),
      '',
      ' a',
      'a: b',
      'a #b',
      'a\nb\n',
      '\ta',
      'a\u0085b',
      'a\u2028b',
      '\u007f',
      'é😀',
      '"\'\\',
      'x '.repeat(99),
    ];
    const set = upstreamSet('v1.7', 'edge');
    const nodeSelector = Object.fromEntries(words.split(' ').map((word) => [word, word]));
    set.spec.template.spec = { nodeSelector, containers: [{ name: 'a', image: 'a', args }] };
    const input = renderManifest(set, '123456789012');
    const read = JSON.parse(await plane.kubectl(['label', '--local', '-f-', 'a=b', '-ojson'], { input }));
    expect(read.spec).toMatchObject(set.spec.template.spec);
    expect(read.metadata.annotations).toEqual({ [HASH_ANNOTATION]: '123456789012' });
  });
});

// Which nodes go first depends on what is cached, so each manager starts after its scene and lists all of it.
describe('rounds', () => {
  it("goes past a node whose worker's name is taken, and says so", async () => {
    const scene = await createScene(plane, 2);
    await scene.addMirrors(() => 'old');
    const set = await scene.createSet(rounds(0));
    await startForTest();
    const { hash } = await scene.expectConfigMap();
    const { metadata, spec } = workerFor({ set, node: scene.nodeName(0), hash, image: 'i' });
    await client.create(Pods, { metadata: { ...metadata, ownerReferences: [] }, spec });
    await scene.patchSet(rounds(1));
    await scene.expectWorkers([0, 1]);
    expect(await scene.expectWarning('WorkerNameTaken')).toContain(metadata.name);
  });

  it('goes in rounds, and takes up nodes that return', async () => {
    const scene = await createScene(plane, 11, { unready: [0, 5] });
    await scene.addMirrors(() => 'old');
    await scene.createSet();
    await startForTest();
    await scene.expectWorkers([1, 2]);
    for (const round of [[1, 2], [3, 4], [6, 7], [8, 9], [10]]) {
      const [first, ...rest] = await scene.expectWorkers(round);
      await scene.finish(first);
      if (rest.length === 0) continue;
      await scene.expectWorkers(round.slice(1));
      await scene.finish(rest[0]);
    }
    await scene.expectWorkers([]);
    await scene.expectStatus({ totalNumber: 11, readyNumber: 11, upgradedNumber: 9 });
    await scene.setNodeReady(5);
    await scene.expectWorkers([5]);
    await eventually(() => expect(writesIn(scene).filter((write) => write === 'POST pods')).toHaveLength(10));
  });

  it('halts at a failed worker until the template changes', async () => {
    const scene = await createScene(plane, 3);
    await scene.addMirrors(() => 'old');
    await scene.createSet(rounds(2));
    await startForTest();
    const [failing, other] = await scene.expectWorkers([0, 1]);
    await scene.setPhase(failing, 'Failed');
    expect(await scene.expectWarning('YurtStaticSet Upgrade Failed')).toContain(failing.metadata.name);
    await scene.finish(other);
    await scene.expectStatus({ totalNumber: 3, upgradedNumber: 1 });
    await scene.expectWorkers([0]);

    await scene.release('2');
    const [again] = await scene.expectWorkers([0, 1]);
    expect(again.metadata.annotations).not.toEqual(failing.metadata.annotations);
  });
});

describe('a manager that starts', () => {
  async function inherit(release, total, upgraded) {
    const scene = await createScene(plane, total, { release });
    const set = await scene.createSet(rounds(2));
    await client.patch(YurtStaticSets, set, mergePatch({ status: upstreamStatus(total, upgraded) }), {
      subresource: 'status',
    });
    const { data } = await client.create(ConfigMaps, upstreamConfigMap(release, scene.namespace));
    await scene.addMirrors((number) => (number < upgraded ? UPSTREAM_HASH : 'bbbb'));
    return { ...scene, data, uid: set.metadata.uid };
  }

  it.each(RELEASES)('takes over from %s without a restart, and writes nothing the second time', async (release) => {
    const scene = await inherit(release, 2, 2);
    const first = await startForTest();
    await scene.expectStatus({ totalNumber: 2, readyNumber: 2, upgradedNumber: 2 });
    await untilIdle(first);
    await first.stop();
    const writes = ['PATCH yurtstaticsets/yurt-hub', 'PATCH yurtstaticsets/yurt-hub/status'];
    expect(writesIn(scene)).toEqual(writes);
    expect(await scene.record()).toContain(UPSTREAM_HASH);
    expect(await client.list(Pods, { namespace: scene.namespace })).toHaveLength(2);

    const reads = () => proxy.seen({ method: 'GET', path: `/${scene.namespace}/configmaps/` }).length;
    const before = reads();
    const second = await startForTest();
    await eventually(() => expect(reads()).toBeGreaterThan(before));
    await untilIdle(second);
    expect(writesIn(scene)).toEqual(writes);
  });

  it('goes on with a rollout under its hash, which outlives the ConfigMap but not the template', async () => {
    const scene = await inherit('v1.6', 5, 3);
    await startForTest();
    const workers = await scene.expectWorkers([3, 4]);
    const [node, manifests] = [scene.nodeName(3), '/etc/kubernetes/manifests/'];
    expect(workers[0]).toMatchObject({
      metadata: {
        name: `yss-upgrade-worker-yurt-hub-${node}-5d8f7c9b64`,
        ownerReferences: [{ kind: 'YurtStaticSet', uid: scene.uid, controller: true, blockOwnerDeletion: true }],
      },
      spec: { hostPID: true, hostNetwork: true, restartPolicy: 'Never' },
    });
    expect(workers[0].spec.containers[0]).toMatchObject({
      image: 'servant:v9',
      securityContext: { privileged: true },
      command: ['/bin/sh', '-c'],
      args: [
        `/usr/local/bin/node-servant static-pod-upgrade --name=yurt-hub-${node} --namespace=${scene.namespace} --manifest=yurthub --hash=5d8f7c9b64 --mode=AdvancedRollingUpdate`,
      ],
      volumeMounts: [{ name: 'hostpath', mountPath: manifests }, { name: 'configmap', mountPath: '/data' }, {}],
    });
    expect(workers[0].spec.volumes).toMatchObject([
      { hostPath: { path: manifests } },
      { configMap: { name: 'yurt-static-set-yurt-hub' } },
      {},
    ]);
    expect(await scene.expectConfigMap()).toMatchObject({ hash: UPSTREAM_HASH, data: scene.data });
    await Promise.all(workers.map(scene.finish));
    await scene.expectWorkers([]);

    await client.delete(ConfigMaps, scene.configMap);
    expect((await scene.expectConfigMap()).hash).toBe(UPSTREAM_HASH);
    await scene.expectStatus({ upgradedNumber: 5 });
    expect(writesIn(scene).filter((write) => write === 'POST pods')).toHaveLength(2);
    await scene.release('2');
    await scene.expectWorkers([0, 1]);
    expect((await scene.expectConfigMap()).hash).toMatch(OWN_HASH);
  });

  it('rests nothing on a record that it cannot store, and warns of an edited manifest', async () => {
    const scene = await inherit('v1.7', 1, 0);
    const data = { yurthub: scene.data.yurthub.replace('--v=2', '--v=4') };
    await client.patch(ConfigMaps, scene.configMap, mergePatch({ data }));
    const record = { method: 'PATCH', path: new RegExp(`/${scene.namespace}/yurtstaticsets/yurt-hub$`) };
    const outage = proxy.respond(record, { status: 500 });
    await startForTest();
    await eventually(() => expect(proxy.seen(record).length).toBeGreaterThan(2));
    expect(writesIn(scene)).toEqual([]);
    outage.release();
    await scene.expectWarning('ManifestDiffers');
    await scene.expectWorkers([0]);
    expect(await scene.expectConfigMap()).toMatchObject({ hash: UPSTREAM_HASH, data });
  });

  it('starts no second round while its cache lacks the first', async () => {
    const scene = await createScene(plane, 3, { unready: [0] });
    await scene.addMirrors(() => 'old');
    await scene.createSet(rounds(0));
    const manager = await startForTest();
    await scene.expectStatus({ totalNumber: 3 });
    await eventually(() => expect(proxy.liveWatches({ path: '/pods' })).toHaveLength(1));
    proxy.freezeWatches({ path: '/pods' });
    await scene.patchSet(rounds(1));
    const [worker] = await scene.expectWorkers([1]);

    const lists = () => proxy.seen({ method: 'GET', path: new RegExp(`/${scene.namespace}/pods$`) }).length;
    const afterAnotherLook = async (change) => {
      await change();
      const before = lists();
      await eventually(() => expect(lists()).toBeGreaterThan(before));
      await untilIdle(manager);
    };
    await afterAnotherLook(() => scene.setNodeReady(0));
    await scene.expectWorkers([1]);

    // As if another leader had seen the round through.
    await scene.finish(worker);
    await client.patch(
      Pods,
      ref(`yurt-hub-${scene.nodeName(0)}`, scene.namespace),
      mergePatch({ metadata: { annotations: worker.metadata.annotations } }),
    );
    await client.delete(Pods, worker);
    await afterAnotherLook(() => scene.patchSet(rounds('1%')));
    expect(writesIn(scene).filter((write) => write === 'POST pods')).toHaveLength(1);
    proxy.releaseAll();
    await scene.expectWorkers([2]);
  });

  it("deletes the ConfigMap of a set that went while none ran, but not a stranger's nor a new set's", async () => {
    const scene = await createScene(plane, 0);
    const { namespace } = scene;
    const orphan = await client.create(ConfigMaps, upstreamConfigMap('v1.7', namespace, 'gone'));
    await client.create(ConfigMaps, { metadata: { name: 'yurt-static-set-stranger', namespace } });
    const manager = await startForTest();
    await eventually(async () => expect(await client.find(ConfigMaps, orphan)).toBeUndefined());

    await eventually(() => expect(proxy.liveWatches({ path: '/yurtstaticsets' })).toHaveLength(1));
    proxy.freezeWatches({ path: '/yurtstaticsets' });
    await scene.createSet();
    await client.create(ConfigMaps, upstreamConfigMap('v1.7', namespace));
    await eventually(() => expect(proxy.seen({ path: `/${namespace}/yurtstaticsets/yurt-hub` })).not.toEqual([]));
    await untilIdle(manager);
    expect(writesIn(scene)).toEqual(['DELETE configmaps/yurt-static-set-gone']);
  });
});
