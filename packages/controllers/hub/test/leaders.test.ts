import path from 'node:path';
import { NodeBuckets, NodePools } from '@yurt/apis';
import {
  applyPatch,
  ClusterRoles,
  ConfigMaps,
  Events,
  ignoreNotFound,
  mergePatch,
  Namespaces,
  Nodes,
  ref,
} from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import { eventually, grantRights, installCrds, node, run, startControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { hubLeader, hubLeaderConfig, hubLeaderRbac } from '../src/index.ts';

const controllers = [hubLeader, hubLeaderConfig, hubLeaderRbac];
const CHART = path.resolve(import.meta.dirname, '../../../../charts/yurt-manager');
const ROLE = ref('yurt-hub-multiplexer');
const entry = (group, resource) => ({ group, version: 'v1', resource });
const DEFAULT_SCOPE = [entry('', 'services'), entry('discovery.k8s.io', 'endpointslices')];
const rulesWith = (...core) => [
  { apiGroups: [''], resources: core, verbs: ['list', 'watch'] },
  { apiGroups: ['discovery.k8s.io'], resources: ['endpointslices'], verbs: ['list', 'watch'] },
];

let plane, client, kubeconfig, manager;

beforeAll(async () => {
  plane = await startControlPlane();
  ({ client } = plane);
  await installCrds(plane);
  await grantRights(
    plane,
    'manager',
    controllers.flatMap(({ permissions }) => permissions),
  );
  kubeconfig = await plane.kubeconfigFor({ user: 'manager' });
  manager = await startControllers({ kubeconfig, controllers });
});
afterAll(async () => {
  await manager?.stop();
  await plane?.stop();
});

const addPool = (name, spec = {}, labels = {}) =>
  client.create(NodePools, { metadata: { name, labels }, spec: { poolScopeMetadata: DEFAULT_SCOPE, ...spec } });
const statusAt = (address, ready = 'True') => ({
  addresses: [{ type: 'InternalIP', address }],
  conditions: [{ type: 'Ready', status: ready }],
});
const addMember = (name, pool, address, labels = {}) =>
  client.create(
    Nodes,
    node({ name, labels: { 'apps.openyurt.io/nodepool': pool, ...labels }, status: statusAt(address) }),
  );
const configRef = (pool, namespace = 'kube-system') => ref(`leader-hub-${pool}`, namespace);
const readConfig = (pool, namespace) => client.get(ConfigMaps, configRef(pool, namespace));
const expectData = (pool, data) => eventually(async () => expect((await readConfig(pool)).data).toMatchObject(data));
const expectRules = (rules) =>
  eventually(async () => expect((await client.get(ClusterRoles, ROLE)).rules).toEqual(rules));
const warningsOn = async (name) =>
  (await client.list(Events, { fieldSelector: `involvedObject.name=${name}` })).map(({ reason }) => reason);

it('creates the multiplexer role in a cluster with no pools', async () => {
  expect(await client.list(NodePools)).toEqual([]);
  await eventually(async () => expect(await client.find(ClusterRoles, ROLE)).toBeDefined());
});

describe.concurrent('leaders and their ConfigMap', () => {
  it('follows labels, addresses and readiness, and clears the leaders when election is turned off', async () => {
    await addMember('a', 'shop', '10.0.0.1', { hub: 'yes' });
    await addMember('b', 'shop', '10.0.0.2');
    const spec = {
      enableLeaderElection: true,
      leaderElectionStrategy: 'mark',
      leaderNodeLabelSelector: { hub: 'yes' },
    };
    const pool = await addPool('shop', spec);
    await client.patch(NodePools, pool, mergePatch({ status: { nodes: ['a', 'b'] } }), { subresource: 'status' });
    await expectData('shop', { leaders: 'a/10.0.0.1', 'enable-leader-election': 'true' });

    const label = (name, hub) => client.patch(Nodes, ref(name), mergePatch({ metadata: { labels: { hub } } }));
    const report = (status) => client.patch(Nodes, ref('b'), mergePatch({ status }), { subresource: 'status' });
    await label('b', 'yes');
    await label('a', null);
    await expectData('shop', { leaders: 'b/10.0.0.2' });
    await report(statusAt('10.0.0.2', 'False'));
    await expectData('shop', { leaders: '' });
    await report(statusAt('10.0.0.2'));
    await expectData('shop', { leaders: 'b/10.0.0.2' });
    await report(statusAt('10.0.0.3'));
    await expectData('shop', { leaders: 'b/10.0.0.3' });

    await client.patch(NodePools, pool, mergePatch({ spec: { enableLeaderElection: false } }));
    await expectData('shop', { leaders: '', 'enable-leader-election': 'false' });
    const { status } = await client.get(NodePools, pool);
    expect(status).toEqual({ nodes: ['a', 'b'], leaderLastElectedTime: expect.any(String) });
    expect(await warningsOn('shop')).toEqual([]);
  });

  it('publishes a default pool without writing to it, and restores its ConfigMap', async () => {
    const pool = await addPool('plain');
    await addMember('c', 'plain', '10.0.1.1');
    const expectWhole = () =>
      eventually(async () => {
        const { metadata, data } = await readConfig('plain');
        expect(metadata.labels).toEqual({ 'openyurt.io/configmap-name': 'leader-hub-plain' });
        expect(metadata.ownerReferences).toEqual([
          { apiVersion: 'apps.openyurt.io/v1beta2', kind: 'NodePool', name: 'plain', uid: pool.metadata.uid },
        ]);
        expect(data).toEqual({
          leaders: '',
          'pool-scoped-metadata': '/v1/services,discovery.k8s.io/v1/endpointslices',
          interconnectivity: 'false',
          'enable-leader-election': 'false',
        });
      });
    await expectWhole();
    await client.delete(ConfigMaps, configRef('plain'));
    await expectWhole();
    for (const damage of [
      { metadata: { labels: null } },
      { metadata: { ownerReferences: null } },
      { data: { leaders: 'x/1', ['__proto__']: 'x' } },
    ]) {
      await client.patch(ConfigMaps, configRef('plain'), mergePatch(damage));
      await expectWhole();
    }
    expect((await client.get(NodePools, pool)).metadata.resourceVersion).toBe(pool.metadata.resourceVersion);
  });

  it('warns of a name that is too long for the label', async () => {
    await Promise.all([addPool('x'.repeat(52)), addPool('x'.repeat(53))]);
    await expectData('x'.repeat(52), { leaders: '' });
    await eventually(async () => expect(await warningsOn('x'.repeat(53))).toEqual(['ReconcileError']));
  });

  it('shows on the pool what the API server refused', async () => {
    await client.create(ConfigMaps, { ...configRef('frozen'), immutable: true });
    await addPool('frozen');
    await eventually(async () => expect(await warningsOn('frozen')).toContain('ReconcileError'));
    await client.delete(ConfigMaps, configRef('frozen'));
    await expectData('frozen', { leaders: '' });
  });
});

describe('the multiplexer role', () => {
  beforeAll(() => addPool('base'));

  it('holds what the pools share, but no Secrets, for as long as they exist', async () => {
    const pool = await addPool('greedy');
    await expectRules(rulesWith('services'));
    const poolScopeMetadata = [entry('', 'configmaps'), entry('', 'secrets'), entry('*', '*')];
    await client.patch(NodePools, pool, mergePatch({ spec: { poolScopeMetadata } }));
    await expectRules(rulesWith('configmaps', 'services'));
    await eventually(async () => expect(await warningsOn('greedy')).toEqual(['PoolScopeNotGranted']));
    await client.delete(NodePools, pool);
    await expectRules(rulesWith('services'));
  });

  it('is created when missing, and loses edits to its rules but not to its labels', async () => {
    await client.delete(ClusterRoles, ROLE);
    await expectRules(rulesWith('services'));
    const aggregationRule = { clusterRoleSelectors: [{ matchLabels: { a: 'b' } }] };
    const edit = { metadata: { labels: { team: 'edge' } }, rules: rulesWith('pods'), aggregationRule };
    await client.patch(ClusterRoles, ROLE, mergePatch(edit));
    await expectRules(rulesWith('services'));
    const role = await client.get(ClusterRoles, ROLE);
    expect([role.metadata.labels, role.aggregationRule]).toEqual([{ team: 'edge' }, undefined]);
  });

  it('is the only role that the declared rights reach', async () => {
    const limited = await plane.connect(kubeconfig, { fieldManager: 'test' });
    const other = { apiVersion: ClusterRoles.apiVersion, kind: 'ClusterRole', ...ref('other'), rules: [] };
    const forbidden = { status: 403 };
    await expect(limited.create(ClusterRoles, other)).rejects.toMatchObject(forbidden);
    await expect(limited.patch(ClusterRoles, other, applyPatch(other))).rejects.toMatchObject(forbidden);
    await expect(limited.list(ClusterRoles)).rejects.toMatchObject(forbidden);
  });

  it('is not recomputed when a status changes', async () => {
    const runs = () => manager.logs.filter(({ msg, key }) => msg === 'reconciled' && key === ROLE.metadata.name).length;
    await restart();
    const before = runs();
    const status = { leaderEndpoints: [{ nodeName: 'gone', address: '10.0.0.1' }] };
    await client.patch(NodePools, ref('base'), mergePatch({ status }), { subresource: 'status' });
    await eventually(async () =>
      expect((await client.get(NodePools, ref('base'))).status.leaderEndpoints).toBeUndefined(),
    );
    await expectData('base', { leaders: '' });
    expect(runs()).toBe(before);
  });
});

/** Resolves when the new manager has looked at the role and at every pool. */
async function restart(options = {}) {
  await manager.stop();
  manager = await startControllers({ kubeconfig, controllers, ...options });
  const pools = await client.list(NodePools);
  const runOf = ({ name }, { metadata }) =>
    expect.objectContaining({ msg: 'reconciled', controller: name, key: metadata.name, result: 'success' });
  const runs = [hubLeader, hubLeaderConfig].flatMap((controller) =>
    pools.filter((pool) => controller.only?.(pool) ?? true).map((pool) => runOf(controller, pool)),
  );
  await eventually(() => expect(manager.logs).toEqual(expect.arrayContaining([runOf(hubLeaderRbac, ROLE), ...runs])));
}

it('writes nothing at a second start', async () => {
  await addMember('d', 'led', '10.0.2.1');
  await addPool('led', { enableLeaderElection: true });
  await expectData('led', { leaders: 'd/10.0.2.1' });
  // Its warning would be recorded again.
  await client.delete(NodePools, ref('x'.repeat(53))).catch(ignoreNotFound);
  // The first start finishes whatever earlier tests left under way.
  await restart();
  await restart();
  await manager.stop();
  expect(manager.writes).toEqual([]);
});

it('publishes in the working namespace too', async () => {
  await client.create(Namespaces, ref('edge'));
  await restart({ namespace: 'edge' });
  await addPool('both');
  await eventually(async () =>
    expect((await readConfig('both', 'edge')).data).toEqual((await readConfig('both')).data),
  );
});

describe('the chart', () => {
  async function helm(...args) {
    const home = path.join(plane.dir, 'helm');
    const env = { KUBECONFIG: plane.kubeconfig, KUBECACHEDIR: home, HELM_CACHE_HOME: home, HELM_CONFIG_HOME: home };
    expect(await run('helm', [...args, '--namespace=kube-system'], { env })).toMatchObject({ code: 0 });
  }

  // With no manager running, nothing could hide a wipe. The webhooks would have nobody to call.
  const values = ['--skip-crds', '--set=controllers=hubleaderrbac', '--set=disableIndependentWebhooks=*'];
  beforeAll(async () => {
    await addPool('site', {}, { 'openyurt.io/pool-name': 'site' });
    await expectData('site', { leaders: '' });
    await manager.stop();
    await client.delete(ClusterRoles, ROLE);
    await helm('install', 'yurt-manager', CHART, ...values);
  });

  it('lets a node read what YurtHub reads, and a joining node get its pool', async () => {
    const labels = { 'openyurt.io/pool-name': 'site' };
    await client.create(NodeBuckets, { metadata: { name: 'site-1', labels }, nodes: [{ name: 'n1' }], numNodes: 1 });
    const as = async (user, group) => plane.connect(await plane.kubeconfigFor({ user, groups: [group] }));
    const hub = await as('system:node:n1', 'system:nodes');
    const inPool = { labelSelector: 'openyurt.io/pool-name=site' };
    const config = { namespace: 'kube-system', labelSelector: 'openyurt.io/configmap-name=leader-hub-site' };
    for (const [resource, scope, name] of [
      [NodePools, inPool, 'site'],
      [NodeBuckets, inPool, 'site-1'],
      [ConfigMaps, config, 'leader-hub-site'],
    ]) {
      expect(await hub.list(resource, scope)).toMatchObject([{ metadata: { name } }]);
      const events = hub.watch(resource, { ...scope, resourceVersion: '0' });
      expect((await events.next()).value.object.metadata.name).toBe(name);
      await events.return();
    }
    const joining = await as('system:bootstrap:abcdef', 'system:bootstrappers');
    expect((await joining.get(NodePools, ref('site'))).metadata.labels).toEqual(labels);
    await expect(joining.list(NodePools)).rejects.toMatchObject({ status: 403 });
  });

  it('leaves the rules of the multiplexer role alone in an upgrade and a rollback', async () => {
    await restart();
    await expectRules(rulesWith('services'));
    await helm('upgrade', 'yurt-manager', CHART, ...values);
    await addPool('more', { poolScopeMetadata: [entry('', 'pods')] });
    await expectRules(rulesWith('pods', 'services'));
    await manager.stop();
    await helm('rollback', 'yurt-manager', '2');
    await helm('upgrade', 'yurt-manager', CHART, ...values, '--server-side=false');
    expect((await client.get(ClusterRoles, ROLE)).rules).toEqual(rulesWith('pods', 'services'));
  });
});
