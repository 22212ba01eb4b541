import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import { NodePools, YurtStaticSets } from '@yurt/apis';
import { Leases, mergePatch, Pods, ref, Secrets } from '@yurt/kube';
import { eventually, pod, startChild, startControlPlane, type ControlPlane } from '@yurt/testing';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Balancer } from '../src/balancer.ts';
import { CHART, helm, renderChart } from '../src/chart.ts';
import { executable, startReplica } from '../src/manager.ts';
import { ServiceTunnel } from '../src/service-tunnel.ts';
import { inheritStaticSet, NODE } from './inherited-sets.ts';

const OPENYURT_CHART = path.join(import.meta.dirname, 'openyurt-chart');
const SECRET = ref('yurt-manager-webhook-certs', 'kube-system');
const LEASE = ref('cloud-yurt-manager', 'kube-system');
const HUB_SETS = ['yurt-hub', 'yurt-hub-cloud'];
const MUTATING = 'mutatingwebhookconfiguration/yurt-manager-mutating-webhook-configuration';

let plane: ControlPlane;
let services: ServiceTunnel;
beforeAll(async () => {
  services = await ServiceTunnel.start();
  plane = await startControlPlane({ audit: true, apiServerEnv: services.apiServerEnv });
  plane.beforeStop(async () => services.stop());
});
afterAll(() => plane.stop());

const kubectl = (...args) => plane.kubectl([...args, '--namespace=kube-system']);
const get = async (...args) => JSON.parse(await kubectl('get', ...args, '--output=json'));
const containerOf = async (workload) => (await get(workload)).spec.template.spec.containers[0];

/** The UID of each object in the release, by kind and name. */
async function releasedObjects() {
  const input = await helm(plane, 'get', 'manifest', 'yurt-manager');
  const { items } = JSON.parse(await plane.kubectl(['get', '-n=kube-system', '-f=-', '-o=json'], { input }));
  return Object.fromEntries(items.map(({ kind, metadata }) => [`${kind}/${metadata.name}`, metadata.uid]));
}

/** The static sets that hold YurtHub's manifest, which belong to no release of the manager. */
async function hubObjects() {
  const { items } = await get(...HUB_SETS.flatMap((name) => [`yss/${name}`, `configmap/yurt-static-set-${name}`]));
  return items.map(({ metadata: { uid }, spec, data }) => ({ uid, spec, data }));
}

/** Runs the Deployment's command line until it leads and `check` passes. */
async function leadOnce(check = async () => {}) {
  const balancer = await Balancer.start();
  plane.beforeStop(() => balancer.stop());
  services.target = balancer.port;
  const account = { namespace: 'kube-system', name: 'yurt-manager' };
  const canLock = ['auth', 'can-i', 'watch', `leases/${LEASE.metadata.name}`];
  await eventually(() => kubectl(...canLock, '--as=system:serviceaccount:kube-system:yurt-manager'));
  const { args: flags } = await containerOf('deployment/yurt-manager');
  const manager = await startReplica(plane, { account, flags, balancer }, { env: { WEBHOOK_HOST: undefined } });
  await Promise.all([manager.ready(), manager.logged('became leader')]);
  await manager.child.waitUntil(check);
  await manager.child.stop();
}

describe("a release of OpenYurt's chart", () => {
  let certificates, hubSets;
  beforeAll(async () => {
    // The two managers keep the same items in the Secret and the same record in the Lease.
    await helm(plane, 'install', 'yurt-manager', CHART);
    await leadOnce();
    certificates = (await plane.client.get(Secrets, SECRET)).data;
    await helm(plane, 'uninstall', 'yurt-manager');
    const poolScopeMetadata = [{ group: '', version: 'v1', resource: 'services' }];
    const spec = { type: 'Edge', leaderElectionStrategy: 'random', poolScopeMetadata };
    await eventually(() => plane.client.create(NodePools, { metadata: { name: 'site' }, spec }));
  });

  beforeEach(async () => {
    hubSets = [];
    for (const name of HUB_SETS) {
      // The last release's webhooks take a moment to go.
      const fields = { release: '1.7', namespace: 'kube-system', name, file: 'yurthub' };
      hubSets.push(await eventually(() => inheritStaticSet(plane.client, fields)));
    }
  });

  afterEach(async () => {
    await helm(plane, 'uninstall', 'yurt-manager');
    const names = HUB_SETS.flatMap((it) => [`yss/${it}`, `configmap/yurt-static-set-${it}`, `pod/${it}-${NODE}`]);
    await kubectl('delete', ...names, '--force');
  });

  it.each([
    ['on the client, as by Helm 3', ['--server-side=false'], ['--reuse-values'], []],
    ['on the server', [], ['--reset-then-reuse-values'], ['--force-conflicts']],
  ])('is upgraded in place and rolled back when applied %s', async (_, mode, reuse, force) => {
    await helm(plane, 'install', 'yurt-manager', OPENYURT_CHART, '--set=yurthub.cacheAgents=agent', ...mode);
    // What the Go manager writes once it runs.
    const write = (name, patch) => kubectl('patch', name, '--field-manager=yurt-manager', '-p', JSON.stringify(patch));
    const { webhooks } = await get(MUTATING);
    const poolRules = [{ apiGroups: [''], resources: ['services'], verbs: ['list', 'watch'] }];
    await write(`secret/${SECRET.metadata.name}`, { data: certificates });
    await write('clusterrole/yurt-hub-multiplexer', { rules: poolRules });
    await write(MUTATING, {
      metadata: { annotations: { 'yurt-manager-template': JSON.stringify(webhooks) } },
      webhooks: [{ name: webhooks[0].name, clientConfig: { caBundle: certificates['ca-cert.pem'] } }],
    });
    const before = await releasedObjects();
    const lease = await plane.client.get(Leases, LEASE);
    const hub = await hubObjects();

    await kubectl('apply', '--server-side', '--force-conflicts', `--filename=${CHART}/crds`);
    const mirror = '--set=image.registry=mirror.example/openyurt';
    await expect(helm(plane, 'upgrade', 'yurt-manager', CHART, mirror, ...reuse)).rejects.toThrow("OpenYurt's image");

    // The API server would refuse another selector or roleRef.
    await helm(plane, 'upgrade', 'yurt-manager', CHART, '--set=image.registry=registry.example', ...reuse, ...force);
    const kept = Object.fromEntries(Object.entries(before).filter(([name]) => !name.includes('nodepool-controller')));
    expect(await releasedObjects()).toMatchObject(kept);
    const container = await containerOf('deployment/yurt-manager');
    expect(container.image).toMatch(/^registry\.example\/yurt-manager:/);
    expect(container.readinessProbe.initialDelaySeconds).toBeUndefined();
    expect((await get('configmap/yurt-hub-cfg')).data.cache_agents).toBe('agent');

    // Applied on the client, the upgrade empties this role, whose rules OpenYurt's chart owned.
    await leadOnce(async () => {
      expect((await get('clusterrole/yurt-hub-multiplexer')).rules).toEqual(poolRules);
      for (const set of hubSets) {
        const { status } = await plane.client.get(YurtStaticSets, set);
        expect(status).toMatchObject({ observedGeneration: 1, totalNumber: 1, upgradedNumber: 1 });
      }
    });
    expect(await hubObjects()).toEqual(hub);
    // An entry that fails closed and is not served would block its kind.
    expect((await get(MUTATING)).webhooks.filter(({ name }) => name.includes('gateway'))).toEqual([]);
    expect((await plane.client.get(Secrets, SECRET)).data).toEqual(certificates);
    expect(await plane.client.get(Leases, LEASE)).toMatchObject({
      metadata: { uid: lease.metadata.uid },
      spec: { leaseTransitions: lease.spec.leaseTransitions + 1 },
    });

    await helm(plane, 'rollback', 'yurt-manager', '1', ...force);
    const after = await releasedObjects();
    expect(after).toMatchObject(kept);
    expect(Object.keys(after)).toEqual(Object.keys(before));
    const restored = await containerOf('deployment/yurt-manager');
    expect(restored.image).toBe('openyurt/yurt-manager:v1.7.0');
    expect([restored.env, restored.lifecycle, restored.securityContext]).toEqual([undefined, undefined, undefined]);
    expect((await plane.client.get(Secrets, SECRET)).data).toEqual(certificates);
    expect(await hubObjects()).toEqual(hub);
    const configuration = await get(MUTATING);
    expect(configuration.webhooks.map(({ name }) => name)).toEqual(webhooks.map(({ name }) => name));
    // The Go manager rebuilds the entries from this, so it must not be ours.
    expect(configuration.metadata.annotations['yurt-manager-template']).toBeUndefined();
  });
});

it('makes manager pods that the restricted Pod Security Standard admits', async () => {
  const namespace = await plane.createNamespace();
  await kubectl('label', 'namespace', namespace, 'pod-security.kubernetes.io/enforce=restricted');
  const { spec } = (await renderChart()).find(({ kind }) => kind === 'Deployment').spec.template;
  const draft = { metadata: { name: 'manager', namespace }, spec: { ...spec, serviceAccountName: 'default' } };
  const admitted = await plane.client.create(Pods, draft, { dryRun: true });
  expect(admitted.spec).toMatchObject({
    securityContext: { runAsUser: 65_532 },
    containers: [{ securityContext: { readOnlyRootFilesystem: true } }],
  });
});

describe('yurt-ota', () => {
  const NOT_OWN = 'only the pods of its own node';
  const STATUS = { subresource: 'status' };
  const note = { status: { message: 'noted' } };
  const podOn = (name, nodeName, metadata = {}) =>
    plane.client.create(Pods, {
      metadata: { name, namespace: 'default', ...metadata },
      spec: { ...pod({ name }).spec, nodeName },
    });
  const kubeconfigFor = async (...binding) =>
    plane.kubeconfigFor({ token: (await kubectl('create', 'token', 'yurt-ota', ...binding)).trim() });
  let kubeconfig, copy;

  beforeAll(async () => {
    await helm(plane, 'install', 'yurt-manager', CHART, '--set=ota.enabled=true,disableIndependentWebhooks=*');
    const { spec } = (await get('daemonset/yurt-ota')).spec.template;
    const metadata = { name: 'yurt-ota-1', namespace: 'kube-system' };
    await plane.client.create(Pods, { metadata, spec: { ...spec, nodeName: 'edge-1' } });
    kubeconfig = await kubeconfigFor('--bound-object-kind=Pod', `--bound-object-name=${metadata.name}`);
    copy = await plane.connect(kubeconfig);
    // The API server takes a moment to load a policy.
    const canary = await podOn('canary', 'edge-2');
    await eventually(() => expect(copy.patch(Pods, canary, mergePatch(note), STATUS)).rejects.toThrow(NOT_OWN));
  });

  it("updates a pod of its own node with the DaemonSet's flags and token", async () => {
    const owner = { apiVersion: 'apps/v1', kind: 'DaemonSet', name: 'agent', uid: 'agent', controller: true };
    const outdated = await podOn('agent', 'edge-1', { ownerReferences: [owner] });
    const conditions = [{ type: 'PodNeedUpgrade', status: 'True' }];
    await plane.client.patch(Pods, outdated, mergePatch({ status: { conditions } }), STATUS);

    const { args } = await containerOf('daemonset/yurt-ota');
    const child = startChild(executable('yurt-ota'), [
      ...args.map((arg) => arg.replace('$(NODE_NAME)', 'edge-1')),
      `--kubeconfig=${kubeconfig}`,
      `--state-dir=${mkdtempSync(path.join(plane.dir, 'state-'))}`,
      '--serve-port=0',
    ]);
    plane.beforeStop(() => child.kill());
    const { address } = JSON.parse(await child.waitForLine('serving the OTA API'));
    await child.waitUntil(async () => expect((await fetch(`http://${address}/readyz`)).status).toBe(200));
    const url = `http://${address}/openyurt.io/v1/namespaces/default/pods/agent/update`;
    await child.waitUntil(async () => expect((await fetch(url, { method: 'POST' })).status).toBe(200));
    expect((await plane.client.get(Pods, outdated)).metadata.deletionTimestamp).toBeDefined();
  });

  it('may write the status of such a pod, but not its labels', async () => {
    const own = await podOn('own', 'edge-1', { labels: { app: 'own' } });
    expect(await copy.patch(Pods, own, mergePatch(note), STATUS)).toMatchObject(note);
    const relabel = copy.patch(Pods, own, mergePatch({ metadata: { labels: { app: 'other' } } }), STATUS);
    await expect(relabel).rejects.toThrow('may not change the labels');
  });

  it.each([
    ['elsewhere', 'edge-2'],
    ['unscheduled', undefined],
  ])('cannot touch a pod that is %s, while others still can', async (name, node) => {
    const other = await podOn(name, node);
    await expect(copy.delete(Pods, other)).rejects.toThrow(NOT_OWN);
    await expect(copy.patch(Pods, other, mergePatch(note), STATUS)).rejects.toThrow(NOT_OWN);
    expect(await plane.client.patch(Pods, other, mergePatch(note), STATUS)).toMatchObject(note);
  });

  it('can write nothing with a token that names no node', async () => {
    const unbound = await plane.connect(await kubeconfigFor());
    await expect(unbound.delete(Pods, await podOn('pending', undefined))).rejects.toThrow('bound to a pod on a node');
  });
});
