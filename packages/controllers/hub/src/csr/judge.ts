import { canonicalIp, isHostName } from './addresses.ts';
import { UnreadableRequestError } from './der.ts';
import { parseRequest, type RequestedNames } from './request.ts';

export const CLIENT_SIGNER = 'kubernetes.io/kube-apiserver-client';
export const SERVING_SIGNER = 'kubernetes.io/kubelet-serving';

export const PROFILES = ['hub-client', 'node-serving', 'tunnel-agent', 'tunnel-proxy', 'tunnel-server'] as const;
export type Profile = (typeof PROFILES)[number];

/** The part of a request's spec that is judged. The API server fills in `username` and `groups`. */
export interface Application {
  readonly request: string;
  readonly signerName: string;
  readonly usages?: readonly string[];
  readonly username?: string;
  readonly groups?: readonly string[];
}

export interface Surroundings {
  /** The working namespace. */
  readonly namespace: string;
  /** The endpoints of `default/kubernetes`. */
  readonly apiServerIps: readonly string[];
  /** What the requester's Node lists in its status, if there is one. */
  readonly nodeAddresses: readonly string[];
}

export type Verdict =
  | { readonly kind: 'approve'; readonly profile: Profile }
  | { readonly kind: 'pending'; readonly reason: string };

const NODE_PREFIX = 'system:node:';
const TENANT_PREFIX = 'openyurt:tenant:';
const NODES = 'system:nodes';
const BOOTSTRAPPERS = 'system:bootstrappers';
const HUBS = 'openyurt:yurthub';
const TUNNELS = 'openyurt:yurttunnel';
const TUNNEL_SERVER = 'system:node:tunnel-server';
/** A hub answers the pods of its node in the API server's place. */
const IN_CLUSTER_NAMES = [
  'kubernetes',
  'kubernetes.default',
  'kubernetes.default.svc',
  'kubernetes.default.svc.cluster.local',
];

type Claim = Application & RequestedNames & { readonly commonName: string };

const approve = (profile: Profile): Verdict => ({ kind: 'approve', profile });
const pending = (reason: string): Verdict => ({ kind: 'pending', reason });

/** Approves a request only if it fits a profile and its requester is entitled to every name in it. */
export function judge(application: Application, surroundings: Surroundings): Verdict {
  const { signerName, usages = [] } = application;
  if (signerName !== CLIENT_SIGNER && signerName !== SERVING_SIGNER) return pending('it is for another signer');
  const wanted = [
    'digital signature',
    'key encipherment',
    signerName === CLIENT_SIGNER ? 'client auth' : 'server auth',
  ];
  if (!isExactly([...new Set(usages)], wanted)) return pending(`its usages are not exactly ${wanted.join(', ')}`);

  let names: RequestedNames;
  try {
    names = parseRequest(application.request);
  } catch (error) {
    if (error instanceof UnreadableRequestError) return pending(`the request cannot be relied on: ${error.message}`);
    throw error;
  }
  const [commonName, ...others] = names.commonNames;
  if (commonName === undefined || others.length > 0) return pending('it does not have exactly one common name');

  const claim = { ...application, ...names, commonName };
  if (signerName === SERVING_SIGNER) return judgeServing(claim, surroundings);
  return isExactly(names.organizations, [TUNNELS]) ? judgeTunnelClient(claim, surroundings) : judgeHubClient(claim);
}

/** The node that a user name or a common name stands for. */
export function nodeNamedBy(name: string | undefined): string | undefined {
  const node = name?.startsWith(NODE_PREFIX) ? name.slice(NODE_PREFIX.length) : '';
  return isHostName(node) ? node : undefined;
}

function judgeHubClient(claim: Claim): Verdict {
  const { commonName, organizations, dnsNames, ips, username, groups = [] } = claim;
  const tenants = [...new Set(organizations)].filter((name) => name.startsWith(TENANT_PREFIX));
  if (!isExactly(organizations, [HUBS, NODES, ...tenants])) {
    return pending(`its organizations are not ${HUBS}, ${NODES} and tenants, once each`);
  }
  if (!nodeNamedBy(commonName)) return pending('its common name does not name a node');
  if (dnsNames.length + ips.length > 0) return pending("a hub's client certificate has no alternative names");

  if (groups.includes(BOOTSTRAPPERS)) return approve('hub-client');
  if (!isFromNode(claim) || username !== commonName) {
    return pending(`the requester is neither ${commonName} nor in ${BOOTSTRAPPERS}`);
  }
  const foreign = tenants.find((tenant) => !groups.includes(tenant));
  return foreign ? pending(`the requester is not in ${foreign}`) : approve('hub-client');
}

function judgeTunnelClient(claim: Claim, { namespace }: Surroundings): Verdict {
  switch (claim.commonName) {
    case 'tunnel-agent-client':
      return isFromNode(claim) ? approve('tunnel-agent') : pending('the requester is not a node');
    case 'tunnel-proxy-client':
      return isFromSystemAccount(claim, namespace)
        ? approve('tunnel-proxy')
        : pending('the requester is not a ServiceAccount of kube-system or the working namespace');
    default:
      return pending("its common name is not a tunnel client's");
  }
}

function judgeServing(claim: Claim, { namespace, apiServerIps, nodeAddresses }: Surroundings): Verdict {
  const { commonName, organizations, dnsNames, ips, username } = claim;
  const node = nodeNamedBy(commonName);
  if (!node) return pending('its common name does not name a node');
  if (!isExactly(organizations, [NODES])) return pending(`its organization is not just ${NODES}`);
  if (dnsNames.length + ips.length === 0) return pending('it has no DNS name or IP address');

  if (commonName === TUNNEL_SERVER && isFromSystemAccount(claim, namespace)) return approve('tunnel-server');
  if (!isFromNode(claim) || username !== commonName) return pending(`the requester is not ${commonName}`);

  const ownNames = new Set([...IN_CLUSTER_NAMES, node, ...nodeAddresses].map((name) => name.toLowerCase()));
  const foreignName = dnsNames.find((name) => !ownNames.has(name));
  if (foreignName) return pending(`Node ${node} does not list the name ${foreignName}`);

  const ownIps = new Set(nodeAddresses.map(canonicalIp));
  const reservedIps = new Set(apiServerIps.map(canonicalIp));
  const foreignIp = ips.find((ip) => reservedIps.has(ip) && !ownIps.has(ip));
  if (foreignIp) return pending(`Node ${node} does not list ${foreignIp}, which is an API server's address`);
  return approve('node-serving');
}

/** As for the Node authorizer, the name alone does not make a node. */
function isFromNode({ username, groups = [] }: Application): boolean {
  return nodeNamedBy(username) !== undefined && groups.includes(NODES);
}

function isFromSystemAccount({ username = '' }: Application, namespace: string): boolean {
  return ['kube-system', namespace].some((trusted) => username.startsWith(`system:serviceaccount:${trusted}:`));
}

/** Whether `values` holds each of the distinct `wanted` once, and nothing else. */
function isExactly(values: readonly string[], wanted: readonly string[]): boolean {
  return values.length === wanted.length && wanted.every((value) => values.includes(value));
}
