import { X509Certificate } from 'node:crypto';
import { issueAuthority, issueServing } from '../src/certificates/issue.ts';
import { materialOf, type Material } from '../src/certificates/material.ts';

export const DAY_MS = 86_400_000;
export const EMPTY = materialOf(() => undefined);

/** By default with OpenYurt's lifetimes, under which the certificate outlives its CA. */
export async function makeMaterial(host: string, { caDays = 3650, days = 7300 } = {}): Promise<Material> {
  const now = Date.now();
  const ca = await issueAuthority(now, now + caDays * DAY_MS);
  const { cert, key } = await issueServing(ca, host, now, now + days * DAY_MS);
  return {
    'ca-cert.pem': ca.cert,
    'ca-key.pem': ca.key,
    'cert.pem': cert,
    'key.pem': key,
    'tls.crt': cert,
    'tls.key': key,
  };
}

export const fingerprintOf = (pem: string): string => new X509Certificate(pem).fingerprint256;
