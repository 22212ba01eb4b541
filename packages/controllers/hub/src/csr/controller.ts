import { CachedNodes, type CachedNode } from '@yurt/apis';
import { CertificateSigningRequests, type KubeClient } from '@yurt/kube';
import { allow, defineController, watch, workersFlag, type CacheReader, type Environment } from '@yurt/runtime';
import { Counter } from 'prom-client';
import { CLIENT_SIGNER, judge, nodeNamedBy, PROFILES, SERVING_SIGNER, type Profile } from './judge.ts';
import { API_SERVER_KEY, ApiServerEndpoints, CachedRequests, type CachedRequest } from './views.ts';

const Signers = { group: CertificateSigningRequests.group, plural: 'signers' };

interface State {
  /** What was last logged for each open request. */
  readonly explained: Map<string, string>;
  readonly approvals: Counter<'profile'>;
}

export const csrApprover = defineController({
  name: 'csr-approver-controller',
  aliases: ['csrapprover'],
  summary: 'Approves the certificate requests of YurtHub and the tunnel, if the requester is entitled to them',
  workers: workersFlag('csr-approver', 3),
  for: CachedRequests,
  only: ({ open }) => open !== undefined,
  watches: [
    watch(CachedNodes, (node, cache) => waiting(cache, servingNodeOf, node.metadata.name), {
      when: (before, after) => addressesOf(before).join() !== addressesOf(after).join(),
    }),
    watch(ApiServerEndpoints, (_, cache) => waiting(cache, signerOf, SERVING_SIGNER)),
  ],
  rbac: [
    allow(CertificateSigningRequests, ['get']),
    allow(CertificateSigningRequests, ['update'], { subresource: 'approval' }),
    allow(Signers, ['approve'], { names: [CLIENT_SIGNER, SERVING_SIGNER] }),
  ],

  state: ({ registry }): State => ({ explained: new Map(), approvals: countApprovals(registry) }),

  async reconcile(request, { cache, client, log, namespace, state }) {
    const { metadata, open } = request;
    if (!open) return void state.explained.delete(metadata.name);

    const node = servingNodeOf(request);
    // No run starts or writes on a stale cache, so a missing object is known to be missing.
    const verdict = judge(open, {
      namespace,
      apiServerIps: cache.of(ApiServerEndpoints).get(API_SERVER_KEY)?.ips ?? [],
      nodeAddresses: addressesOf(node === undefined ? undefined : cache.of(CachedNodes).get(node)),
    });

    if (verdict.kind === 'pending') {
      const explanation = `${metadata.uid} ${verdict.reason}`;
      if (state.explained.get(metadata.name) === explanation) return;
      state.explained.set(metadata.name, explanation);
      log.info({ requester: open.username, reason: verdict.reason }, 'left a certificate request pending');
    } else if (await approve(client, request, verdict.profile)) {
      state.approvals.inc({ profile: verdict.profile });
      log.info({ requester: open.username, profile: verdict.profile }, 'approved a certificate request');
    }
  },

  gone: ({ metadata }, { state }) => void state.explained.delete(metadata.name),
});

/** Approves only the version that was judged. Any other is on its way to the cache, and gets its own run. */
async function approve(client: KubeClient, judged: CachedRequest, profile: Profile): Promise<boolean> {
  const live = await client.find(CertificateSigningRequests, judged);
  const { uid, resourceVersion } = judged.metadata;
  if (!live || live.metadata.uid !== uid || live.metadata.resourceVersion !== resourceVersion) return false;

  const approval = { type: 'Approved', status: 'True', reason: 'AutoApproved', message: `Fits the ${profile} profile` };
  const status = { ...live.status, conditions: [...(live.status?.conditions ?? []), approval] };
  await client.update(CertificateSigningRequests, { ...live, status }, { subresource: 'approval' });
  return true;
}

function signerOf({ open }: CachedRequest): string | undefined {
  return open?.signerName;
}

function servingNodeOf({ open }: CachedRequest): string | undefined {
  return open?.signerName === SERVING_SIGNER ? nodeNamedBy(open.username) : undefined;
}

function waiting(cache: CacheReader, index: typeof signerOf, group: string): string[] {
  return cache
    .of(CachedRequests)
    .by(index, group)
    .map(({ metadata }) => metadata.name);
}

function addressesOf(node: CachedNode | undefined): string[] {
  return node?.status?.addresses?.map(({ address }) => address) ?? [];
}

function countApprovals(registry: Environment['registry']): Counter<'profile'> {
  const approvals = new Counter({
    name: 'yurt_csr_approvals_total',
    help: 'Certificate requests approved, by the profile that they fit.',
    labelNames: ['profile'],
    registers: [registry],
  });
  for (const profile of PROFILES) approvals.inc({ profile }, 0);
  return approvals;
}
