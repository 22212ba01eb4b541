import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { isIP } from 'node:net';

/** OpenYurt's names for the items of a store. The last two are copies of `key.pem` and `cert.pem`. */
export const ITEMS = ['ca-cert.pem', 'ca-key.pem', 'key.pem', 'cert.pem', 'tls.key', 'tls.crt'] as const;

/** PEM text by item, and empty for one that is missing. `ca-cert.pem` holds every trusted CA, the newest first. */
export type Material = Readonly<Record<(typeof ITEMS)[number], string>>;

/** Both in PEM. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

/** A certificate that can be served now. */
export interface Serving extends KeyPair {
  readonly certificate: X509Certificate;
  readonly issuer: X509Certificate;
  /** OpenYurt's certificates outlive their CA, so this is the earlier of the two ends. */
  readonly expiresAt: number;
}

export function materialOf(read: (item: keyof Material) => string | undefined): Material {
  return Object.fromEntries(ITEMS.map((item) => [item, read(item) ?? ''])) as Material;
}

export const isSameMaterial = (a: Material, b: Material): boolean => ITEMS.every((item) => a[item] === b[item]);

export const pairOf = (material: Material): KeyPair => ({ cert: material['cert.pem'], key: material['key.pem'] });

export const expiryOf = (certificate: X509Certificate): number => Date.parse(certificate.validTo);

/** Leaves out whatever is not a certificate. */
export function parseCertificates(pem: string): X509Certificate[] {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return blocks.flatMap((block) => orUndefined(() => new X509Certificate(block)) ?? []);
}

export function parseKey(pem: string): KeyObject | undefined {
  return orUndefined(() => createPrivateKey(pem));
}

/** Undefined unless the key fits the certificate, which has not expired and comes from one of the authorities. */
export function verifyPair(pair: KeyPair, authorities: readonly X509Certificate[], now: number): Serving | undefined {
  const [certificate] = parseCertificates(pair.cert);
  const key = parseKey(pair.key);
  if (!certificate || !key || !certificate.checkPrivateKey(key)) return undefined;
  const issuer = authorities.find((ca) => certificate.checkIssued(ca) && certificate.verify(ca.publicKey));
  if (!issuer) return undefined;
  const expiresAt = Math.min(expiryOf(certificate), expiryOf(issuer));
  return expiresAt > now ? { cert: pair.cert, key: pair.key, certificate, issuer, expiresAt } : undefined;
}

/** As the API server decides it: the common name does not count. */
export function isFor({ certificate }: Serving, host: string): boolean {
  return Boolean(isIP(host) ? certificate.checkIP(host) : certificate.checkHost(host, { subject: 'never' }));
}

function orUndefined<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch {
    return undefined;
  }
}
