import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:tls';
import { ClusterRoles, DaemonSets, mergePatch, MutatingWebhookConfigurations, Pods, ref, Secrets } from '@yurt/kube';
import { daemonSet, eventually, isWrite, pod, run, startControlPlane, type ControlPlane } from '@yurt/testing';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { Balancer } from '../src/balancer.ts';
import { CHART, helm, managerArgs, renderChart } from '../src/chart.ts';
import { installChart } from '../src/install.ts';
import { startManager, startReplica, type ManagerProcess } from '../src/manager.ts';
import { takeRefusals } from '../src/refusals.ts';

const MUTATING = ref('yurt-manager-mutating-webhook-configuration');
const SECRET = ref('yurt-manager-webhook-certs', 'kube-system');
const POD_ENTRY = 'mutate.core.v1.pod.openyurt.io';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane({ audit: true });
});
afterAll(() => plane.stop());

// A cluster has one pair of configurations, so these tests take turns and leave no manager running.
const running: ManagerProcess[] = [];
afterEach(() => Promise.all(running.splice(0).map(({ child }) => child.kill())));

async function track(starting) {
  const manager = await starting;
  running.push(manager);
  return manager;
}

const start = (options?) => track(startManager(plane, options));
const entries = async () => (await plane.client.get(MutatingWebhookConfigurations, MUTATING)).webhooks ?? [];

/** The pod webhook fails open, so a call that failed shows as a pod without its affinity. */
async function isMutated() {
  const annotations = { 'apps.openyurt.io/exclude-host-network-pool': 'true' };
  const draft = pod({ name: 'probe', namespace: 'default', annotations });
  return (await plane.client.create(Pods, draft, { dryRun: true })).spec?.affinity !== undefined;
}

async function callsTo(manager) {
  const labels = { webhook: '/mutate-core-openyurt-io-v1-pod', code: '200' };
  return (await manager.metrics()).value('controller_runtime_webhook_requests_total', labels);
}

it('keeps the certificates and the caBundle through helm upgrade, with no conflict', async () => {
  await helm(plane, 'install', 'yurt-manager', CHART);
  const account = { namespace: 'kube-system', name: 'yurt-manager' };
  const balancer = await Balancer.start();
  plane.beforeStop(() => balancer.stop());
  const startInCluster = async (values) => {
    const release = { account, flags: managerArgs(await renderChart(values)), balancer };
    const manager = await track(startReplica(plane, release, { env: { WEBHOOK_HOST: undefined } }));
    await Promise.all([manager.ready(), manager.logged('became leader')]);
    return manager;
  };
  const first = await startInCluster({});
  const { data } = await plane.client.get(Secrets, SECRET);
  const published = await entries();
  expect(new Set(published.map(({ clientConfig }) => clientConfig.caBundle))).toEqual(new Set([data!['ca-cert.pem']]));

  // With no manager running, nothing can repair what an upgrade breaks.
  await first.child.stop();
  await helm(plane, 'upgrade', 'yurt-manager', CHART);
  expect(await entries()).toEqual(published);
  await helm(plane, 'upgrade', 'yurt-manager', CHART, '--set=disableIndependentWebhooks=pod');
  expect(await entries()).toEqual(published.filter(({ name }) => name !== POD_ENTRY));

  await (await startInCluster({ disableIndependentWebhooks: 'pod' })).child.stop();
  await helm(plane, 'upgrade', 'yurt-manager', CHART, '--reset-values');
  const last = await startInCluster({});
  await eventually(async () => expect(await entries()).toEqual(expect.arrayContaining(published)));
  expect((await plane.client.get(Secrets, SECRET)).data).toEqual(data);

  await last.child.stop();
  await helm(plane, 'uninstall', 'yurt-manager');
  expect(await plane.client.list(MutatingWebhookConfigurations)).toEqual([]);
});

it('agrees on one CA when two replicas start together, and a follower is ready and answers', async () => {
  await installChart(plane);
  expect((await plane.client.get(Secrets, SECRET)).data).toBeUndefined();
  const since = Date.now();
  const replicas = await Promise.all([start(), start()]);
  await Promise.all(replicas.map((replica) => replica.ready()));

  const { data = {} } = await plane.client.get(Secrets, SECRET);
  expect(Object.keys(data)).toEqual(['ca-cert.pem', 'ca-key.pem', 'cert.pem', 'key.pem', 'tls.crt', 'tls.key']);
  const bundles = new Set((await entries()).map(({ clientConfig }) => clientConfig.caBundle));
  expect(bundles).toEqual(new Set([data['ca-cert.pem']]));
  for (const replica of replicas) {
    const socket = connect({ host: '127.0.0.1', port: await replica.webhookPort(), ca: atob(data['ca-cert.pem']) });
    await once(socket, 'secureConnect');
    expect(socket.getPeerX509Certificate()?.fingerprint).toBe(new X509Certificate(atob(data['cert.pem'])).fingerprint);
    socket.destroy();
  }
  const writes = await plane.auditLog((it) => it.receivedAt > since && it.resource === 'secrets' && isWrite(it));
  expect(writes.filter(({ status }) => status === 200)).toHaveLength(1);

  await eventually(() => expect(replicas.filter(({ hasLed }) => hasLed)).toHaveLength(1));
  replicas.find(({ hasLed }) => hasLed).leaveService();
  const follower = replicas.find(({ hasLed }) => !hasLed);
  await eventually(async () => expect(await isMutated()).toBe(true));
  expect(await callsTo(follower)).toBe(1);
  expect((await follower.metrics()).value('leader_election_master_status')).toBe(0);
});

it('fails no admission call from the moment of readiness and through a rolling restart', async () => {
  // New values make new configurations, with no caBundle yet.
  const first = await start({ values: { controllers: '-nodelifecycle,-daemonpodupdater,*' } });
  await first.ready();

  const calls = { answered: 0, failed: 0 };
  const traffic = new AbortController();
  const callers = [1, 2, 3].map(async () => {
    while (!traffic.signal.aborted) calls[(await isMutated()) ? 'answered' : 'failed']++;
  });
  try {
    let old = first;
    for (let restart = 0; restart < 2; restart++) {
      const next = await start();
      await next.ready();
      expect(await callsTo(old)).toBeGreaterThan(0);
      old.leaveService();
      expect(await old.child.stop(40_000)).toEqual({ code: 0, signal: null });
      await next.child.waitUntil(async () => expect(await callsTo(next)).toBeGreaterThan(10));
      old = next;
    }
  } finally {
    traffic.abort();
    await Promise.all(callers);
  }
  expect(calls).toEqual({ answered: expect.any(Number), failed: 0 });
});

it('warns at kubectl apply of mistaken rollout annotations, and is not called for what needs no advice', async () => {
  const manager = await start({ values: {} });
  await manager.ready();
  const namespace = await plane.createNamespace();
  const apply = (name, annotations, ...flags) => {
    const manifest = { apiVersion: 'apps/v1', kind: 'DaemonSet', ...daemonSet({ name, namespace, annotations }) };
    const env = { KUBECONFIG: plane.kubeconfig, KUBECACHEDIR: `${plane.dir}/kubectl-cache` };
    return run('kubectl', ['apply', '--filename=-', ...flags], { env, input: JSON.stringify(manifest) });
  };
  const calls = async () => {
    const labels = { webhook: '/validate-apps-v1-daemonset', code: '200' };
    return (await manager.metrics()).value('controller_runtime_webhook_requests_total', labels);
  };

  const mistaken = {
    'apps.openyurt.io/update-strategy': 'OTA',
    'yurt-manager/soak': '5',
    'yurt-manager/pause': 'true',
  };
  await eventually(async () => expect((await apply('agent', mistaken, '--dry-run=server')).stderr).not.toBe(''));
  const { code, stderr } = await apply('agent', mistaken);
  expect(code).toBe(0);
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringMatching(/^Warning: yurt-manager\/soak is "5".*for example, "5m"$/),
    expect.stringMatching(/^Warning: yurt-manager\/pause is unknown/),
  ]);

  const before = await calls();
  const edit = (client, by) =>
    client.patch(DaemonSets, ref('agent', namespace), mergePatch({ metadata: { annotations: { by } } }));
  expect(await apply('other', {})).toMatchObject({ code: 0, stderr: '' });
  await edit(plane.client.with({ fieldManager: 'daemon-pod-updater-controller' }), 'updater');
  await edit(plane.client, 'person');
  expect(await calls()).toBe(before + 1);

  await manager.child.stop();
  expect(await apply('late', mistaken)).toMatchObject({ code: 0, stderr: '' });
  for (const name of ['agent', 'other', 'late']) await plane.client.delete(DaemonSets, ref(name, namespace));
});

it('notices a request that the roles refuse', async () => {
  await installChart(plane, { values: {} });
  const role = await plane.client.get(ClusterRoles, ref('yurt-manager-basecontroller'));
  const rules = role.rules!.filter(({ resources }) => resources![0] !== 'daemonsets');
  await plane.client.update(ClusterRoles, { ...role, rules });
  const canList = ['auth', 'can-i', 'list', 'daemonsets', '--as=system:serviceaccount:kube-system:yurt-manager'];
  await eventually(() => expect(plane.kubectl(canList)).rejects.toThrow('failed'));

  const manager = await start();
  await manager.child.waitUntil(async () => {
    expect(await takeRefusals()).toContainEqual(expect.stringMatching(/^list .*daemonsets.*kube-system:yurt-manager$/));
  });
  // Each refusal is in the audit log by the time that the manager has stopped.
  await manager.child.stop();
  await takeRefusals();
});
