import { NodeBuckets, NodePools } from '@yurt/apis';
import { ConfigMaps, Endpoints, EndpointSlices, mergePatch, Namespaces, ref, Services } from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import { eventually, grantRights, installCrds, startControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { serviceTopologyEndpoints, serviceTopologyEndpointSlices } from '../src/index.ts';

const controllers = [serviceTopologyEndpoints, serviceTopologyEndpointSlices];
const TOPOLOGY = 'openyurt.io/topologyKeys';
const LEDGER = ref('yurt-manager-topology-endpointslices', 'kube-system');
const IN_POOL = { 'openyurt.io/pool-name': 'p' };

// The tests are steps in the life of one cluster, which has no NodePool CRD at first.
let plane, client, kubeconfig, manager;

beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['endpoint', 'endpointslice', 'endpointslicemirroring'] });
  ({ client } = plane);
  await grantRights(
    plane,
    'manager',
    controllers.flatMap(({ permissions }) => permissions),
  );
  kubeconfig = await plane.kubeconfigFor({ user: 'manager' });
  await Promise.all([
    addService('web'),
    addService('other'),
    addService('local', 'kubernetes.io/hostname'),
    addService('pooled', 'openyurt.io/nodepool'),
    addService('zoned', 'kubernetes.io/zone'),
    addService('mirrored', undefined, null),
  ]);
  const metadata = { name: 'web-extra', namespace: 'default', labels: { 'kubernetes.io/service-name': 'web' } };
  await client.create(EndpointSlices, { metadata, addressType: 'IPv4', endpoints: [] });
});
afterAll(async () => {
  await manager?.stop();
  await plane?.stop();
});

const named = (name) => ref(name, 'default');
const subsetsAt = (ip) => [{ addresses: [{ ip }], ports: [{ port: 80 }] }];
async function addService(name, topology, selector = { app: name }) {
  const metadata = { name, namespace: 'default', annotations: { [TOPOLOGY]: topology } };
  await client.create(Services, { metadata, spec: { selector, ports: [{ port: 80 }] } });
  if (!selector) await client.create(Endpoints, { ...named(name), subsets: subsetsAt('192.0.2.1') });
  await eventually(async () => expect(await triggersOf(name)).toEqual([0, 0]));
}
const annotate = (name, annotations) => client.patch(Services, named(name), mergePatch({ metadata: { annotations } }));
const slicesOf = (name) => client.list(EndpointSlices, { labelSelector: `kubernetes.io/service-name=${name}` });
/** Of the Endpoints, and then of each slice. */
const triggersOf = async (name) =>
  [await client.get(Endpoints, named(name)), ...(await slicesOf(name))].map(({ metadata }) =>
    Number(metadata.annotations?.['openyurt.io/update-trigger'] ?? 0),
  );
const recorded = async (ledger = LEDGER) => (await client.get(ConfigMaps, ledger)).data ?? {};
const expectRecorded = (name, topology) =>
  eventually(async () => {
    for (const ledger of [LEDGER, ref('yurt-manager-topology-endpoints', 'kube-system')]) {
      expect((await recorded(ledger))[`default.${name}`]).toBe(topology);
    }
  });
async function expectTouched(name, change) {
  const before = await triggersOf(name);
  await change();
  await eventually(async () => (await triggersOf(name)).forEach((now, at) => expect(now).toBeGreaterThan(before[at])));
}
const touched = () =>
  manager.writes
    .filter(({ operation }) => operation.resource.startsWith('endpoint'))
    .map(({ operation }) => operation.key.replace(/^default\/|-.*/g, ''))
    .toSorted();

/** Resolves when both controllers have looked at every Service. */
async function restart(options = {}) {
  await manager?.stop();
  manager = await startControllers({ kubeconfig, controllers, ...options });
  const runs = (key) => manager.logs.filter((line) => line.msg === 'reconciled' && line.key === key).length;
  const services = await client.list(Services);
  await eventually(() => {
    for (const { metadata } of services) expect(runs(`default/${metadata.name}`)).toBeGreaterThanOrEqual(2);
    expect(runs('pool-membership')).toBeGreaterThan(0);
  });
}

async function expectMembershipSignalled(change) {
  const before = (await recorded())['pool-membership'];
  await change();
  await eventually(async () => expect((await recorded())['pool-membership']).not.toBe(before));
}
const setMembers = (nodes) =>
  client.patch(NodePools, ref('p'), mergePatch({ status: { nodes } }), { subresource: 'status' });

it('only takes note of the Services at its first start', async () => {
  await restart();
  expect(manager.writes.map(({ operation }) => `${operation.verb} ${operation.resource}`)).toEqual([
    'create configmaps',
    'create configmaps',
  ]);
  await expectRecorded('local', 'kubernetes.io/hostname');
});

it('touches the Endpoints and every slice at each change of topology, and for nothing else', async () => {
  await annotate('other', { [TOPOLOGY]: '' });
  await annotate('local', { owner: 'retail' });
  for (const topology of ['x', 'y', undefined]) {
    await expectTouched('web', () => annotate('web', { [TOPOLOGY]: topology ?? null }));
    await expectRecorded('web', topology);
  }
  expect(touched()).toEqual(Array(9).fill('web'));
});

it('does not fight kube-controller-manager over a mirrored slice', async () => {
  await restart();
  await expectTouched('mirrored', () => annotate('mirrored', { [TOPOLOGY]: 'x' }));
  await expectRecorded('mirrored', 'x');
  await client.patch(
    Endpoints,
    named('mirrored'),
    mergePatch({ metadata: { annotations: null }, subsets: subsetsAt('192.0.2.2') }),
  );
  await eventually(async () => expect(await triggersOf('mirrored')).toEqual([0, 0]));
  await annotate('other', { [TOPOLOGY]: 'x' });
  await expectRecorded('other', 'x');
  expect(touched()).toEqual(['mirrored', 'mirrored', 'other', 'other']);
});

it('catches up with what changed while it was down, and forgets deleted Services', async () => {
  await manager.stop();
  await annotate('other', { [TOPOLOGY]: null });
  await client.delete(Services, named('mirrored'));
  await restart();
  expect(touched()).toEqual(['other', 'other']);
  await expectRecorded('mirrored', undefined);
  await client.delete(Services, named('local'));
  await expectRecorded('local', undefined);
});

it('writes its record again if that is deleted', async () => {
  await client.delete(ConfigMaps, LEDGER);
  await annotate('web', { [TOPOLOGY]: 'x' });
  await expectRecorded('web', 'x');
  await expectRecorded('pooled', 'openyurt.io/nodepool');
});

it('touches only the slices of pool-scoped Services after members changed while it was down', async () => {
  await manager.stop();
  await installCrds(plane);
  await client.create(NodePools, { metadata: { name: 'p', labels: IN_POOL }, spec: {} });
  await setMembers(['a']);
  await expectMembershipSignalled(restart);
  expect(touched()).toEqual(['pooled', 'zoned']);
});

it('writes nothing at a second start, and touches once for a burst of changes to pools and buckets', async () => {
  await restart();
  expect(manager.logs.filter(({ result }) => result && result !== 'success')).toEqual([]);
  expect(manager.writes).toEqual([]);
  await expectMembershipSignalled(() =>
    Promise.all([
      ...['b', 'c', 'd', 'e'].map((name) => setMembers(['a', name])),
      client.create(NodeBuckets, { metadata: { name: 'p-1', labels: IN_POOL }, nodes: [{ name: 'a' }], numNodes: 1 }),
    ]),
  );
  expect(touched()).toEqual(['pooled', 'zoned']);
});

/** Its Endpoints and its slice are there first, and nothing else writes them. */
async function addAnnotatedService(name) {
  const labels = { 'kubernetes.io/service-name': name, 'endpointslice.kubernetes.io/skip-mirror': 'true' };
  const metadata = { name, namespace: 'default', labels };
  await client.create(Endpoints, { metadata });
  await client.create(EndpointSlices, { metadata, addressType: 'IPv4', endpoints: [] });
  await client.create(Services, {
    metadata: { ...metadata, annotations: { [TOPOLOGY]: 'x' } },
    spec: { ports: [{ port: 80 }] },
  });
}
const untilRetried = (name) =>
  eventually(() => {
    const failures = manager.logs.filter(({ key, result }) => key === `default/${name}` && result === 'error');
    expect(failures.length).toBeGreaterThan(4);
  });
const touchesOf = (name) => touched().filter((each) => each === name).length;

it('touches a Service that is created with the annotation once', async () => {
  await addAnnotatedService('born');
  await expectRecorded('born', 'x');
  expect(touchesOf('born')).toBe(2);
});

it('retries only the record while that is refused', async () => {
  await client.patch(ConfigMaps, LEDGER, mergePatch({ immutable: true }));
  await addAnnotatedService('refused');
  await untilRetried('refused');
  await client.delete(ConfigMaps, LEDGER);
  await expectRecorded('refused', 'x');
  expect(touchesOf('refused')).toBe(2);
});

it('signals from memory while its record cannot be created', async () => {
  await restart({ namespace: 'later' });
  await addAnnotatedService('early');
  await untilRetried('early');
  await eventually(() => expect(touchesOf('early')).toBe(2));
  await client.create(Namespaces, ref('later'));
  await eventually(async () => expect((await recorded(ref(LEDGER.metadata.name, 'later')))['default.early']).toBe('x'));
  expect(touchesOf('early')).toBe(2);
});
