import path from 'node:path';
import { NodePools, YurtAppSets, YurtStaticSets } from '@yurt/apis';
import { conditionOf, ConfigMaps, DaemonSets, defineResource, Deployments, Pods, ref } from '@yurt/kube';
import { StatefulSets, strategicPatch } from '@yurt/kube';
import { eventually, installCrds, isWrite, run, startControlPlane, startFleet, type ControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { executable, startManager } from '../src/manager.ts';
import { ServiceTunnel } from '../src/service-tunnel.ts';
import { fileOf, inherit, mirrorPod, NODE, POOL, REVISION, STATIC_HASH } from './inherited-sets.ts';

const EXAMPLES = path.resolve(import.meta.dirname, '../../../docs/examples');
const MANAGER = 'system:serviceaccount:kube-system:yurt-manager';
const MEMBER_OF = 'apps.openyurt.io/nodepool';
const INHERITED = ['1.6', '1.7'].flatMap((release) =>
  ['Deployment', 'StatefulSet', 'YurtStaticSet'].map((kind) => ({ release, kind, namespace: '' })),
);

let plane: ControlPlane;
let fleet, manager;
beforeAll(async () => {
  // Pods are being created while the webhooks still name the Service.
  const services = await ServiceTunnel.start();
  plane = await startControlPlane({
    audit: true,
    apiServerEnv: services.apiServerEnv,
    controllers: ['daemonset', 'deployment', 'replicaset', 'statefulset'],
  });
  plane.beforeStop(async () => services.stop());
  await installCrds(plane);
  await plane.client.create(NodePools, { metadata: { name: POOL }, spec: { type: 'Edge' } });
  fleet = await startFleet(plane, { nodes: [{ name: NODE, labels: { [MEMBER_OF]: POOL } }] });
  for (const inherited of INHERITED) {
    inherited.namespace = await plane.createNamespace();
    await inherit(plane.client, inherited);
  }

  manager = await startManager(plane);
  await Promise.all([manager.ready(), manager.logged('became leader')]);
  // The API server takes a moment to learn each address and the CA.
  await eventually(() => apply(fileOf('Deployment', 'default'), '--dry-run=server'));
  await eventually(() => apply(fileOf('YurtStaticSet', 'default'), '--dry-run=server'));
});
afterAll(() => plane.stop());

const apply = (file, ...flags) =>
  plane.kubectl(['apply', '--warnings-as-errors', '--filename=-', ...flags], { input: JSON.stringify(file) });
const podsOf = async (namespace, prefix) =>
  (await plane.client.list(Pods, { namespace })).filter(({ metadata }) => metadata.name.startsWith(prefix));
const workersIn = (namespace) => podsOf(namespace, 'yss-upgrade-worker-');

async function byPool(resource, namespace) {
  const workloads = await plane.client.list(resource, { namespace });
  return Object.fromEntries(workloads.map((it) => [it.metadata.labels['apps.openyurt.io/pool-name'], it.spec]));
}

describe.concurrent("a set that OpenYurt's manager left", () => {
  const WATCHED = ['deployments', 'statefulsets', 'controllerrevisions', 'configmaps', 'pods'];

  async function writesIn(namespace) {
    const writes = await plane.auditLog((it) => it.user === MANAGER && it.namespace === namespace && isWrite(it));
    // The webhooks validate a template by a dry run.
    const stored = writes.filter(({ resource, uri }) => WATCHED.includes(resource) && !uri.includes('dryRun='));
    return stored.map(({ verb, resource }) => `${verb} ${resource}`);
  }

  /** A pass writes the status after all else, so a current status means that it has had its say. */
  const reconciled = (resource, namespace, counts) =>
    manager.child.waitUntil(async () => {
      const set = await plane.client.get(resource, ref('app', namespace));
      expect(set.status).toMatchObject({ ...counts, observedGeneration: set.metadata.generation });
      return set;
    });

  it.for(INHERITED.filter(({ kind }) => kind !== 'YurtStaticSet'))(
    'keeps its $kind from $release through an unchanged apply, updates it on a change, and undoes that',
    async ({ kind, namespace }) => {
      const settled = { currentRevision: REVISION, totalWorkloads: 1, readyWorkloads: 1, updatedWorkloads: 1 };
      await reconciled(YurtAppSets, namespace, settled);
      await apply(fileOf(kind, namespace));
      await reconciled(YurtAppSets, namespace, settled);
      expect(await writesIn(namespace)).toEqual([]);

      await apply(fileOf(kind, namespace, { runAsUser: 0 }));
      await reconciled(YurtAppSets, namespace, { currentRevision: expect.not.stringMatching(REVISION) });
      const resource = kind === 'Deployment' ? Deployments : StatefulSets;
      await eventually(async () => {
        expect((await byPool(resource, namespace))[POOL].template.spec.securityContext).toEqual({ runAsUser: 0 });
        expect([...new Set(await writesIn(namespace))]).toEqual([
          'create controllerrevisions',
          expect.stringMatching(`^(update|patch) ${resource.plural}$`),
        ]);
      });

      const undo = ['rollout', 'undo', 'yas/app', `--namespace=${namespace}`, `--kubeconfig=${plane.kubeconfig}`];
      expect(await run(executable('kubectl-yurt'), undo)).toMatchObject({ code: 0 });
      await reconciled(YurtAppSets, namespace, { currentRevision: REVISION });
    },
  );

  it.for(INHERITED.filter(({ kind }) => kind === 'YurtStaticSet'))(
    'keeps its static pod from $release through an unchanged apply, and starts a worker on a change',
    async ({ kind, namespace }) => {
      const settled = { totalNumber: 1, readyNumber: 1, upgradedNumber: 1 };
      await reconciled(YurtStaticSets, namespace, settled);
      await apply(fileOf(kind, namespace));
      await reconciled(YurtStaticSets, namespace, settled);
      expect(await writesIn(namespace)).toEqual([]);

      await apply(fileOf(kind, namespace, { runAsUser: 0 }));
      await reconciled(YurtStaticSets, namespace, { totalNumber: 1, upgradedNumber: 0 });
      const { metadata, spec } = parse(
        (await plane.client.get(ConfigMaps, ref('yurt-static-set-app', namespace))).data.app,
      );
      const hash = metadata.annotations['openyurt.io/static-pod-hash'];
      expect(hash).not.toBe(STATIC_HASH);
      expect(spec.securityContext).toEqual({ runAsUser: 0 });
      await eventually(async () => {
        expect(await workersIn(namespace)).toMatchObject([
          { spec: { nodeName: NODE, containers: [{ args: [expect.stringContaining(`--hash=${hash} `)] }] } },
        ]);
        expect(await writesIn(namespace)).toContain('create pods');
      });
    },
  );
});

describe('the examples', () => {
  const NODES = ['harbour-1', 'harbour-2', 'village-1'];
  let namespace, applied;
  beforeAll(async () => {
    namespace = await plane.createNamespace();
    const flags = ['--warnings-as-errors', `--namespace=${namespace}`, `--filename=${EXAMPLES}`, '--output=name'];
    applied = (await plane.kubectl(['apply', ...flags])).trim().split('\n');
    const labelsOf = (name) => ({
      [MEMBER_OF]: name.split('-')[0],
      'openyurt.io/is-edge-worker': 'true',
      canary: String(name === 'village-1'),
    });
    await fleet.addNodes(NODES.map((name) => ({ name, labels: labelsOf(name) })));
  });

  const allReady = (name) =>
    eventually(async () => {
      const { status } = await plane.client.get(YurtAppSets, ref(name, namespace));
      expect(status).toMatchObject({ totalWorkloads: 2, readyWorkloads: 2, updatedWorkloads: 2 });
    });

  /** Gives a DaemonSet a new image once it runs everywhere. The result reads a condition of each first pod. */
  async function release(name) {
    const pods = await eventually(async () => {
      const ready = (await podsOf(namespace, `${name}-`)).filter((it) => conditionOf(it, 'Ready')?.status === 'True');
      expect(ready.map(({ spec }) => spec!.nodeName!).toSorted()).toEqual(NODES);
      return ready;
    });
    const template = { spec: { containers: [{ name, image: 'app:next' }] } };
    await plane.client.patch(DaemonSets, ref(name, namespace), strategicPatch({ spec: { template } }));
    return async (type) => {
      const now = await Promise.all(pods.map((it) => plane.client.get(Pods, it)));
      return Object.fromEntries(now.map((it) => [it.spec.nodeName, conditionOf(it, type)]));
    };
  }

  it('are those that are checked here', () => {
    expect(applied.map((name) => name.replace(/\..*\//, '/'))).toEqual([
      'nodepool/harbour',
      'nodepool/village',
      'yurtappset/storefront',
      'yurtappset/stock',
      'yurtstaticset/gateway',
      'daemonset/agent',
      'daemonset/kiosk',
    ]);
  });

  it.concurrent("give a pool's labels to its nodes", async () => {
    await eventually(async () => {
      const names = await plane.kubectl(['get', 'nodes', '--selector=example.com/region=north', '--output=name']);
      expect(names).toBe('node/harbour-1\nnode/harbour-2\n');
    });
  });

  it.concurrent('run a tweaked Deployment in each shop', async () => {
    await allReady('storefront');
    const shop = (replicas, image, value) => ({
      replicas,
      template: { spec: { containers: [{ image, env: [{ name: 'SITE', value }] }] } },
    });
    expect(await byPool(Deployments, namespace)).toMatchObject({
      harbour: shop(3, 'nginx:1.28', 'harbour'),
      village: shop(1, 'nginx:1.29', 'village'),
    });
    for (const pool of ['harbour', 'village']) {
      const pods = await podsOf(namespace, `storefront-${pool}-`);
      expect(new Set(pods.map(({ spec }) => spec.nodeName.split('-')[0]))).toEqual(new Set([pool]));
    }
  });

  it.concurrent('run a StatefulSet with a volume in each named pool', async () => {
    await allReady('stock');
    const claims = await plane.kubectl(['get', 'pvc', `--namespace=${namespace}`, '--output=name']);
    expect(claims.match(/(?<=data-stock-)[a-z]+/g)).toEqual(['harbour', 'village']);
  });

  it.concurrent('update a static pod on two nodes at a time', async () => {
    const { data } = await eventually(() => plane.client.get(ConfigMaps, ref('yurt-static-set-gateway', namespace)));
    const manifest = parse(data.gateway);
    expect(manifest.spec.containers).toMatchObject([{ image: 'nginx:1.28', imagePullPolicy: 'IfNotPresent' }]);
    for (const node of NODES) await plane.client.create(Pods, mirrorPod(manifest, node));
    const gateway = ref('gateway', namespace);
    const counted = (counts) =>
      eventually(async () => expect((await plane.client.get(YurtStaticSets, gateway)).status).toMatchObject(counts));
    await counted({ totalNumber: 3, upgradedNumber: 3 });

    const edit = [{ op: 'replace', path: '/spec/template/spec/containers/0/image', value: 'nginx:1.29' }];
    await plane.kubectl([
      'patch',
      'yss/gateway',
      `--namespace=${namespace}`,
      '--type=json',
      '-p',
      JSON.stringify(edit),
    ]);
    await counted({ upgradedNumber: 0 });
    await eventually(async () =>
      expect((await workersIn(namespace)).map(({ spec }) => spec.nodeName)).toEqual(['harbour-1', 'harbour-2']),
    );
  });

  it.concurrent("download a DaemonSet's release to the canary first", async () => {
    const conditions = await release('agent');
    await eventually(async () =>
      expect(await conditions('yurt-manager/PrePulled')).toEqual({
        'village-1': expect.objectContaining({ reason: 'Pulling' }),
      }),
    );
  });

  it.concurrent("offer an OTA DaemonSet's release to every node", async () => {
    const conditions = await release('kiosk');
    await eventually(async () =>
      expect(Object.values(await conditions('PodNeedUpgrade'))).toMatchObject(NODES.map(() => ({ status: 'True' }))),
    );
  });
});

it('runs a YurtAppSet that is written as v1alpha1, and reads it back as that', async () => {
  const apiVersion = 'apps.openyurt.io/v1alpha1';
  const Alpha = defineResource({ apiVersion, kind: 'YurtAppSet', plural: 'yurtappsets', namespaced: true });
  const namespace = await plane.createNamespace();
  const { metadata, spec } = fileOf('Deployment', namespace);
  const { workloadTemplate } = spec.workload;
  const { selector } = workloadTemplate.deploymentTemplate.spec;
  const nodeSelectorTerm = { matchExpressions: [{ key: MEMBER_OF, operator: 'In', values: [POOL] }] };
  const topology = { pools: [{ name: POOL, nodeSelectorTerm, replicas: 2 }] };
  const draft = { metadata, spec: { selector, workloadTemplate, topology, revisionHistoryLimit: 4 } };
  const set = await eventually(() => plane.client.create(Alpha, draft));

  expect((await plane.client.get(YurtAppSets, set)).spec).toMatchObject({
    pools: [POOL],
    workload: { workloadTweaks: [{ pools: [POOL], tweaks: { replicas: 2 } }] },
  });
  await eventually(async () => {
    expect(await byPool(Deployments, namespace)).toMatchObject({ [POOL]: { replicas: 2 } });
    expect(await plane.client.get(Alpha, set)).toMatchObject({
      spec: { selector, topology, revisionHistoryLimit: 4 },
      status: { templateType: 'Deployment', observedGeneration: 1, currentRevision: expect.stringMatching(/^app-/) },
    });
  });
});
