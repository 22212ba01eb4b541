import { existsSync } from 'node:fs';
import { ConfigMaps, isExpired, Leases, Nodes, Pods, ref, Services, ValidatingWebhookConfigurations } from '@yurt/kube';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually, freePort, isWrite, pod, startControlPlane, startFleet, type ControlPlane } from '../src/index.ts';
import { fleetSuite } from './fleet.suite.ts';
import { proxySuite, whoIs } from './proxy.suite.ts';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['daemonset'], audit: true });
});
afterAll(() => plane?.stop());

describe('control plane', () => {
  it('knows users and service accounts, and grants them nothing', async () => {
    const user = await plane.connect(await plane.kubeconfigFor({ user: 'ops', groups: ['a', 'b'] }));
    const robot = await plane.connect(
      await plane.kubeconfigFor({ serviceAccount: { namespace: 'default', name: 'r' } }),
    );
    expect(await whoIs(user)).toMatchObject({ username: 'ops', groups: ['a', 'b', 'system:authenticated'] });
    expect(await whoIs(robot)).toMatchObject({ username: 'system:serviceaccount:default:r' });
    await expect(robot.list(Pods)).rejects.toMatchObject({ status: 403 });
  });

  it('confines a node to its own object', async () => {
    const client = await plane.connect(await plane.kubeconfigFor({ user: 'system:node:me', groups: ['system:nodes'] }));
    await client.create(Nodes, { metadata: { name: 'me' } }, { dryRun: true });
    await expect(client.create(Nodes, { metadata: { name: 'other' } })).rejects.toMatchObject({ status: 403 });
  });

  it('never dials the Service of a webhook', async () => {
    const metadata = { name: 'hook', namespace: 'default' };
    const labels = { hooked: 'true' };
    await plane.client.create(Services, { metadata, spec: { type: 'ExternalName', externalName: 'localhost' } });
    const webhook = {
      name: 'hook.example.com',
      clientConfig: { service: { ...metadata, port: await freePort() } },
      rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations: ['CREATE'] }],
      objectSelector: { matchLabels: labels },
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
    };
    await plane.client.create(ValidatingWebhookConfigurations, { metadata: { name: 'hook' }, webhooks: [webhook] });
    const create = () => plane.client.create(ConfigMaps, { metadata: { ...metadata, labels } }, { dryRun: true });
    await eventually(() => expect(create()).rejects.toThrow('proxyconnect'));
  });

  it('admits pods to a new namespace, and audits who made them', async () => {
    const namespace = await plane.createNamespace();
    const before = Date.now();
    await plane.client.create(Pods, pod({ name: 'p', namespace }));
    expect(await plane.kubectl(['get', 'pods', '-n', namespace, '-o', 'name'])).toBe('pod/p\n');
    await expect(plane.kubectl(['get', 'pod', 'absent'])).rejects.toThrow('not found');
    await eventually(async () => {
      const entries = await plane.auditLog((it) => isWrite(it) && it.resource === 'pods' && it.namespace === namespace);
      expect(entries).toMatchObject([{ verb: 'create', name: 'p', user: 'admin', userAgent: 'test', status: 201 }]);
      expect(entries[0]!.receivedAt).toBeGreaterThanOrEqual(before);
    });
  });
});

describe('fault proxy', () => proxySuite(() => plane));
describe('fleet', () => fleetSuite(() => plane));

describe('control plane, disturbed', () => {
  it('keeps its data and its fleet through restarts, and forgets history on compaction', async () => {
    const namespace = await plane.createNamespace();
    await startFleet(plane, { namespace, nodes: ['survivor'] });
    const first = await plane.client.create(ConfigMaps, { metadata: { name: 'first', namespace } });
    await plane.client.create(ConfigMaps, { metadata: { name: 'second', namespace } });
    await plane.restartEtcd();
    await plane.compactEtcd();
    const query = { resourceVersion: first.metadata.resourceVersion, resourceVersionMatch: 'Exact' };
    await plane.restartApiServer();

    const operation = { verb: 'list', resource: 'configmaps' };
    const past = plane.client.request({ method: 'GET', path: '/api/v1/configmaps', operation, query });
    await expect(past).rejects.toSatisfy(isExpired);
    expect(await plane.client.list(ConfigMaps, { namespace })).toHaveLength(2);
    await plane.client.create(Pods, pod({ name: 'p', namespace }));
    await eventually(async () =>
      expect((await plane.client.get(Pods, ref('p', namespace))).status?.phase).toBe('Running'),
    );
  });

  it('runs a further controller manager that leads', async () => {
    const args = ['--leader-elect=true', '--leader-elect-resource-name=second'];
    const manager = await plane.startControllerManager({ controllers: ['ttl'], args });
    await eventually(() => plane.client.get(Leases, ref('second', 'kube-system')));
    expect(manager.isRunning).toBe(true);
    await expect(plane.startControllerManager({ controllers: ['nonsense'] })).rejects.toThrow('nonsense');
  });

  it('leaves nothing behind', async () => {
    await plane.stop();
    expect([plane.etcd.process.isRunning, plane.apiServer.process.isRunning]).toEqual([false, false]);
    expect(existsSync(plane.dir)).toBe(false);
  });
});
