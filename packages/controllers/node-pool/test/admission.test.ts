import { serveWebhooks } from '@yurt/admission/testing';
import { NodePools } from '@yurt/apis';
import { ClusterRoleBindings, mergePatch, Nodes, ref } from '@yurt/kube';
import { eventually, grantRights, installCrds, run, startControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { nodeWebhook } from '../src/admission/node-webhook.ts';
import { nodePoolWebhook } from '../src/admission/pool-webhook.ts';

const POOL = 'apps.openyurt.io/nodepool';
const DESIRED = 'apps.openyurt.io/desired-nodepool';
const HOST = 'nodepool.openyurt.io/hostnetwork';
const EDGE = 'openyurt.io/is-edge-worker';
const SERVICES = { group: '', version: 'v1', resource: 'services' };
const SLICES = { group: 'discovery.k8s.io', version: 'v1', resource: 'endpointslices' };
const webhooks = [nodeWebhook, nodePoolWebhook];
let plane, client, served;

const addPool = (name, spec = {}) => client.create(NodePools, { metadata: { name }, spec });
const addNode = (name, labels, options) => client.create(Nodes, { metadata: { name, labels } }, options);
const relabel = (name, labels, as = client) => as.patch(Nodes, ref(name), mergePatch({ metadata: { labels } }));
const respec = (name, spec) => client.patch(NodePools, ref(name), mergePatch({ spec }));
const refusedFor = (...fields) => ({ status: 422, reason: 'Invalid', causes: fields.map((field) => ({ field })) });

async function connectAs(user, rights) {
  await grantRights(plane, user, rights);
  const [{ verbs, resource }] = rights.filter(({ group }) => group === '');
  await eventually(() => plane.kubectl(['auth', 'can-i', verbs[0], resource, `--as=${user}`]));
  return plane.connect(await plane.kubeconfigFor({ user }));
}

beforeAll(async () => {
  plane = await startControlPlane();
  ({ client } = plane);
  const manager = await connectAs(
    'manager',
    webhooks.flatMap(({ permissions }) => permissions),
  );
  served = await serveWebhooks(plane, { client: manager, webhooks });

  await addNode('probe', { [POOL]: 'p' });
  const move = mergePatch({ metadata: { labels: { [POOL]: 'q' } } });
  await eventually(async () => {
    expect((await addNode('dry', { [DESIRED]: 'p' }, { dryRun: true })).metadata.labels[POOL]).toBe('p');
    await expect(client.patch(Nodes, ref('probe'), move, { dryRun: true })).rejects.toMatchObject({ status: 422 });
  });
  await client.delete(Nodes, ref('probe'));
});
afterAll(async () => {
  await served?.stop();
  await plane?.stop();
});

const create = (object) =>
  run('kubectl', ['create', '--validate=false', '-f-', `--kubeconfig=${plane.kubeconfig}`], {
    input: JSON.stringify(object),
  });

it('is ready without the CRD, and then admits a node to any pool with a warning', async () => {
  expect(served.server.readinessProblem()).toBeUndefined();
  expect(
    await create({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'early', labels: { [POOL]: 'gone' } } }),
  ).toMatchObject({ code: 0, stderr: expect.stringContaining('CRD is not installed') });
});

describe.concurrent('with the CRD', () => {
  beforeAll(() => installCrds(plane));

  it('fills in a pool, also when its short manifest replaces it', async () => {
    const { metadata, spec } = await addPool('plain');
    expect(metadata.labels).toEqual({ 'nodepool.openyurt.io/type': 'edge', 'openyurt.io/pool-name': 'plain' });
    expect(spec).toEqual({
      type: 'Edge',
      leaderElectionStrategy: 'random',
      leaderReplicas: 1,
      poolScopeMetadata: [SERVICES, SLICES],
    });
    const { name, resourceVersion, labels } = metadata;
    const replaced = await client.update(NodePools, { metadata: { name, resourceVersion } });
    expect(replaced).toMatchObject({ metadata: { labels }, spec });
  });

  it('appends only the shared resources that are missing', async () => {
    const given = [SLICES, { ...SERVICES, resource: 'configmaps' }];
    const { spec } = await addPool('sharing', { poolScopeMetadata: given });
    expect(spec.poolScopeMetadata).toEqual([...given, SERVICES]);
  });

  it.each([
    [{ type: 'edge' }, 'spec.type'],
    [{ type: 'far away' }, 'spec.type'],
    [{ type: 'Cloud', hostNetwork: true }, 'spec.hostNetwork'],
    [{ leaderElectionStrategy: 'Mark' }, 'spec.leaderElectionStrategy'],
  ])('refuses a pool with %j for %s', async (spec, field) => {
    await expect(addPool('bad', spec)).rejects.toMatchObject(refusedFor(field));
  });

  it('admits and deletes a pool whose name is too long for a label, with a warning', async () => {
    const metadata = { name: 'p'.repeat(64) };
    const created = await create({ apiVersion: NodePools.apiVersion, kind: 'NodePool', metadata });
    expect(created).toMatchObject({ code: 0, stderr: expect.stringContaining('no node can join') });
    await client.delete(NodePools, { metadata });
  });

  it('forbids turning interConnectivity on, but not spelling out that it is off', async () => {
    await addPool('fixed');
    await expect(respec('fixed', { interConnectivity: true })).rejects.toMatchObject({
      status: 403,
      detail: expect.stringContaining('spec.interConnectivity'),
    });
    expect((await respec('fixed', { interConnectivity: false })).spec.interConnectivity).toBe(false);
  });

  it('keeps a pool from the moment that a node joins until the moment that it leaves', async () => {
    const pool = await addPool('busy');
    await addNode('busy-1', { [POOL]: 'busy' });
    await expect(client.delete(NodePools, pool)).rejects.toMatchObject({
      status: 403,
      detail: expect.stringContaining('busy-1'),
    });
    await relabel('busy-1', { [POOL]: null });
    await client.delete(NodePools, pool);
  });

  it('gives a node its desired pool, and the host network label', async () => {
    await addPool('host', { hostNetwork: true });
    const { metadata } = await addNode('host-1', { [DESIRED]: 'host' });
    expect(metadata.labels).toEqual({ [DESIRED]: 'host', [POOL]: 'host', [HOST]: 'true' });
    expect((await relabel('host-1', { [DESIRED]: null, [POOL]: null, [HOST]: null })).metadata.labels).toBeUndefined();
  });

  it.each([POOL, DESIRED])('refuses a node whose %s names a missing pool', async (key) => {
    await expect(addNode('lost', { [key]: 'nowhere' })).rejects.toMatchObject({ status: 404, reason: 'NotFound' });
  });

  it('lets a node whose pool is gone be cordoned', async () => {
    const { spec } = await client.patch(Nodes, ref('early'), mergePatch({ spec: { unschedulable: true } }));
    expect(spec.unschedulable).toBe(true);
  });

  it('reports a direct move and a lost host network label together', async () => {
    await Promise.all([addPool('from', { hostNetwork: true }), addPool('to')]);
    await addNode('mover', { [POOL]: 'from' });
    await expect(relabel('mover', { [POOL]: 'to', [HOST]: null })).rejects.toMatchObject({
      status: 422,
      causes: [POOL, HOST].map((key) => ({ field: `metadata.labels.${key}`, reason: 'FieldValueForbidden' })),
    });
  });

  it('leaves the edge label to the node itself and to cluster administrators', async () => {
    const rights = [{ group: '', resource: 'nodes', verbs: ['patch'] }];
    const apiGroup = 'rbac.authorization.k8s.io';
    await client.create(ClusterRoleBindings, {
      metadata: { name: 'owners' },
      roleRef: { apiGroup, kind: 'ClusterRole', name: 'cluster-admin' },
      subjects: [{ apiGroup, kind: 'Group', name: 'owners' }],
    });
    const [editor, kubelet] = await Promise.all(['editor', 'system:node:till'].map((user) => connectAs(user, rights)));
    const owner = await plane.connect(await plane.kubeconfigFor({ user: 'olga', groups: ['owners'] }));
    await addNode('till');

    const refusal = refusedFor(`metadata.labels.${EDGE}`);
    await expect(relabel('till', { [EDGE]: 'true' }, editor)).rejects.toMatchObject(refusal);
    for (const [value, user] of Object.entries({ true: owner, false: kubelet, other: client })) {
      expect((await relabel('till', { [EDGE]: value }, user)).metadata.labels[EDGE]).toBe(value);
    }
  });
});

describe('when the API server fails', () => {
  const fail = vi.fn(() => {
    throw new Error('no answer');
  });
  const broken = { list: fail, create: fail, mapPages: fail, with: () => broken };
  const pools = new Map([['host', { spec: { hostNetwork: true } }]]);
  const context = { client: broken, cache: { of: () => pools }, log: { warn: vi.fn() } };
  const handle = ({ entries }, kind, request) => entries.find((entry) => entry.kind === kind).handle(request, context);
  const update = (before, after) => ({
    operation: 'UPDATE',
    oldObject: { metadata: { name: 'n', labels: before } },
    object: { metadata: { name: 'n', labels: after } },
    user: { username: 'editor', groups: [] },
  });

  it('an ordinary node update does not notice, because it asks nothing', async () => {
    fail.mockClear();
    const labels = { [POOL]: 'uncached', [EDGE]: 'true' };
    for (const kind of ['mutating', 'validating'])
      await handle(nodeWebhook, kind, update(labels, { ...labels, a: '' }));
    expect(fail).not.toHaveBeenCalled();
  });

  it('a node with a wrong host network label can still be updated', async () => {
    const labels = { [POOL]: 'host', [HOST]: 'false' };
    expect(await handle(nodeWebhook, 'mutating', update(labels, labels))).toBeUndefined();
  });

  it('nobody passes for an administrator', async () => {
    const request = update({}, { [EDGE]: 'true' });
    await expect(handle(nodeWebhook, 'validating', request)).rejects.toMatchObject({ code: 422 });
  });

  it('no pool is deleted', async () => {
    const request = { operation: 'DELETE', object: ref('p') };
    await expect(handle(nodePoolWebhook, 'validating', request)).rejects.toMatchObject({ code: 403 });
  });
});
