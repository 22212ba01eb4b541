import { X509Certificate } from 'node:crypto';
import {
  CertificateSigningRequests as Requests,
  ClusterRoleBindings,
  Endpoints,
  mergePatch,
  Nodes,
  ref,
  Secrets,
} from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import { eventually, grantRights, node, startControlPlane, startFaultProxy } from '@yurt/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { csrApprover } from '../../src/csr/controller.ts';
import {
  asking,
  bmp,
  clientSpec,
  cn,
  der,
  dns,
  extensionRequest,
  HUB_GROUPS,
  hubServingSpec,
  IN_CLUSTER,
  ip,
  o,
  request,
  san,
  sequence,
  servingSpec,
  set,
  subject,
} from './requests.ts';

const N1 = 'system:node:n1';
const TOKEN = { id: 'abcdef', secret: '0123456789abcdef' };

let plane, client, proxy, manager, bootstrapper, n1, n2;

const connectAs = async (identity) => plane.connect(await plane.kubeconfigFor(identity));
const asNode = (name) => connectAs({ user: `system:node:${name}`, groups: ['system:nodes'] });
const send = (sender, name, spec) => sender.create(Requests, { metadata: { name }, spec });
const read = (name) => client.get(Requests, ref(name));
const logsOf = (name, message) => manager.logs.filter(({ key, msg }) => key === name && msg === message);
const explanations = (name) => logsOf(name, 'left a certificate request pending');
const apiServerAt = (...ips) => [{ addresses: ips.map((address) => ({ ip: address })), ports: [{ port: 6443 }] }];

beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['csrsigning'], apiServerArgs: ['--enable-bootstrap-token-auth'] });
  ({ client } = plane);
  await client.create(Secrets, {
    metadata: { name: `bootstrap-token-${TOKEN.id}`, namespace: 'kube-system' },
    type: 'bootstrap.kubernetes.io/token',
    stringData: { 'token-id': TOKEN.id, 'token-secret': TOKEN.secret, 'usage-bootstrap-authentication': 'true' },
  });
  await client.create(ClusterRoleBindings, {
    metadata: { name: 'bootstrappers' },
    roleRef: { kind: 'ClusterRole', name: 'system:node-bootstrapper' },
    subjects: [{ kind: 'Group', name: 'system:bootstrappers' }],
  });
  await client.create(Endpoints, {
    metadata: { name: 'kubernetes', namespace: 'default' },
    subsets: apiServerAt('192.0.2.10', '192.0.2.11', '192.0.2.12'),
  });
  await grantRights(plane, 'approver', csrApprover.permissions);
  bootstrapper = await connectAs({ token: `${TOKEN.id}.${TOKEN.secret}` });
  [n1, n2] = await Promise.all(['n1', 'n2'].map(asNode));
  await eventually(() => bootstrapper.list(Requests));

  await send(n1, 'denied', clientSpec(N1));
  await plane.kubectl(['certificate', 'deny', 'denied']);
  proxy = await startFaultProxy(plane);
  manager = await startControllers({
    kubeconfig: await proxy.kubeconfigFor({ user: 'approver' }),
    controllers: [csrApprover],
  });
});
afterAll(async () => {
  await manager?.stop();
  await plane?.stop();
});

async function issued(name) {
  const { status } = await eventually(async () => {
    const found = await read(name);
    expect(found.status.certificate).toBeDefined();
    return found;
  });
  expect(status.conditions).toMatchObject([{ type: 'Approved', status: 'True', reason: 'AutoApproved' }]);
  const certificate = new X509Certificate(atob(status.certificate));
  expect(certificate.verify(new X509Certificate(plane.authority.cert).publicKey)).toBe(true);
  return certificate;
}

async function expectPending(name, reason) {
  await eventually(() => expect(explanations(name).at(-1)?.reason).toContain(reason));
  expect((await read(name)).status).toEqual({});
}

it.concurrent('gets a joining hub its client certificate, and counts it', async () => {
  await send(bootstrapper, 'joining', clientSpec(N1));
  expect((await issued('joining')).toLegacyObject().subject).toEqual({ O: HUB_GROUPS, CN: N1 });
  await eventually(async () =>
    expect(await manager.registry.metrics()).toMatch(/^yurt_csr_approvals_total\{profile="hub-client"\} [1-9]/m),
  );
});

it.concurrent('gets a hub its serving certificate before its Node exists', async () => {
  await send(n1, 'serving', hubServingSpec(N1, ip('00000000000000000000ffffc0000263')));
  expect((await issued('serving')).subjectAltName.split(', ')).toEqual([
    ...IN_CLUSTER.map((name) => `DNS:${name}`),
    ...['10.96.0.1', '169.254.2.1', '127.0.0.1', '192.0.2.99'].map((address) => `IP Address:${address}`),
  ]);
});

it.concurrent.each([
  ['printable', 0x13, String],
  ['teletex', 0x14, String],
  ['ia5', 0x16, String],
  ['bmp', 0x1e, bmp],
])('reads a renewal in %s strings as the signer does', async (name, tag, encode) => {
  const rdn = set(cn(encode(N1), tag), ...HUB_GROUPS.map((group) => o(encode(group), tag)));
  await send(n1, name, { ...clientSpec(N1), request: request([rdn]) });
  expect((await issued(name)).toLegacyObject().subject).toEqual({ O: HUB_GROUPS, CN: N1 });
});

const twoLists = extensionRequest(sequence(san(dns('example.com'))), sequence(san(dns('n1'))));

it.concurrent.each([
  ['added-group', () => bootstrapper, clientSpec(N1, [...HUB_GROUPS, 'openyurt:multiplexer']), 'organizations'],
  ['missing-usage', () => bootstrapper, { ...clientSpec(N1), usages: ['digital signature', 'client auth'] }, 'usages'],
  ['client-of-another', () => n2, clientSpec(N1), 'requester'],
  // NodeRestriction keeps another node from even sending this one.
  ['serving-of-another', () => bootstrapper, hubServingSpec(N1), 'requester'],
  ['claimed-identity', () => n2, { ...clientSpec(N1), username: N1, groups: ['system:bootstrappers'] }, 'requester'],
  ['foreign-name', () => n1, hubServingSpec(N1, dns('example.com')), 'example.com'],
  ['no-names', () => n1, servingSpec(N1, []), 'no DNS name'],
  ['api-server-address', () => n1, hubServingSpec(N1, ip('00000000000000000000ffffc000020a')), '192.0.2.10'],
  ['two-blocks', () => n1, { ...clientSpec(N1), request: btoa(atob(clientSpec(N1).request).repeat(2)) }, 'exactly one'],
  [
    'two-lists',
    () => n1,
    { ...hubServingSpec(N1), request: request(subject(N1, ['system:nodes']), [twoLists]) },
    'shape',
  ],
  ['malformed-attribute', () => n1, clientSpec(N1, HUB_GROUPS, [der(0x04, 'junk'), asking()]), 'shape'],
])('leaves %s pending', async (name, sender, spec, reason) => {
  await send(sender(), name, spec);
  await expectPending(name, reason);
});

it.concurrent('looks again when the Node appears, and when its addresses change', async () => {
  await send(await asNode('n3'), 'early', servingSpec('system:node:n3', [dns('n3.example'), ip('192.0.2.11')]));
  await expectPending('early', 'n3.example');
  const addresses = [{ type: 'InternalDNS', address: 'n3.example' }];
  await client.create(Nodes, { ...node({ name: 'n3' }), status: { addresses } });
  await expectPending('early', '192.0.2.11');
  const status = { addresses: [...addresses, { type: 'InternalIP', address: '192.0.2.11' }] };
  await client.patch(Nodes, ref('n3'), mergePatch({ status }), { subresource: 'status' });
  expect((await issued('early')).subjectAltName).toBe('DNS:n3.example, IP Address:192.0.2.11');
});

it.concurrent('looks again when an address stops being an API server’s', async () => {
  await send(n1, 'reused-address', servingSpec(N1, [ip('192.0.2.12')]));
  await expectPending('reused-address', '192.0.2.12');
  await client.patch(
    Endpoints,
    ref('kubernetes', 'default'),
    mergePatch({ subsets: apiServerAt('192.0.2.10', '192.0.2.11') }),
  );
  expect((await issued('reused-address')).subjectAltName).toBe('IP Address:192.0.2.12');
});

it('says why once, however often it looks', async () => {
  await send(n2, 'repeated', clientSpec(N1));
  await eventually(() => expect(logsOf('repeated', 'reconciled')).toHaveLength(1));
  await client.patch(Requests, ref('repeated'), mergePatch({ metadata: { labels: { seen: 'yes' } } }));
  await eventually(() => expect(logsOf('repeated', 'reconciled')).toHaveLength(2));
  expect(explanations('repeated')).toHaveLength(1);
});

it.each(['GET', 'PUT'])('does not approve a request that replaced the judged one during its %s', async (method) => {
  const name = `replaced-${method.toLowerCase()}`;
  const held = proxy.hold({ method, path: name });
  await send(n1, name, clientSpec(N1));
  await eventually(() => expect(held.hits).toBe(1));
  await client.delete(Requests, ref(name));
  await send(n2, name, clientSpec(N1));
  held.release();
  await expectPending(name, 'requester');
  const statuses = proxy.seen({ method: 'PUT', path: name }).map(({ status }) => status);
  expect(statuses).toEqual(method === 'PUT' ? [409] : []);
});

it('waits while it cannot know the API server’s addresses', async () => {
  await eventually(() => expect(proxy.liveWatches({ path: '/endpoints' })).toHaveLength(1));
  const outage = proxy.respond({ path: '/endpoints' }, { status: 503 });
  proxy.dropWatches({ path: '/endpoints' });
  await eventually(async () =>
    expect(await manager.registry.metrics()).toContain('yurt_cache_fresh{resource="endpoints"} 0'),
  );
  await client.patch(Endpoints, ref('kubernetes', 'default'), mergePatch({ subsets: apiServerAt('192.0.2.13') }));
  await send(n1, 'unseen-address', servingSpec(N1, [ip('192.0.2.13')]));
  const attempts = outage.hits;
  await eventually(() => expect(outage.hits).toBeGreaterThan(attempts + 1));
  outage.release();
  await expectPending('unseen-address', '192.0.2.13');
});

it('never touched the denied request, and met no error', async () => {
  expect((await read('denied')).status.conditions).toMatchObject([{ type: 'Denied' }]);
  expect(manager.writes.filter(({ operation }) => operation.key === 'denied')).toEqual([]);
  expect(manager.logs.filter(({ level }) => level === 'error')).toEqual([]);
});
