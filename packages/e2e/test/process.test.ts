import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { ClusterRoleBindings, ClusterRoles, ConfigMaps, Events, Leases, ref } from '@yurt/kube';
import { eventually, freePort, startControlPlane, startFaultProxy, type ControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { SHORT_LEASE, startManager } from '../src/manager.ts';

const UPDATER = { controller: 'daemon-pod-updater-controller' };
const LOCK = 'cloud-yurt-manager';
const ACCOUNT_TOKEN = /eyJ[\w-]+\.eyJ/;

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane({ audit: true });
});
afterAll(() => plane.stop());

// These tests run side by side, so each has a release of its own. Those that fail to start share one.
const start = (options) => startManager(plane, { namespace: 'default', ...options });
const leaseIn = async (namespace) => (await plane.client.get(Leases, ref(LOCK, namespace))).spec;
// Such a release has no webhook configuration, of which the controllers' own webhooks warn. They all write the same
// CRDs, so one may start before its turn has come.
const EXPECTED_WARNING = /not implemented|no webhook configuration exists|conversion is not set up yet/;
const troubles = ({ logs }) =>
  logs.filter(({ level, msg }) => ['warn', 'error', 'fatal'].includes(level) && !EXPECTED_WARNING.test(msg));

async function startLeader(options) {
  const manager = await start(options);
  await manager.logged('the controller has started');
  return manager;
}

async function get(manager, server, path) {
  const response = await fetch(await manager.url(server, path));
  return { status: response.status, body: await response.text() };
}

async function expectToFail(manager, cause) {
  expect(await manager.child.exited).toEqual({ code: 1, signal: null });
  expect(troubles(manager)).toMatchObject([{ level: 'fatal', err: expect.stringContaining(cause) }]);
  expect(manager.child.output).not.toMatch(/\\n +at /);
}

describe.concurrent('start-up', () => {
  it('exits 1 with one message that names an unreachable server', async () => {
    const server = `https://127.0.0.1:${await freePort()}`;
    await expectToFail(await start({ server }), server);
  });

  it('exits 1 with one message when its token is refused, and keeps the token out of it', async () => {
    const manager = await start({ kubeconfig: await plane.kubeconfigFor({ token: 'wr0ng-t0ken' }), args: ['-v=99'] });
    await expectToFail(manager, 'Unauthorized');
    expect(manager.child.output).not.toContain('wr0ng-t0ken');
  });

  it.each(['metrics-addr', 'health-probe-addr'])('exits 1 with one message when --%s is in use', async (flag) => {
    const occupant = createServer().listen(0, '127.0.0.1');
    await once(occupant, 'listening');
    const address = `127.0.0.1:${(occupant.address() as AddressInfo).port}`;
    await expectToFail(await start({ args: [`--${flag}=${address}`] }), address).finally(() => occupant.close());
  });

  it('names a forbidden verb once, counts each refusal, and starts when it is allowed', async () => {
    const metadata = { name: 'restricted' };
    const allow = (apiGroups, resources) => ({ apiGroups, resources, verbs: ['*'] });
    const groups = ['admissionregistration.k8s.io', 'apps', 'apps.openyurt.io', 'batch', 'coordination.k8s.io'];
    const rules = [allow(groups, ['*']), allow([''], ['pods', 'events'])];
    const role = await plane.client.create(ClusterRoles, { metadata, rules });
    await plane.client.create(ClusterRoleBindings, {
      metadata,
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', ...metadata },
      subjects: [{ kind: 'User', ...metadata }],
    });
    await eventually(() => plane.kubectl(['auth', 'can-i', 'list', 'pods', '--as=restricted']));
    const kubeconfig = await plane.kubeconfigFor({ user: 'restricted' });
    const manager = await start({
      kubeconfig,
      namespace: await plane.createNamespace(),
      values: { controllers: 'daemonpodupdater' },
    });

    await manager.child.waitUntil(async () => {
      const metrics = await manager.metrics();
      expect(metrics.value('yurt_forbidden_requests_total', { verb: 'list', resource: 'nodes' })).toBeGreaterThan(1);
      expect(metrics.value('rest_client_requests_total', { code: '403', method: 'GET' })).toBeGreaterThan(1);
    });
    // Nor may this user set up conversion, which the manager does without.
    const blocking = troubles(manager).filter(({ msg }) => !msg.includes('conversion'));
    expect(blocking).toMatchObject([{ err: expect.stringMatching(/^list nodes: .*forbidden/) }]);

    await plane.client.update(ClusterRoles, { ...role, rules: [...rules, allow([''], ['nodes'])] });
    await manager.logged('the controller has started');
    await manager.child.stop();
  });

  it('touches no lock without an election, and logs its flags but no token at the highest verbosity', async () => {
    const namespace = await plane.createNamespace();
    const manager = await startLeader({ namespace, args: ['--leader-elect=false', '--v=2147483647'] });
    expect((await manager.logged('flag values')).flags).toMatchObject({
      'leader-elect': 'false',
      'rest-config-qps': '50',
    });
    manager.child.signal('SIGINT');
    expect(await manager.child.exited).toEqual({ code: 0, signal: null });
    expect(await plane.client.list(Leases, { namespace })).toEqual([]);
    expect(manager.child.output).not.toMatch(ACCOUNT_TOKEN);
  });

  it('waits for a signal even when everything is turned off', async () => {
    const proxy = await startFaultProxy(plane);
    const args = ['--controllers=', '--leader-elect=false', '--metrics-addr=0', '--health-probe-addr=0'];
    const manager = await start({ server: proxy.url, args });
    await manager.logged('caches have synced');
    expect(troubles(manager)).toMatchObject([{ msg: expect.stringContaining('turns on no controller') }]);
    // It still looks for webhook configurations, whose stale entries it would remove, and it still serves conversion.
    const paths = proxy.seen().map(({ path }) => path);
    expect(paths.filter((path) => !/webhookconfigurations|customresourcedefinitions|webhook-certs/.test(path))).toEqual(
      ['/version'],
    );
    expect(await manager.child.stop()).toEqual({ code: 0, signal: null });
  });
});

describe.concurrent('replicas', () => {
  it('serves probes and metrics on the leader and on a follower', async () => {
    const namespace = await plane.createNamespace();
    const leader = await startLeader({ namespace });
    const follower = await start({ namespace });
    await follower.identity();

    for (const manager of [leader, follower]) {
      for (const path of ['/healthz', '/readyz', '/healthz/health', '/readyz/check']) {
        expect(await get(manager, 'health probes', path)).toEqual({ status: 200, body: 'ok' });
      }
      expect((await get(manager, 'health probes', '/readyz?verbose')).body).toContain('[+]check ok\n');
      for (const server of ['metrics', 'health probes']) {
        expect((await get(manager, server, '/debug/pprof/')).status).toBe(404);
      }
      const metrics = await manager.metrics();
      expect(metrics.value('leader_election_master_status', { name: LOCK })).toBe(manager === leader ? 1 : 0);
      expect(metrics.value('leader_election_slowpath_total', { name: LOCK })).toBeDefined();
      expect(metrics.value('openyurt_version_info', { component_name: 'yurt-manager' })).toBe(1);
      expect(metrics.value('rest_client_requests_total', { host: new URL(plane.url).host })).toBeGreaterThan(0);
      expect(metrics.value('process_resident_memory_bytes')).toBeGreaterThan(0);
      expect(troubles(manager)).toEqual([]);
      expect(manager.child.stderr).not.toContain('flag values');
    }

    const metrics = await leader.metrics();
    expect(Object.fromEntries(metrics.types)).toMatchObject({
      controller_runtime_reconcile_total: 'counter',
      controller_runtime_reconcile_errors_total: 'counter',
      controller_runtime_terminal_reconcile_errors_total: 'counter',
      controller_runtime_reconcile_panics_total: 'counter',
      controller_runtime_reconcile_time_seconds: 'histogram',
      controller_runtime_active_workers: 'gauge',
      workqueue_depth: 'gauge',
      workqueue_unfinished_work_seconds: 'gauge',
      workqueue_longest_running_processor_seconds: 'gauge',
      workqueue_adds_total: 'counter',
      workqueue_retries_total: 'counter',
      workqueue_queue_duration_seconds: 'histogram',
      workqueue_work_duration_seconds: 'histogram',
    });
    expect(metrics.value('controller_runtime_max_concurrent_reconciles', UPDATER)).toBe(3);
    expect((await follower.metrics()).value('controller_runtime_reconcile_total', UPDATER)).toBeUndefined();

    expect(await follower.child.stop()).toEqual({ code: 0, signal: null });
    expect((await leaseIn(namespace))?.holderIdentity).toBe(await leader.identity());
    await leader.child.stop();
  });

  it('releases the lock on SIGTERM and exits 0, and the standby takes over', async () => {
    const namespace = await plane.createNamespace();
    // Only a release can pass on a lease this long.
    const args = ['--leader-elect-lease-duration=1h', '--v=99'];
    const leader = await startLeader({ namespace, args });
    const standby = await start({ namespace, args });
    const [first, second] = [await leader.identity(), await standby.identity()];
    expect(await leaseIn(namespace)).toMatchObject({ holderIdentity: first, leaseDurationSeconds: 3600 });

    leader.child.signal('SIGTERM');
    expect(await leader.child.exited).toEqual({ code: 0, signal: null });
    await standby.logged('the controller has started');
    expect(await leaseIn(namespace)).toMatchObject({ holderIdentity: second, leaseTransitions: 1 });
    await eventually(async () => {
      const events = await plane.client.list(Events, { namespace });
      expect(events.map(({ message }) => message)).toContain(`${second} became leader`);
    });
    await standby.child.stop();
    expect(leader.child.output + standby.child.output).not.toMatch(ACCOUNT_TOKEN);
  });

  it('exits 1 on a second signal, without waiting for the release', async () => {
    const proxy = await startFaultProxy(plane);
    const args = ['--leader-elect-lease-duration=2h', '--leader-elect-renew-deadline=1h'];
    const leader = await startLeader({ namespace: await plane.createNamespace(), server: proxy.url, args });
    proxy.hold({ path: '/leases' });

    leader.child.signal('SIGTERM');
    await leader.logged('stopping');
    leader.child.signal('SIGINT');
    expect(await leader.child.exited).toEqual({ code: 1, signal: null });
    expect(leader.logs.at(-1)).toMatchObject({ msg: 'exiting on a second signal' });
  });

  it('exits 1 when it leads and loses the API server', async () => {
    const proxy = await startFaultProxy(plane);
    const leader = await startLeader({
      namespace: await plane.createNamespace(),
      server: proxy.url,
      args: SHORT_LEASE,
    });
    await proxy.down();
    expect(await leader.child.exited).toEqual({ code: 1, signal: null });
    expect(leader.logs.at(-1)).toMatchObject({ level: 'fatal', err: expect.stringContaining('no longer the leader') });
  });

  it('elects exactly one of three on a ConfigMap lock, and exactly one after it', async () => {
    const namespace = await plane.createNamespace();
    const values = { leaderElectResourceLock: 'configmaps' };
    const args = ['--leader-elect-lease-duration=1h'];
    let running = await Promise.all([1, 2, 3].map(() => start({ namespace, values, args })));

    for (const leaderTransitions of [0, 1]) {
      const leader = await eventually(() => {
        expect(running.some(({ hasLed }) => hasLed)).toBe(true);
        return running.find(({ hasLed }) => hasLed)!;
      });
      const holderIdentity = await leader.identity();
      running = running.filter((manager) => manager !== leader);
      // Each of the others has made its attempt and seen who won.
      for (const other of running) await other.child.waitForLine(`"leader":"${holderIdentity}"`);
      expect(running.filter(({ hasLed }) => hasLed)).toEqual([]);

      const { annotations } = (await plane.client.get(ConfigMaps, ref(LOCK, namespace))).metadata;
      const record = JSON.parse(annotations!['control-plane.alpha.kubernetes.io/leader']!);
      expect(record).toMatchObject({ holderIdentity, leaderTransitions });
      await leader.child.stop();
    }
    expect(await plane.client.list(Leases, { namespace })).toEqual([]);
  });
});
