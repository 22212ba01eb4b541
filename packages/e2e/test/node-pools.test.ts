import { NodeBuckets, NodePools } from '@yurt/apis';
import {
  ClusterRoles,
  ConfigMaps,
  CustomResourceDefinitions,
  defineResource,
  Endpoints,
  EndpointSlices,
  ignoreNotFound,
  mergePatch,
  Nodes,
  ref,
  Services,
} from '@yurt/kube';
import { eventually, installCrds, isWrite, node, startControlPlane, type ControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { CHART } from '../src/chart.ts';
import { startManager } from '../src/manager.ts';

const HOST_NETWORK = 'nodepool.openyurt.io/hostnetwork';
const TOPOLOGY = 'openyurt.io/topologyKeys';
const CARRIED = 'yurt-manager/v1beta2-fields';
const STATUS = { subresource: 'status' };
const SHARED = [
  { group: '', version: 'v1', resource: 'services' },
  { group: 'discovery.k8s.io', version: 'v1', resource: 'endpointslices' },
];
const [Alpha, Beta] = ['v1alpha1', 'v1beta1'].map((version) =>
  defineResource({
    apiVersion: `apps.openyurt.io/${version}`,
    kind: 'NodePool',
    plural: 'nodepools',
    namespaced: false,
  }),
);

// The tests take turns, each with the cluster that the last one left: no CRDs, then OpenYurt's objects, then ours.
let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane({ audit: true });
});
afterAll(() => plane.stop());

const stored = (name) => plane.client.get(NodePools, ref(name));

async function createService(name, annotations = {}) {
  const metadata = { name, namespace: 'default' };
  await plane.client.create(Endpoints, { metadata });
  await plane.client.create(EndpointSlices, {
    metadata: { ...metadata, labels: { 'kubernetes.io/service-name': name } },
    addressType: 'IPv4',
    endpoints: [],
  });
  return plane.client.create(Services, { metadata: { ...metadata, annotations }, spec: { ports: [{ port: 80 }] } });
}

async function createMember(name, pool, address, { labels = {}, annotations = {} } = {}) {
  const status = { conditions: [{ type: 'Ready', status: 'True' }], addresses: [{ type: 'InternalIP', address }] };
  await plane.client.create(
    Nodes,
    node({ name, labels: { 'apps.openyurt.io/nodepool': pool, ...labels }, annotations, status }),
  );
}

/** Resolves once each pool controller has run, and none has work left. */
function settled(manager) {
  const names = ['nodepool', 'node-bucket', 'hubleader', 'hubleaderconfig', 'hubleaderrbac'];
  const topology = ['service-topology-endpoints', 'service-topology-endpointslice'];
  return manager.child.waitUntil(async () => {
    const metrics = await manager.metrics();
    for (const controller of [...names, ...topology].map((name) => `${name}-controller`)) {
      expect(
        metrics.value('controller_runtime_reconcile_total', { controller, result: 'success' }),
        controller,
      ).toBeGreaterThan(0);
      expect(metrics.value('controller_runtime_active_workers', { controller }), controller).toBe(0);
      expect(metrics.value('workqueue_depth', { name: controller }), controller).toBe(0);
    }
  });
}

it('runs the other controllers while the CRDs are missing, and the rest once they are applied', async () => {
  const service = await createService('early');
  const manager = await startManager(plane, { namespace: await plane.createNamespace(), crds: false });
  await Promise.all([manager.ready(), manager.logged('became leader')]);
  await manager.child.waitForLine('is its CRD installed?');
  let edits = 0;
  await manager.child.waitUntil(async () => {
    await plane.client.patch(
      Services,
      service,
      mergePatch({ metadata: { annotations: { [TOPOLOGY]: `${++edits}` } } }),
    );
    expect((await plane.client.get(Endpoints, service)).metadata.annotations).toHaveProperty([
      'openyurt.io/update-trigger',
    ]);
  });

  await installCrds(plane);
  await plane.client.create(NodePools, { metadata: { name: 'late' }, spec: { type: 'Edge' } });
  await manager.child.waitUntil(async () => {
    expect((await stored('late')).status).toEqual({ readyNodeNum: 0, unreadyNodeNum: 0 });
    await plane.client.get(ConfigMaps, ref('leader-hub-late', 'kube-system'));
    expect((await plane.client.get(Beta, ref('late'))).spec).toEqual({ type: 'Edge' });
  });
  await manager.child.stop();
  await plane.client.delete(NodePools, ref('late'));
});

describe("a cluster that OpenYurt's manager has run", () => {
  beforeAll(async () => {
    const labels = { site: 'north' };
    const pool = await plane.client.create(NodePools, {
      metadata: { name: 'north', labels: { 'nodepool.openyurt.io/type': 'edge' } },
      spec: {
        type: 'Edge',
        labels,
        interConnectivity: true,
        enableLeaderElection: true,
        leaderElectionStrategy: 'random',
        leaderReplicas: 3,
        poolScopeMetadata: SHARED,
      },
    });
    const nodes = ['n1', 'n2', 'n3', 'n4'];
    const annotations = { 'nodepool.openyurt.io/previous-attributes': JSON.stringify({ labels }) };
    const addressOf = (name) => `192.0.2.${name.slice(1)}`;
    for (const name of nodes) await createMember(name, 'north', addressOf(name), { labels, annotations });
    const leaderEndpoints = ['n4', 'n1', 'n3'].map((nodeName) => ({ nodeName, address: addressOf(nodeName) }));
    const status = {
      nodes,
      readyNodeNum: 4,
      unreadyNodeNum: 0,
      leaderEndpoints,
      leaderNum: 3,
      leaderLastElectedTime: '2025-01-02T03:04:05Z',
    };
    await plane.client.patch(NodePools, pool, mergePatch({ status }), STATUS);

    const owner = { apiVersion: NodePools.apiVersion, kind: 'NodePool', name: 'north', uid: pool.metadata.uid };
    await plane.client.create(NodeBuckets, {
      metadata: {
        name: 'north-x7k2qp',
        labels: { 'openyurt.io/pool-name': 'north' },
        ownerReferences: [{ ...owner, controller: true, blockOwnerDeletion: true }],
      },
      numNodes: 4,
      nodes: nodes.toReversed().map((name) => ({ name })),
    });
    await plane.client.create(ConfigMaps, {
      metadata: {
        name: 'leader-hub-north',
        namespace: 'kube-system',
        labels: { 'openyurt.io/configmap-name': 'leader-hub-north' },
        ownerReferences: [owner],
      },
      data: {
        leaders: 'n1/192.0.2.1,n3/192.0.2.3,n4/192.0.2.4',
        'pool-scoped-metadata': '/v1/services,discovery.k8s.io/v1/endpointslices',
        interconnectivity: 'true',
        'enable-leader-election': 'true',
      },
    });
    const rules = SHARED.map(({ group, resource }) => ({
      apiGroups: [group],
      resources: [resource],
      verbs: ['list', 'watch'],
    }));
    await plane.client.delete(ClusterRoles, ref('yurt-hub-multiplexer')).catch(ignoreNotFound);
    await plane.client.create(ClusterRoles, { metadata: { name: 'yurt-hub-multiplexer' }, rules });
    await createService('local', { [TOPOLOGY]: 'openyurt.io/nodepool' });
    // Upstream leaves a pool that never had a member without a status.
    await plane.client
      .create(NodePools, {
        metadata: { name: 'empty', labels: { 'nodepool.openyurt.io/type': 'cloud' } },
        spec: { type: 'Cloud', leaderElectionStrategy: 'random', leaderReplicas: 1, poolScopeMetadata: SHARED },
      })
      .then(({ metadata: { uid } }) =>
        plane.client.create(ConfigMaps, {
          metadata: {
            name: 'leader-hub-empty',
            namespace: 'kube-system',
            labels: { 'openyurt.io/configmap-name': 'leader-hub-empty' },
            ownerReferences: [{ ...owner, name: 'empty', uid }],
          },
          data: {
            leaders: '',
            'pool-scoped-metadata': '/v1/services,discovery.k8s.io/v1/endpointslices',
            interconnectivity: 'false',
            'enable-leader-election': 'false',
          },
        }),
      );
  });

  /** Gives what a manager changes from its start to its stop, apart from its lock and events. */
  async function changesOfOneRun(until = async () => {}) {
    const since = Date.now();
    const replica = await startManager(plane, { crds: false });
    await replica.ready();
    await replica.child.waitUntil(until);
    await settled(replica);
    await replica.child.stop();
    const writes = await plane.auditLog(
      (it) => it.receivedAt > since && it.user.endsWith(':kube-system:yurt-manager') && isWrite(it) && it.status < 300,
    );
    const changes = writes.filter(({ resource }) => resource !== 'leases' && resource !== 'events');
    return [
      ...new Set(changes.map((it) => [it.resource, it.name, it.subresource].filter(Boolean).join('/'))),
    ].toSorted();
  }

  it('gains only pool name labels, zero counts and what the manager keeps for itself', async () => {
    const before = await stored('north');
    const changes = await changesOfOneRun(async () => {
      for (const name of ['north', 'empty'])
        expect((await stored(name)).metadata.labels['openyurt.io/pool-name']).toBe(name);
      expect((await stored('empty')).status).toEqual({ readyNodeNum: 0, unreadyNodeNum: 0 });
    });
    const isOwn = (change) => /^[a-z]+\/yurt-manager-/.test(change);
    expect(changes.filter((change) => !isOwn(change))).toEqual([
      'customresourcedefinitions/nodepools.apps.openyurt.io',
      'customresourcedefinitions/yurtappsets.apps.openyurt.io',
      'nodepools/empty',
      'nodepools/empty/status',
      'nodepools/north',
    ]);
    const { spec, status } = await stored('north');
    expect({ spec, status }).toEqual({ spec: before.spec, status: before.status });
  });

  it('gets no write from a second start', async () => {
    expect(await changesOfOneRun()).toEqual([]);
  });

  describe('through older versions', () => {
    beforeAll(async () => {
      const manager = await startManager(plane);
      await manager.ready();
      await eventually(() => plane.client.get(Beta, ref('north')));
    });

    it('makes a pool with the defaults and its host network, and keeps the selector out of its spec', async () => {
      const selector = { matchLabels: { site: 'old' } };
      await plane.client.create(Alpha, {
        metadata: { name: 'old', annotations: { [HOST_NETWORK]: 'TRUE' } },
        spec: { selector },
      });
      const { metadata, spec } = await stored('old');
      expect(spec).toEqual({
        type: 'Edge',
        hostNetwork: true,
        leaderElectionStrategy: 'random',
        leaderReplicas: 1,
        poolScopeMetadata: SHARED,
      });
      expect(metadata.annotations).toEqual({
        [HOST_NETWORK]: 'TRUE',
        'yurt-manager/v1alpha1-selector': JSON.stringify(selector),
      });
      expect((await plane.client.get(Alpha, ref('old'))).spec).toEqual({ type: 'Edge', selector });
    });

    it('keeps the election and its leaders through a label, a server-side apply and a status write', async () => {
      const before = await stored('north');
      await plane.kubectl(['label', 'nodepools.v1beta1.apps.openyurt.io', 'north', 'tier=gold']);
      for (const labels of [{ applied: 'once' }, { again: 'yes' }]) {
        const input = JSON.stringify({
          apiVersion: Beta.apiVersion,
          kind: 'NodePool',
          metadata: { name: 'north', labels },
        });
        await plane.kubectl(['apply', '--server-side', '--validate=false', '--filename=-'], { input });
      }
      await plane.client.patch(Alpha, before, mergePatch({ status: { readyNodeNum: 4 } }), STATUS);

      const { metadata, spec, status } = await stored('north');
      expect(metadata.labels).toEqual({ ...before.metadata.labels, tier: 'gold', again: 'yes' });
      expect([metadata.annotations, spec, status]).toEqual([undefined, before.spec, before.status]);
    });

    it('validates an edited annotation like any other change, and takes no status from it', async () => {
      const before = await stored('north');
      const carried = JSON.parse((await plane.client.get(Beta, before)).metadata.annotations[CARRIED]);
      const write = (changes) =>
        plane.client.patch(
          Beta,
          before,
          mergePatch({ metadata: { annotations: { [CARRIED]: JSON.stringify({ ...carried, ...changes }) } } }),
        );

      await expect(write({ spec: { ...carried.spec, interConnectivity: false } })).rejects.toThrow(
        'spec.interConnectivity',
      );
      await expect(write({ spec: { ...carried.spec, leaderElectionStrategy: 'vote' } })).rejects.toThrow(
        'spec.leaderElectionStrategy',
      );
      const written = await write({ status: { leaderEndpoints: [{ nodeName: 'other', address: '192.0.2.99' }] } });
      expect(JSON.parse(written.metadata.annotations[CARRIED]).status).toEqual(carried.status);
      expect((await stored('north')).status).toEqual(before.status);
    });

    it('works again after the CRDs are replaced', async () => {
      await plane.kubectl(['replace', '--validate=false', `--filename=${CHART}/crds`]);
      await eventually(async () => {
        const { spec } = await plane.client.get(CustomResourceDefinitions, ref('nodepools.apps.openyurt.io'));
        expect(spec.conversion.webhook.clientConfig).toEqual({ url: expect.any(String), caBundle: expect.any(String) });
        await plane.client.get(Beta, ref('north'));
      });
    });
  });

  it.each([
    [
      'np',
      /^NAME +TYPE +READYNODES +NOTREADYNODES +LEADERNODES +LEADERELECTIONAGE +AGE\nnorth +Edge +4 +0 +3 +\d\w+ +\d/,
    ],
    ['nodepools.v1beta1.apps.openyurt.io', /^NAME +TYPE +READYNODES +NOTREADYNODES +AGE\nnorth +Edge +4 +0 +\d/],
    ['nodepools.v1alpha1.apps.openyurt.io', /^NAME +TYPE +READYNODES +NOTREADYNODES +AGE\nnorth +Edge +4 +0 +\d/],
    ['nb', /^NAME +NUM-NODES +AGE\nnorth-x7k2qp +4 +\d/],
  ])('prints the columns of %s', async (resource, table) => {
    expect(await plane.kubectl(['get', resource, '--selector=openyurt.io/pool-name=north'])).toMatch(table);
  });

  it.each([
    ['nodepool.spec.leaderReplicas', 'How many leaders to elect'],
    ['nodebucket.numNodes', 'How many nodes this bucket lists'],
  ])('explains %s', async (field, description) => {
    expect(await plane.kubectl(['explain', field])).toContain(description);
  });
});
