import { expect, it } from 'vitest';
import { judge } from '../../src/csr/judge.ts';
import { CachedRequests } from '../../src/csr/views.ts';
import {
  asking,
  clientSpec,
  cn,
  dns,
  HUB_GROUPS,
  hubServingSpec,
  ip,
  request,
  san,
  servingSpec,
  set,
  subject,
} from './requests.ts';

const N1 = 'system:node:n1';
const TUNNEL_SERVER = 'system:node:tunnel-server';
const TENANT = 'openyurt:tenant:shop';
const TUNNEL = ['openyurt:yurttunnel'];
const SURROUNDINGS = {
  namespace: 'edge',
  apiServerIps: ['192.0.2.10', '192.0.2.11', '2001:db8::10', '2001:db8::11'],
  nodeAddresses: ['N1.example', '192.0.2.11', '2001:DB8:0::11'],
};

const bootstrapper = { username: 'system:bootstrap:abcdef', groups: ['system:bootstrappers'] };
const node = (name, ...groups) => ({ username: `system:node:${name}`, groups: ['system:nodes', ...groups] });
const account = (namespace) => ({ username: `system:serviceaccount:${namespace}:tunnel` });
const hub = clientSpec(N1);
const tenantHub = clientSpec(N1, [...HUB_GROUPS, TENANT]);
const agent = clientSpec('tunnel-agent-client', TUNNEL, [asking(san(dns('n1')))]);
const proxy = clientSpec('tunnel-proxy-client', TUNNEL);
const tunnelServer = servingSpec(TUNNEL_SERVER, [dns('tunnel.example')]);

it.each([
  ['a joining hub', hub, bootstrapper, 'hub-client'],
  ['a joining hub of a tenant', tenantHub, bootstrapper, 'hub-client'],
  ['a renewal', hub, node('n1'), 'hub-client'],
  ['a renewal within a tenant', tenantHub, node('n1', TENANT), 'hub-client'],
  ['a repeated usage', { ...hub, usages: [...hub.usages, 'client auth'] }, node('n1'), 'hub-client'],
  ['a hub’s serving names', hubServingSpec(N1, ip('192.0.2.99')), node('n1'), 'node-serving'],
  ['the node’s own names', servingSpec(N1, [dns('n1'), dns('n1.EXAMPLE')]), node('n1'), 'node-serving'],
  [
    'an API server’s address on its own node',
    servingSpec(N1, [ip('192.0.2.11'), ip('20010db8000000000000000000000011')]),
    node('n1'),
    'node-serving',
  ],
  ['a tunnel agent', agent, node('n1'), 'tunnel-agent'],
  ['a tunnel proxy in kube-system', proxy, account('kube-system'), 'tunnel-proxy'],
  ['a tunnel server in the working namespace', tunnelServer, account('edge'), 'tunnel-server'],
])('approves %s', (_, spec, requester, profile) => {
  expect(judge({ ...spec, ...requester }, SURROUNDINGS)).toEqual({ kind: 'approve', profile });
});

it.each([
  ['another signer', { ...hub, signerName: 'example.com/signer' }, bootstrapper, 'signer'],
  ['a missing usage', { ...hub, usages: ['digital signature', 'client auth'] }, bootstrapper, 'usages'],
  ['an added usage', { ...hub, usages: [...hub.usages, 'server auth'] }, bootstrapper, 'usages'],
  ['a malformed request', { ...hub, request: btoa('junk') }, bootstrapper, 'relied on'],
  ['an added organization', clientSpec(N1, [...HUB_GROUPS, 'openyurt:multiplexer']), bootstrapper, 'organizations'],
  ['a repeated organization', clientSpec(N1, ['system:nodes', 'system:nodes']), bootstrapper, 'organizations'],
  ['tenants alone', clientSpec(N1, [TENANT, `${TENANT}2`]), bootstrapper, 'organizations'],
  ['an empty node name', clientSpec('system:node:'), bootstrapper, 'name a node'],
  ['a user who is no node', clientSpec('admin'), bootstrapper, 'name a node'],
  [
    'two common names',
    { ...hub, request: request([...subject(N1, HUB_GROUPS), set(cn('admin'))]) },
    bootstrapper,
    'exactly one',
  ],
  ['a hub client with names', clientSpec(N1, HUB_GROUPS, [asking(san(dns('n1')))]), bootstrapper, 'alternative'],
  ['another node’s client certificate', hub, node('n2'), 'requester'],
  ['a node’s name outside the nodes’ group', hub, { username: N1 }, 'requester'],
  ['a tenant that the node is not in', tenantHub, node('n1'), TENANT],
  ['another node’s serving certificate', hubServingSpec(N1), node('n2'), 'requester'],
  ['a serving certificate for a bootstrap token', hubServingSpec(N1), bootstrapper, 'requester'],
  ['a node’s serving certificate for an account', hubServingSpec(N1), account('kube-system'), 'requester'],
  ['a serving certificate with more groups', servingSpec(N1, [dns('n1')], HUB_GROUPS), node('n1'), 'organization'],
  ['a serving certificate without names', servingSpec(N1, []), node('n1'), 'no DNS name'],
  ['a foreign name', hubServingSpec(N1, dns('example.com')), node('n1'), 'example.com'],
  ['an API server’s address', hubServingSpec(N1, ip('192.0.2.10')), node('n1'), '192.0.2.10'],
  ['the same mapped to IPv6', hubServingSpec(N1, ip('00000000000000000000ffffc000020a')), node('n1'), '192.0.2.10'],
  [
    'an API server’s IPv6 address',
    hubServingSpec(N1, ip('20010db8000000000000000000000010')),
    node('n1'),
    '2001:db8::10',
  ],
  ['a tunnel agent that is no node', agent, bootstrapper, 'requester'],
  ['a tunnel proxy for a node', proxy, node('n1'), 'requester'],
  ['a tunnel proxy in another namespace', proxy, account('edge-2'), 'requester'],
  ['a tunnel server in another namespace', tunnelServer, account('default'), 'requester'],
  ['an unknown tunnel client', clientSpec('admin', TUNNEL), account('edge'), 'common name'],
])('leaves pending %s', (_, spec, requester, reason) => {
  expect(judge({ ...spec, ...requester }, SURROUNDINGS)).toEqual({
    kind: 'pending',
    reason: expect.stringContaining(reason),
  });
});

const metadata = { name: 'csr', uid: 'u', resourceVersion: '1' };

it.each(['Approved', 'Denied', 'Failed'])('caches only the identity of a request that is %s', (type) => {
  const status = { conditions: [{ type, status: 'False' }], certificate: 'AAAA' };
  expect(CachedRequests.subset({ metadata, spec: hub, status })).toEqual({ metadata });
});

it('caches nothing of another signer’s request, and a bounded part of a huge one', () => {
  expect(CachedRequests.subset({ metadata, spec: { ...hub, signerName: 'example.com/a' } })).toEqual({ metadata });
  const { open } = CachedRequests.subset({ metadata, spec: { ...hub, request: 'A'.repeat(1e6) } });
  expect(open.request.length).toBeLessThan(40_000);
  expect(judge(open, SURROUNDINGS).reason).toContain('too long');
});
