import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { connect, createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { connect as connectTls } from 'node:tls';
import {
  ConfigMaps,
  CustomResourceDefinitions,
  ignoreNotFound,
  jsonPatch,
  KubeClient,
  mergePatch,
  messageOf,
  MutatingWebhookConfigurations,
  ref,
  Secrets,
  Services,
  ValidatingWebhookConfigurations,
  type MutatingWebhookConfiguration,
} from '@yurt/kube';
import { createCache, createLogger, FlagValues, Manager } from '@yurt/runtime';
import {
  eventually,
  isWrite,
  parseMetrics,
  startControlPlane,
  startFaultProxy,
  type ControlPlane,
} from '@yurt/testing';
import { Registry } from 'prom-client';
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { ITEMS, materialOf, parseCertificates } from '../src/certificates/material.ts';
import { templateOf } from '../src/configuration/plan.ts';
import {
  CONFIGURATION_NAMES,
  DEFAULT_SECRET_NAME,
  DEFAULT_SERVICE_NAME,
  defineWebhook,
  upkeepPermissions,
  WebhookServer,
  WebhookUpkeep,
} from '../src/index.ts';
import { EMPTY, fingerprintOf, makeMaterial } from './material.ts';

const namespace = 'kube-system';
const SERVICE_HOST = `${DEFAULT_SERVICE_NAME}.${namespace}.svc`;
const SECRET = ref(DEFAULT_SECRET_NAME, namespace);
const OUR_CRD = 'widgets.apps.openyurt.io';
const ACCOUNT = { namespace, name: 'upkeep' };
const KINDS = { mutating: MutatingWebhookConfigurations, validating: ValidatingWebhookConfigurations };

const stamp = defineWebhook({
  name: 'stamp',
  summary: 'Stamps ConfigMaps',
  resource: ConfigMaps,
  failurePolicy: 'Fail',
  mutating: {
    name: 'm.stamp.test.io',
    operations: ['CREATE'],
    handle: ({ object }) => ({ ...object, data: { by: 'us' } }),
  },
});
const optional = defineWebhook({
  name: 'optional',
  summary: 'Admits Services',
  resource: Services,
  failurePolicy: 'Fail',
  mutating: { name: 'm.optional.test.io', operations: ['CREATE'], handle: () => undefined },
  validating: { name: 'v.optional.test.io', operations: ['CREATE'], handle: () => undefined },
});

let plane: ControlPlane;
let kubeconfig: string;
let serial = 0;
const running: (() => Promise<unknown>)[] = [];

// Every replica runs with exactly the rights that the upkeep declares.
beforeAll(async () => {
  plane = await startControlPlane({ audit: true });
  kubeconfig = await plane.kubeconfigFor({ serviceAccount: ACCOUNT });
  const rights = upkeepPermissions({ convertedCrds: [OUR_CRD] });
  const apiVersion = 'rbac.authorization.k8s.io/v1';
  const items = Object.entries({ ClusterRole: rights.cluster, Role: rights.namespace }).flatMap(
    ([kind, permissions]) => {
      const rules = permissions.map((it) => ({
        apiGroups: [it.group],
        resources: [it.resource],
        verbs: it.verbs,
        resourceNames: it.names,
      }));
      const binding = {
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name: ACCOUNT.name },
        subjects: [{ kind: 'ServiceAccount', ...ACCOUNT }],
      };
      return [
        { apiVersion, kind, metadata: ACCOUNT, rules },
        { apiVersion, kind: `${kind}Binding`, metadata: ACCOUNT, ...binding },
      ];
    },
  );
  await plane.kubectl(['create', '-f', '-'], { input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) });
});
afterAll(() => plane?.stop());
afterEach(async () => {
  await Promise.allSettled(running.splice(0).map((stop) => stop()));
  await plane.client.delete(Secrets, SECRET).catch(ignoreNotFound);
  for (const [kind, name] of Object.entries(CONFIGURATION_NAMES)) {
    await plane.client.delete(KINDS[kind], ref(name)).catch(ignoreNotFound);
  }
});

async function installConfigurations() {
  for (const [kind, name] of Object.entries(CONFIGURATION_NAMES)) {
    const webhooks = [stamp, optional].flatMap(({ entries, resource }) =>
      entries
        .filter((entry) => entry.kind === kind)
        .map((entry) => ({
          name: entry.name,
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          timeoutSeconds: 30,
          objectSelector: { matchLabels: { admit: 'yes' } },
          rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: [resource.plural], operations: ['CREATE'] }],
          clientConfig: { service: { name: 'unset', namespace: 'unset', path: entry.path } },
        })),
    );
    await plane.client.create(KINDS[kind], { metadata: { name }, webhooks });
  }
}

const encode = (material) =>
  Object.fromEntries(Object.entries<string>(material).map(([item, text]) => [item, btoa(text)]));
const installSecret = (material = {}) =>
  plane.client.create(Secrets, { metadata: { ...SECRET.metadata, labels: { owner: 'helm' } }, data: encode(material) });
const install = (material?) => installSecret(material).then(installConfigurations);
const removeItem = (item) => plane.client.patch(Secrets, SECRET, mergePatch({ data: { [item]: null } }));

async function stored() {
  const { data } = await plane.client.get(Secrets, SECRET);
  return materialOf((item) => atob(data?.[item] ?? ''));
}

const configurations = () =>
  Promise.all(
    Object.entries(CONFIGURATION_NAMES).map(([kind, name]) =>
      plane.client.get<MutatingWebhookConfiguration>(KINDS[kind], ref(name)),
    ),
  );
const entries = async () => (await configurations()).flatMap(({ webhooks = [] }) => webhooks);
const entryNames = async () => (await entries()).map(({ name }) => name);

async function publishedBundle() {
  const bundles = new Set((await entries()).map(({ clientConfig }) => atob(clientConfig.caBundle ?? '')));
  expect(bundles.size).toBe(1);
  return [...bundles].join('');
}

async function createReplica({ webhooks = [stamp, optional], tuning = {}, via = kubeconfig, ...settings } = {}) {
  const userAgent = `replica-${++serial}`;
  const client = await plane.connect(via, { userAgent });
  const logs: unknown[] = [];
  const log = createLogger({ destination: { write: (line) => logs.push(JSON.parse(line)) } });
  const registry = new Registry();
  const shared = {
    client,
    namespace,
    log,
    registry,
    flags: new FlagValues({}),
    cache: createCache({ client, log, registry }),
  };
  const server = new WebhookServer({ ...shared, webhooks, address: { host: '127.0.0.1', port: 0 } });
  const directory = path.join(plane.dir, userAgent);
  const upkeep = new WebhookUpkeep({
    ...shared,
    server,
    store: 'secret',
    directory,
    secretName: DEFAULT_SECRET_NAME,
    serviceName: DEFAULT_SERVICE_NAME,
    tuning: { startTimeoutMs: 90_000, ...tuning },
    ...settings,
  });
  const { signal } = new AbortController();
  const requests = () => plane.auditLog((entry) => entry.userAgent === userAgent);
  const metric = async (name) => parseMetrics(await registry.metrics()).value(name);
  running.push(() => upkeep.stop());
  return {
    upkeep,
    shared,
    directory,
    logs,
    requests,
    metric,
    port: () => server.address.port,
    start: () => upkeep.start(signal),
    lead: (fence = () => undefined) => upkeep.lead({ fence, signal }),
    /** Waits until a sync that starts from now has ended. */
    async synced() {
      const before = (await metric('certwatcher_read_certificate_total')) ?? 0;
      await eventually(async () =>
        expect(await metric('certwatcher_read_certificate_total')).toBeGreaterThan(before + 2),
      );
    },
    /** The fingerprint of what it serves, verified against the published CAs. */
    async served(servername = 'localhost') {
      const { webhooks } = await plane.client.get(KINDS.mutating, ref(CONFIGURATION_NAMES.mutating));
      const socket = connectTls({
        ...server.address,
        servername,
        ca: atob(webhooks?.[0]?.clientConfig.caBundle ?? ''),
      });
      await once(socket, 'secureConnect');
      const { fingerprint256 } = socket.getPeerCertificate();
      socket.destroy();
      return fingerprint256;
    },
  };
}

async function startReplica(options?) {
  const replica = await createReplica(options);
  await replica.start();
  return replica;
}

async function admit() {
  const metadata = { name: 'probe', namespace, labels: { admit: 'yes' } };
  expect((await plane.client.create(ConfigMaps, { metadata }, { dryRun: true })).data).toEqual({ by: 'us' });
}

const OFTEN = { resyncMs: 100, settleMs: 0 };

it('agrees on one CA when two replicas start together, and keeps the rest of the Secret', async () => {
  await install({ other: 'kept' });
  const replicas = await Promise.all([startReplica(), startReplica()]);

  const material = await stored();
  const { data = {}, metadata } = await plane.client.get(Secrets, SECRET);
  expect(Object.keys(data).toSorted()).toEqual([...ITEMS, 'other'].toSorted());
  expect(metadata.labels).toEqual({ owner: 'helm' });
  expect(parseCertificates(material['ca-cert.pem'])).toHaveLength(1);
  expect(await publishedBundle()).toBe(material['ca-cert.pem']);
  for (const replica of replicas) {
    expect(replica.upkeep.readinessProblem()).toBeUndefined();
    expect(await replica.served(SERVICE_HOST)).toBe(fingerprintOf(material['cert.pem']));
    expect(await readdir(replica.directory)).toHaveLength(6);
    expect(await replica.metric('yurt_webhook_certificate_expiration_timestamp_seconds')).toBeGreaterThan(
      Date.now() / 1000,
    );
  }
  for (const { clientConfig } of await entries()) {
    expect(clientConfig.service).toMatchObject({ name: DEFAULT_SERVICE_NAME, namespace, port: 443 });
  }
});

it('reuses a valid Secret, writes nothing on a second start, and reads only objects that it names', async () => {
  const material = await makeMaterial(SERVICE_HOST);
  await install(material);
  const first = await startReplica({ tuning: OFTEN });
  first.lead();
  await first.synced();
  await first.upkeep.stop();
  expect(await first.requests()).not.toContainEqual(expect.objectContaining({ resource: 'secrets', verb: 'update' }));

  const second = await startReplica({ tuning: OFTEN });
  second.lead();
  await second.synced();
  expect(await second.served()).toBe(fingerprintOf(material['cert.pem']));
  const requests = await second.requests();
  expect(requests.filter((it) => isWrite(it) || !it.name || it.status !== 200)).toEqual([]);
  expect(new Set(requests.map(({ resource }) => resource))).toEqual(
    new Set(['secrets', 'mutatingwebhookconfigurations', 'validatingwebhookconfigurations']),
  );
});

it('issues a certificate for a renamed Service from the same CA', async () => {
  const material = await makeMaterial(SERVICE_HOST);
  await install(material);
  const replica = await startReplica({ serviceName: 'renamed' });
  expect(await publishedBundle()).toBe(material['ca-cert.pem']);
  expect(await replica.served('renamed.kube-system.svc')).toBe(fingerprintOf((await stored())['cert.pem']));
});

it('restores a CA bundle as soon as it is cleared', async () => {
  await install(await makeMaterial(SERVICE_HOST));
  await startReplica({ tuning: { resyncMs: 3_600_000 } });
  const bundle = await publishedBundle();
  const clear = jsonPatch([{ op: 'remove', path: '/webhooks/0/clientConfig/caBundle' }]);
  await plane.client.patch(KINDS.validating, ref(CONFIGURATION_NAMES.validating), clear);
  await eventually(async () => expect(await publishedBundle()).toBe(bundle));
});

it('drops and restores entries only as the leader, and not once the lock is lost', async () => {
  await install(await makeMaterial(SERVICE_HOST));
  const all = await entryNames();
  const partial = await startReplica({ webhooks: [stamp], tuning: OFTEN });
  await partial.synced();
  partial.lead(() => {
    throw new Error('the lock is lost');
  });
  await eventually(() => expect(JSON.stringify(partial.logs)).toContain('the lock is lost'));
  expect(await entryNames()).toEqual(all);

  partial.lead();
  await eventually(async () => expect(await entryNames()).toEqual(['m.stamp.test.io']));
  expect((await configurations()).flatMap((it) => templateOf(it) ?? []).map(({ name }) => name)).toEqual(all);
  await partial.upkeep.stop();

  const { upkeep, shared } = await createReplica();
  const stop = new AbortController();
  const manager = new Manager({ ...shared, controllers: [], components: [upkeep], clientFor: () => shared.client });
  const finished = manager.run(stop.signal);
  await eventually(async () => expect(await entryNames()).toEqual(all));
  expect(await publishedBundle()).toBe((await stored())['ca-cert.pem']);
  stop.abort();
  await finished;
});

it('is ready without the chart, and starts to serve when that is installed', async () => {
  const replica = await startReplica({ tuning: { resyncMs: 3_600_000 } });
  expect(replica.upkeep.readinessProblem()).toBeUndefined();
  expect(replica.logs).toContainEqual(
    expect.objectContaining({ level: 'warn', msg: expect.stringContaining('chart') }),
  );
  expect(replica.port()).toBe(0);
  expect(await replica.metric('yurt_webhook_certificate_expiration_timestamp_seconds')).toBeUndefined();

  await installConfigurations();
  await eventually(() => expect(replica.upkeep.readinessProblem()).toContain('not published'));
  await installSecret();
  await eventually(() => expect(replica.upkeep.readinessProblem()).toBeUndefined());
  expect(await replica.served(SERVICE_HOST)).toBe(fingerprintOf((await stored())['cert.pem']));
});

it('cannot start with configurations but no Secret, and names the Secret', async () => {
  await installConfigurations();
  // On a busy machine the time can run out before the first answer.
  await eventually(() =>
    expect(startReplica({ tuning: { startTimeoutMs: 500 } })).rejects.toThrow(
      `cannot set up webhooks within 500ms: get secrets ${namespace}/${DEFAULT_SECRET_NAME}`,
    ),
  );
});

it('with no webhook on, listens and reads the Secret only if there are entries to drop', async () => {
  await installSecret(EMPTY);
  const replica = await startReplica({ webhooks: [] });
  replica.lead();
  expect(replica.port()).toBe(0);
  expect(await stored()).toEqual(EMPTY);
  await installConfigurations();
  await eventually(async () => expect(await entries()).toEqual([]));
});

it('outside a cluster, is called at the port that it bound and never reads a Secret', async () => {
  await installConfigurations();
  const outside = { store: 'directory', host: '127.0.0.1', tuning: OFTEN };
  const leader = await startReplica(outside);
  leader.lead();
  await eventually(admit);

  const standby = await startReplica(outside);
  await leader.synced();
  await standby.synced();
  const settled = await configurations();
  await standby.synced();
  expect(await configurations()).toEqual(settled);
  expect((await entries())[0].clientConfig.url).toBe(`https://127.0.0.1:${leader.port()}${stamp.entries[0]?.path}`);
  expect((await leader.requests()).filter(({ resource }) => resource === 'secrets')).toEqual([]);
});

it('keeps serving the old certificate for as long as a new CA cannot be published', async () => {
  const material = await makeMaterial(SERVICE_HOST);
  await install(material);
  const replica = await startReplica({ tuning: OFTEN });
  replica.lead(() => {
    throw new Error('no writes');
  });
  await replica.synced();
  await removeItem('ca-key.pem');
  await eventually(async () => expect(parseCertificates((await stored())['ca-cert.pem'])).toHaveLength(2));
  await replica.synced();
  expect(await replica.served()).toBe(fingerprintOf(material['cert.pem']));

  replica.lead();
  await eventually(async () => expect(await replica.served()).not.toBe(fingerprintOf(material['cert.pem'])));
});

it('renews the certificate and replaces the CA on two replicas without one failed call', async () => {
  // Stands in for the Service.
  const backends: (() => number)[] = [];
  let turn = 0;
  const balancer = createServer((socket) => {
    pipeline(socket, connect(backends[turn++ % backends.length]!(), '127.0.0.1'), socket, () => undefined);
  });
  await once(balancer.listen(0, '127.0.0.1'), 'listening');
  running.push(async () => balancer.close());
  const options = {
    host: '127.0.0.1',
    publicPort: (balancer.address() as AddressInfo).port,
    tuning: { ...OFTEN, settleMs: 3000 },
  };

  const original = await makeMaterial('127.0.0.1');
  await install(original);
  const replicas = await Promise.all([startReplica(options), startReplica(options)]);
  backends.push(...replicas.map(({ port }) => port));
  replicas[0].lead();
  await eventually(admit);

  const done = new AbortController();
  const failures: unknown[] = [];
  let calls = 0;
  const traffic = (async () => {
    for (; !done.signal.aborted && calls < 50_000; calls++) {
      // The API server keeps its connections, so each replica also gets a new handshake.
      await Promise.all([admit(), ...replicas.map((it) => it.served())]).catch((error) => failures.push(error));
    }
  })();
  const untilAllServeNew = (before) =>
    eventually(async () => {
      const material = await stored();
      expect(material['cert.pem']).not.toBe(before['cert.pem']);
      for (const replica of replicas) expect(await replica.served()).toBe(fingerprintOf(material['cert.pem']));
      return material;
    });

  try {
    await removeItem('cert.pem');
    const renewed = await untilAllServeNew(original);
    expect(renewed['ca-cert.pem']).toBe(original['ca-cert.pem']);
    await removeItem('ca-key.pem');
    await untilAllServeNew(renewed);
  } finally {
    done.abort();
    await traffic;
  }
  expect(failures).toEqual([]);
  expect(calls).toBeGreaterThan(0);

  // A port that the API server has never seen makes it verify the new certificate itself.
  await Promise.all(replicas.map(({ upkeep }) => upkeep.stop()));
  await startReplica({ host: '127.0.0.1' });
  await eventually(admit);
  const authorities = parseCertificates(await publishedBundle());
  expect(authorities).toHaveLength(2);
  expect(authorities[1]?.fingerprint256).toBe(fingerprintOf(original['ca-cert.pem']));
});

const createCrd = (group) =>
  plane.client.create(CustomResourceDefinitions, {
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope: 'Cluster',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
      conversion: {
        strategy: 'Webhook',
        webhook: {
          conversionReviewVersions: ['v1beta1'],
          clientConfig: { service: { name: 'x', namespace, path: '/convert' } },
        },
      },
    },
  });

it("points our CRD's conversion at the host and port, and never touches another project's", async () => {
  const foreign = await createCrd('example.com');
  await install(await makeMaterial('localhost'));
  await startReplica({ host: 'localhost', publicPort: 9443, convertedCrds: [OUR_CRD], tuning: OFTEN });
  await createCrd('apps.openyurt.io');
  await removeItem('ca-key.pem');

  await eventually(async () => {
    const bundle = await publishedBundle();
    expect(parseCertificates(bundle)).toHaveLength(2);
    const { spec } = await plane.client.get(CustomResourceDefinitions, ref(OUR_CRD));
    expect(spec.conversion?.webhook?.clientConfig).toEqual({
      url: 'https://localhost:9443/convert',
      caBundle: btoa(bundle),
    });
  });
  for (const { clientConfig } of await entries()) expect(clientConfig.url).toMatch(/^https:\/\/localhost:9443\//);
  expect((await plane.client.get(CustomResourceDefinitions, foreign)).spec).toEqual(foreign.spec);
});

it('starts under a role that says nothing of its CRD, and warns once', async () => {
  await install(await makeMaterial(SERVICE_HOST));
  const replica = await startReplica({ convertedCrds: ['gadgets.apps.openyurt.io'], tuning: OFTEN });
  await replica.synced();
  expect(replica.upkeep.readinessProblem()).toBeUndefined();
  expect(replica.logs.filter(({ level }) => level === 'warn')).toMatchObject([
    { msg: expect.stringContaining('conversion') },
  ]);
});

it('with a CRD but no configuration, needs no Secret, and leaders of two elections do not take turns', async () => {
  await createCrd('apps.openyurt.io').catch((error) => expect(error.reason).toBe('AlreadyExists'));
  const options = { host: 'localhost', convertedCrds: [OUR_CRD], tuning: OFTEN };
  expect((await startReplica(options)).upkeep.readinessProblem()).toBeUndefined();
  await running.pop()?.();

  const replicas = [];
  for (const publicPort of [9001, 9002]) {
    replicas.push(await startReplica({ ...options, store: 'directory', publicPort }));
    replicas.at(-1).lead();
  }
  for (const replica of replicas) await replica.synced();
  for (const replica of replicas) expect((await replica.requests()).filter(isWrite)).toHaveLength(1);
  const { spec } = await plane.client.get(CustomResourceDefinitions, ref(OUR_CRD));
  expect(spec.conversion?.webhook?.clientConfig?.url).toBe('https://localhost:9002/convert');
});

it('starts and is ready while a patch of its CRD is refused, and goes on trying', async () => {
  await createCrd('apps.openyurt.io').catch((error) => expect(error.reason).toBe('AlreadyExists'));
  await install(await makeMaterial(SERVICE_HOST));
  const replica = await createReplica({ convertedCrds: [OUR_CRD], tuning: { resyncMs: 3_600_000 } });
  const { patch } = KubeClient.prototype;
  const refusing = vi.spyOn(KubeClient.prototype, 'patch').mockImplementation(function (resource, object, ...rest) {
    if (resource !== CustomResourceDefinitions) return patch.call(this, resource, object, ...rest);
    return patch.call(this, resource, object, mergePatch({ spec: { scope: 'Invalid' } }));
  });
  running.push(async () => refusing.mockRestore());

  await replica.start();
  await eventually(async () => expect(await replica.metric('yurt_webhook_upkeep_errors_total')).toBeGreaterThan(1));
  expect(replica.upkeep.readinessProblem()).toBeUndefined();
  expect(JSON.stringify(replica.logs.filter(({ level }) => level === 'warn'))).toContain(OUR_CRD);

  refusing.mockRestore();
  await eventually(async () => {
    const { spec } = await plane.client.get(CustomResourceDefinitions, ref(OUR_CRD));
    expect(spec.conversion?.webhook?.clientConfig?.caBundle).toBe(btoa(await publishedBundle()));
  });
});

const CRD_PATCH = { method: 'PATCH', path: OUR_CRD };
const conversionUrl = async () =>
  (await plane.client.get(CustomResourceDefinitions, ref(OUR_CRD))).spec.conversion?.webhook?.clientConfig?.url;

/** The options of a replica that has the CRD and both configurations to write, through a proxy. */
async function behindProxy(publicPort) {
  await createCrd('apps.openyurt.io').catch((error) => expect(error.reason).toBe('AlreadyExists'));
  await install(await makeMaterial('localhost'));
  const proxy = await startFaultProxy(plane);
  const via = await proxy.kubeconfigFor({ serviceAccount: ACCOUNT });
  return { proxy, options: { via, host: 'localhost', publicPort, convertedCrds: [OUR_CRD] } };
}

it.each([
  ['hangs', 9011, (proxy) => proxy.hold(CRD_PATCH)],
  ['meets one conflict after another', 9012, (proxy) => proxy.respond(CRD_PATCH, { status: 409 })],
])('starts when its time is up while a patch of its CRD %s, and finishes that later', async (_, port, obstruct) => {
  const { proxy, options } = await behindProxy(port);
  const obstacle = obstruct(proxy);
  // On a busy machine the time can run out before the configurations are written.
  const replica = await eventually(() => startReplica({ ...options, tuning: { startTimeoutMs: 1000 } }));
  expect(replica.upkeep.readinessProblem()).toBeUndefined();
  expect(replica.logs).toContainEqual(
    expect.objectContaining({ level: 'warn', msg: expect.stringContaining('conversion') }),
  );

  obstacle.release();
  await eventually(async () => expect(await conversionUrl()).toBe(`https://localhost:${port}/convert`));
});

it('cannot start while a patch of a configuration hangs', async () => {
  const { proxy, options } = await behindProxy(9013);
  const obstacle = proxy.hold({ method: 'PATCH', path: CONFIGURATION_NAMES.validating });
  const start = () => startReplica({ ...options, tuning: { startTimeoutMs: 1000 } });
  const outcomes = [];
  await eventually(async () => {
    outcomes.push(await start().then(() => 'started', messageOf));
    expect(obstacle.hits).toBeGreaterThan(0);
  });
  expect(new Set(outcomes)).toEqual(new Set(['cannot set up webhooks within 1s']));
});

it('takes nothing back from another replica when a conflict elsewhere makes it try again', async () => {
  const { proxy, options } = await behindProxy(9014);
  const conflicts = proxy.respond(CRD_PATCH, { status: 409 });
  const starting = startReplica(options);
  const ports = async () => new Set((await entries()).map(({ clientConfig }) => URL.parse(clientConfig.url)?.port));
  await eventually(async () => expect(await ports()).toEqual(new Set(['9014'])));

  await startReplica({ host: 'localhost', publicPort: 9015 });
  const { hits } = conflicts;
  await eventually(() => expect(conflicts.hits).toBeGreaterThan(hits + 1));
  conflicts.release();
  await starting;
  expect(await ports()).toEqual(new Set(['9015']));
});
