import { defineView } from '@yurt/informer';
import { CertificateSigningRequests, Endpoints, identityOf, type KubeObject } from '@yurt/kube';
import { CLIENT_SIGNER, SERVING_SIGNER, type Application } from './judge.ts';
import { MAX_REQUEST_LENGTH } from './request.ts';

export interface CachedRequest extends KubeObject {
  /** Absent once the request is settled, and for other signers. */
  readonly open?: Application;
}

const SETTLING_CONDITIONS: ReadonlySet<string> = new Set(['Approved', 'Denied', 'Failed']);

export const CachedRequests = defineView(CertificateSigningRequests, {
  subset: ({ metadata: { name, uid, resourceVersion }, spec, status }): CachedRequest => {
    const metadata = { name, uid, resourceVersion };
    const { request, signerName, usages, username, groups } = spec;
    if (signerName !== CLIENT_SIGNER && signerName !== SERVING_SIGNER) return { metadata };
    if (status?.conditions?.some(({ type }) => SETTLING_CONDITIONS.has(type))) return { metadata };
    // Just enough of an oversized request is kept for the parser to refuse it. A slice would keep it all alive.
    const kept = request.length > MAX_REQUEST_LENGTH ? '='.repeat(MAX_REQUEST_LENGTH + 1) : request;
    return { metadata, open: { request: kept, signerName, usages, username, groups } };
  },
});

export interface ApiServerAddresses extends KubeObject {
  readonly ips: readonly string[];
}

export const API_SERVER_KEY = 'default/kubernetes';

export const ApiServerEndpoints = defineView(Endpoints, {
  namespace: 'default',
  fieldSelector: 'metadata.name=kubernetes',
  subset: ({ metadata, subsets = [] }): ApiServerAddresses => ({
    metadata: identityOf({ metadata }),
    ips: subsets
      .flatMap(({ addresses = [], notReadyAddresses = [] }) => [...addresses, ...notReadyAddresses])
      .map(({ ip }) => ip),
  }),
});
