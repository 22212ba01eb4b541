import type { X509Certificate } from 'node:crypto';
import {
  expiryOf,
  isFor,
  pairOf,
  parseCertificates,
  parseKey,
  verifyPair,
  type KeyPair,
  type Material,
  type Serving,
} from './material.ts';

const DAY_MS = 86_400_000;
const AUTHORITY_LIFE_MS = 3650 * DAY_MS;
const RENEW_BEFORE_MS = 183 * DAY_MS;
/** A CA with less time left than this signs nothing more. */
const SIGN_UNTIL_MS = 365 * DAY_MS;

export interface Circumstances {
  readonly host: string;
  readonly now: number;
  /** The CA bundle that has been published for long enough that every API server knows it. */
  readonly trusted?: string;
  /** What this replica serves. */
  readonly served?: KeyPair;
}

export interface Renewed {
  /** What the store should hold. */
  readonly material: Material;
  readonly serving: Serving;
}

/**
 * Takes the next step towards sound material, which is usually none. A CA is replaced in two steps: the new one joins
 * the bundle, and it signs the certificate only once that bundle is trusted. The store is the whole state, so any
 * replica can take either step.
 */
export async function renew(stored: Material, circumstances: Circumstances): Promise<Renewed> {
  const { host, now, trusted = '', served } = circumstances;
  const listed = parseCertificates(stored['ca-cert.pem']);
  const authorities = listed.filter((ca) => expiryOf(ca) > now);
  let bundle = authorities.length === listed.length && listed.length > 0 ? stored['ca-cert.pem'] : authorities.join('');
  let caKey = stored['ca-key.pem'];
  const result = (inStore: KeyPair, serving: Serving): Renewed => ({
    material: assemble(bundle, caKey, inStore),
    serving,
  });

  const inStore = verifyPair(pairOf(stored), authorities, now);
  // Replicas that differ on the host, as in a rollout that renames the Service, must not reissue in turns.
  const candidates = inStore ? [inStore, served && verifyPair(served, authorities, now)] : [];
  const current = candidates.find((candidate) => candidate && isFor(candidate, host));
  const key = parseKey(caKey);
  const keyHolder = key && authorities.find((ca) => ca.checkPrivateKey(key));
  if (current && current.issuer === keyHolder && current.expiresAt > now + RENEW_BEFORE_MS) {
    return result(pairOf(stored), current);
  }

  let signer = keyHolder && canSign(keyHolder, now) ? keyHolder : undefined;
  if (!signer) {
    const authority = await (await issuing()).issueAuthority(now, now + AUTHORITY_LIFE_MS);
    bundle = authority.cert + bundle;
    caKey = authority.key;
    [signer] = parseCertificates(authority.cert);
    if (!signer) throw new Error('the new CA cannot be read');
  }
  if (current && current.issuer !== signer && !isIn(trusted, signer)) return result(pairOf(stored), current);

  const authority = { cert: signer.toString(), key: caKey };
  const issued = await (await issuing()).issueServing(authority, host, now, expiryOf(signer));
  const serving = verifyPair(issued, [signer], now);
  if (!serving) throw new Error('the CA cannot sign a serving certificate; remove ca-key.pem to replace it');
  return result(issued, serving);
}

export function isIn(bundle: string, authority: X509Certificate): boolean {
  return parseCertificates(bundle).some(({ raw }) => raw.equals(authority.raw));
}

// Most starts find sound material, and never pay for loading the X.509 library.
const issuing = (): Promise<typeof import('./issue.ts')> => import('./issue.ts');

function canSign(authority: X509Certificate, now: number): boolean {
  return authority.ca && authority.publicKey.asymmetricKeyType === 'rsa' && expiryOf(authority) > now + SIGN_UNTIL_MS;
}

function assemble(bundle: string, caKey: string, { cert, key }: KeyPair): Material {
  return {
    'ca-cert.pem': bundle,
    'ca-key.pem': caKey,
    'cert.pem': cert,
    'key.pem': key,
    'tls.crt': cert,
    'tls.key': key,
  };
}
