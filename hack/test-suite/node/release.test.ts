import { accessSync, constants, readFileSync, writeFileSync } from 'node:fs';
import { EXCLUDE_HOST_NETWORK_POOL_ANNOTATION, HOST_NETWORK_LABEL, YurtStaticSets } from '@yurt/apis';
import { ConfigMaps, DaemonSets, Leases, mergePatch, Pods, strategicPatch } from '@yurt/kube';
import { MutatingWebhookConfigurations, ValidatingWebhookConfigurations } from '@yurt/kube';
import { daemonSet, eventually, pod, run, scrapeMetrics } from '@yurt/testing';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { startCluster } from '../../src/node/cluster.ts';
import { MANIFEST_DIR } from '../../src/node/configuration.ts';
import { diagnose } from '../../src/node/diagnosis.ts';
import { agentImage } from '../../src/node/images.ts';
import { startPrometheus } from '../../src/node/prometheus.ts';
import { NODE_NAME, outputOf } from '../../src/node/sandbox.ts';
import { repositoryRoot } from '../../src/workspaces.ts';

const CHART = `${repositoryRoot}/charts/yurt-manager`;
const NAMESPACE = 'kube-system';
const ACCOUNT = `system:serviceaccount:${NAMESPACE}:yurt-manager`;
const LOCK = { metadata: { namespace: NAMESPACE, name: 'cloud-yurt-manager' } };
const SERVICE = { metadata: { namespace: NAMESPACE, name: 'yurt-manager-webhook-service' } };
const OTA = 'http://127.0.0.1:10267';

let cluster, plane;
const images = {};

beforeAll(async () => {
  cluster = await startCluster();
  plane = cluster.plane;
  for (const version of ['v1', 'v2', 'v3']) images[version] = await cluster.registry.publish(agentImage(version));
}, 240_000);
afterAll(() => plane?.stop());
beforeEach(({ onTestFailed }) => onTestFailed(async () => void process.stderr.write(`${await diagnose(cluster)}\n`)));

const helm = (...args) =>
  outputOf('helm', [
    ...args,
    `--namespace=${NAMESPACE}`,
    `--kubeconfig=${plane.kubeconfig}`,
    '--wait',
    '--timeout=90s',
  ]);
const plugin = (args, input?) => run('kubectl', ['yurt', ...args], { input, env: { KUBECONFIG: plane.kubeconfig } });
const conditionOf = ({ status }, type) => status.conditions?.find((condition) => condition.type === type)?.status;
const podsOf = async (prefix, namespace = NAMESPACE) =>
  (await plane.client.list(Pods, { namespace })).filter(({ metadata }) => metadata.name.startsWith(prefix));
const metricsUrl = ({ status }) => `http://${status.podIP}:10271/metrics`;

/** Waits for exactly so many pods, all ready. */
const settled = (count, prefix, namespace = NAMESPACE) =>
  eventually(async () => {
    const pods = await podsOf(prefix, namespace);
    const states = pods.map((it) => (it.metadata.deletionTimestamp ? 'Terminating' : conditionOf(it, 'Ready')));
    expect(states).toEqual(Array(count).fill('True'));
    return pods;
  });
const managers = () => settled(2, 'yurt-manager-');

async function upgrade(setting, replicas = 2) {
  await helm('upgrade', 'yurt-manager', CHART, '--reuse-values', `--set=${setting}`);
  await settled(replicas, 'yurt-manager-');
}

/** The one replica that says that it leads. */
const leader = () =>
  eventually(async () => {
    const pods = await managers();
    const metrics = await Promise.all(pods.map((it) => scrapeMetrics(metricsUrl(it))));
    const leading = metrics.map((it) => it.value('leader_election_master_status'));
    expect(leading.filter(Boolean)).toHaveLength(1);
    return { ...pods[leading.indexOf(1)], metrics: metrics[leading.indexOf(1)] };
  });

const agentRef = (name) => ({ metadata: { namespace: 'default', name } });

async function createAgent(name, strategy) {
  const annotations = { 'apps.openyurt.io/update-strategy': strategy, 'yurt-manager/soak': '0s' };
  await plane.client.create(DaemonSets, daemonSet({ name, namespace: 'default', annotations, image: images.v1 }));
  return expectAgentToRun(name, 'v1');
}

function release(name, version) {
  const template = { spec: { containers: [{ name: 'main', image: images[version] }] } };
  return plane.client.patch(DaemonSets, agentRef(name), strategicPatch({ spec: { template } }));
}

/** Asks the container itself. */
async function expectAgentToRun(name, version) {
  const agent = await eventually(async () => {
    const [only] = await settled(1, `${name}-`, 'default');
    expect(only.spec.containers[0].image).toBe(images[version]);
    return only;
  });
  expect(await plane.kubectl(['exec', agent.metadata.name, '--', 'cat', '/version'])).toBe(version);
  return agent;
}

const refusals = async () =>
  (await plane.auditLog(({ status, user }) => status === 403 && user.includes(`:${NAMESPACE}:yurt-`))).map(
    ({ user, verb, uri }) => `${verb} ${uri} by ${user}`,
  );

it("has no route out, and cannot change the machine's settings", () => {
  const routes = readFileSync('/proc/net/route', 'utf8').trim().split('\n').slice(1);
  expect(new Set(routes.map((route) => route.split('\t')[0]))).toEqual(new Set(['node0']));
  for (const file of ['/proc/sys/vm/overcommit_memory', '/proc/sys/kernel/panic', '/sys/kernel', '/etc']) {
    expect(() => accessSync(file, constants.W_OK), file).toThrow(/EROFS|EACCES/);
  }
});

it('installs two replicas, which use the credentials of their pods', async () => {
  const values = 'image.registry=localhost,image.repository=yurt-manager,image.tag=test';
  const ota = `ota.enabled=true,ota.staticPods=true,ota.manifestDir=${MANIFEST_DIR}`;
  await helm('install', 'yurt-manager', CHART, `--set=${values},${ota}`);
  const pods = await podsOf('yurt-manager-');
  expect(pods.map(({ status }) => status.containerStatuses)).toMatchObject(
    Array(2).fill([{ ready: true, restartCount: 0, image: 'localhost/yurt-manager:test' }]),
  );
  await leader();
  const writes = await plane.auditLog(({ user, uri }) => user === ACCOUNT && uri.includes('/leases'));
  expect(writes.map(({ verb }) => verb)).toContain('create');
});

const PICKY_POD = pod({
  name: 'picky',
  namespace: 'default',
  annotations: { [EXCLUDE_HOST_NETWORK_POOL_ANNOTATION]: 'true' },
});
const admittedAffinity = async () =>
  JSON.stringify((await plane.client.create(Pods, PICKY_POD, { dryRun: true })).spec.affinity ?? {});

it('is called as a webhook through its Service', async () => {
  const [{ webhooks }] = await plane.client.list(MutatingWebhookConfigurations);
  for (const { clientConfig } of webhooks) expect(clientConfig.service.name).toBe(SERVICE.metadata.name);
  await eventually(async () => expect(await admittedAffinity()).toContain(HOST_NETWORK_LABEL));
});

it('admits and converts a NodePool through its Service', async () => {
  const pool = {
    apiVersion: 'apps.openyurt.io/v1beta1',
    kind: 'NodePool',
    metadata: { name: 'site' },
    spec: { hostNetwork: true },
  };
  await eventually(() => plane.kubectl(['apply', '--validate=false', '--filename=-'], { input: JSON.stringify(pool) }));
  const { spec } = JSON.parse(await plane.kubectl(['get', 'nodepool/site', '--output=json']));
  expect(spec).toMatchObject({ type: 'Edge', hostNetwork: true, leaderReplicas: 1 });
});

it("is not asked about its own Service's endpoints, where it could be the one that has gone", async () => {
  const asked = async () => {
    const metrics = await Promise.all((await managers()).map((it) => scrapeMetrics(metricsUrl(it))));
    const calls = metrics
      .flatMap(({ samples }) => samples)
      .filter(({ name }) => name === 'yurt_webhook_verdicts_total');
    return calls.reduce((sum, { labels, value }) => sum + (labels.webhook.includes('endpoint') ? value : 0), 0);
  };
  const touch = (namespace) =>
    plane.kubectl(['annotate', 'endpoints,endpointslices', '--all', `-n=${namespace}`, 'a=b', '--dry-run=server']);

  const before = await asked();
  await touch('default');
  await touch(NAMESPACE);
  // Those of the `kubernetes` Service.
  expect((await asked()) - before).toBe(2);
});

it('updates a DaemonSet by AdvancedRollingUpdate', async () => {
  await createAgent('rolling', 'AdvancedRollingUpdate');
  await release('rolling', 'v2');
  expect(await plugin(['rollout', 'status', 'ds/rolling', '--timeout=60s'])).toMatchObject({ code: 0 });
  await expectAgentToRun('rolling', 'v2');
});

const untilTrue = (target, type) =>
  eventually(async () => expect(conditionOf(await plane.client.get(Pods, target), type)).toBe('True'));

async function askOta({ metadata }, action) {
  const url = `${OTA}/openyurt.io/v1/namespaces/default/pods/${metadata.name}/${action}`;
  const response = await fetch(url, { method: 'POST' });
  expect(response.status, await response.text()).toBe(200);
}

it('downloads an update and then applies it, when the deployed yurt-ota is asked to', async () => {
  const old = await createAgent('owned', 'OTA');
  const imagesOnNode = async () => (await outputOf('ctr', ['--namespace=k8s.io', 'images', 'list', '-q'])).split('\n');

  await release('owned', 'v3');
  await untilTrue(old, 'PodNeedUpgrade');
  expect(await imagesOnNode()).not.toContain(images.v3);

  await askOta(old, 'imagepull');
  await untilTrue(old, 'PodImageReady');
  expect(await imagesOnNode()).toContain(images.v3);
  expect((await expectAgentToRun('owned', 'v1')).metadata.uid).toBe(old.metadata.uid);

  await askOta(old, 'update');
  await expectAgentToRun('owned', 'v3');
});

it("replaces a static pod with its YurtStaticSet's template, when the deployed yurt-ota is asked to", async () => {
  const templateOf = (version) => ({ spec: { containers: [{ name: 'main', image: images[version] }] } });
  const spec = { staticPodManifest: 'static', upgradeStrategy: { type: 'OTA' }, template: templateOf('v1') };
  const set = await plane.client.create(YurtStaticSets, { ...agentRef('static'), spec });
  // As yurtadm installs one.
  const { data } = await eventually(() => plane.client.get(ConfigMaps, agentRef('yurt-static-set-static')));
  writeFileSync(`${MANIFEST_DIR}/static.yaml`, data.static);
  const old = await expectAgentToRun('static', 'v1');

  await plane.client.patch(YurtStaticSets, set, mergePatch({ spec: { template: templateOf('v2') } }));
  await untilTrue(old, 'PodNeedUpgrade');
  expect((await expectAgentToRun('static', 'v1')).metadata.uid).toBe(old.metadata.uid);

  await askOta(old, 'upgrade');
  await expectAgentToRun('static', 'v2');
  await eventually(async () => {
    const { status } = await plane.client.get(YurtStaticSets, set);
    expect(status).toMatchObject({ observedGeneration: 2, totalNumber: 1, readyNumber: 1, upgradedNumber: 1 });
    expect(conditionOf(await plane.client.get(Pods, old), 'PodNeedUpgrade')).toBe('False');
  });
});

it("keeps the pod list of yurt-ota on the node's disk", async () => {
  await eventually(() => expect(readFileSync('/var/lib/yurt-ota/pods.json', 'utf8')).toContain(NODE_NAME));
});

it('passes input, output and the exit code through kubectl yurt exec', async () => {
  const command = ['sh', '-c', 'tr a-z A-Z; cat /version >&2; exit 42'];
  const result = await plugin(['exec', 'ds/rolling', `--node=${NODE_NAME}`, '-i', '--', ...command], 'from afar\n');
  expect(result).toMatchObject({ code: 42, stdout: 'FROM AFAR\n', stderr: expect.stringMatching(/^v2/) });
});

it('is scraped by Prometheus, which sees the reconciles of the leader', async () => {
  const prometheus = await startPrometheus(plane, SERVICE);
  const { metadata } = await leader();
  const reconciles = 'controller_runtime_reconcile_total{controller="daemon-pod-updater-controller",result="success"}';
  await eventually(async () => {
    expect(await prometheus.query('sum(up)')).toEqual([{ labels: {}, value: 2 }]);
    expect(await prometheus.query(`sum by (pod) (${reconciles}) > 0`)).toMatchObject([
      { labels: { pod: metadata.name } },
    ]);
  });
});

it('serves metrics that promtool has no complaint about', async () => {
  for (const url of [...(await managers()).map(metricsUrl), `${OTA}/metrics`]) {
    const input = await (await fetch(url)).text();
    expect(input).toContain('# TYPE yurt_');
    expect(await run('promtool', ['check', 'metrics'], { input }), url).toMatchObject({ code: 0, stderr: '' });
  }
});

it('has been refused nothing by the roles of the chart', async () => {
  expect(await refusals()).toEqual([]);
});

it('turns a controller off and on, and its permissions with it', async () => {
  const mayCreateJobs = async () => {
    const args = ['auth', 'can-i', 'create', 'jobs', `--as=${ACCOUNT}`, `--kubeconfig=${plane.kubeconfig}`];
    return (await run('kubectl', args)).stdout.trim();
  };
  const running = async () => {
    const { samples } = (await leader()).metrics;
    return samples
      .filter(({ name }) => name === 'controller_runtime_reconcile_total')
      .map((it) => it.labels.controller);
  };
  expect(await mayCreateJobs()).toBe('yes');

  await upgrade(String.raw`controllers=-imagepreheat\,-nodelifecycle\,*`);
  expect(await mayCreateJobs()).toBe('no');
  await eventually(async () => expect(await running()).toContain('daemon-pod-updater-controller'));
  expect(await running()).not.toContain('image-preheat-controller');

  await upgrade(String.raw`controllers=-nodelifecycle\,*`);
  expect(await mayCreateJobs()).toBe('yes');
  await eventually(async () => expect(await running()).toContain('image-preheat-controller'));
});

/** Deletes the leader's pod. It must release the lock, and another replica must take it and carry out a rollout. */
async function expectHandOver(resource, holderOf, version) {
  const before = await leader();
  const lock = await plane.client.get(resource, LOCK);
  expect(holderOf(lock)).toContain(before.metadata.name);
  await plane.client.delete(Pods, before);
  const after = await leader();

  const holders: string[] = [];
  const since = { namespace: NAMESPACE, resourceVersion: lock.metadata.resourceVersion };
  for await (const { object } of plane.client.watch(resource, since)) {
    if (object.metadata.name !== lock.metadata.name) continue;
    const holder = holderOf(object) ?? '';
    if (!holder.startsWith(before.metadata.name)) holders.push(holder);
    if (holders.length === 2) break;
  }
  expect(holders).toEqual(['', expect.stringContaining(after.metadata.name)]);

  await release('rolling', version);
  await expectAgentToRun('rolling', version);
}

it("hands a Lease over when the leader's pod is deleted", async () => {
  await expectHandOver(Leases, ({ spec }) => spec.holderIdentity, 'v3');
});

it("hands a ConfigMap lock over when the leader's pod is deleted", async () => {
  // Replicas with different locks would both lead.
  await upgrade('replicaCount=0', 0);
  await upgrade('replicaCount=2,leaderElectResourceLock=configmaps');
  const holderOf = ({ metadata }) =>
    JSON.parse(metadata.annotations['control-plane.alpha.kubernetes.io/leader']).holderIdentity;
  await expectHandOver(ConfigMaps, holderOf, 'v1');
});

it('leaves no webhook behind when it is uninstalled, and the workloads running', async () => {
  const agent = await expectAgentToRun('rolling', 'v1');
  await helm('uninstall', 'yurt-manager');
  // A replica on its way out must not bring them back.
  await settled(0, 'yurt-');
  expect(await plane.client.list(MutatingWebhookConfigurations)).toEqual([]);
  expect(await plane.client.list(ValidatingWebhookConfigurations)).toEqual([]);
  expect(await admittedAffinity()).toBe('{}');
  expect((await expectAgentToRun('rolling', 'v1')).metadata.uid).toBe(agent.metadata.uid);
});
