import 'reflect-metadata/lite';
import { KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';

/** Both in PEM. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export interface Subject {
  readonly commonName: string;
  readonly organizations?: readonly string[];
  /** Names and addresses to serve under. Without any, the certificate is a client's. */
  readonly hosts?: readonly string[];
}

export interface Authority extends KeyPair {
  issue(subject: Subject): Promise<KeyPair>;
}

// Far cheaper than RSA, both to generate and in each handshake.
const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

const generateKeys = (): Promise<webcrypto.CryptoKeyPair> =>
  webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
const pemOf = (key: webcrypto.CryptoKey): string =>
  KeyObject.from(key).export({ type: 'pkcs8', format: 'pem' }).toString();

/** A throw-away certificate authority. */
export async function createAuthority(commonName = 'test-ca'): Promise<Authority> {
  const common = {
    signingAlgorithm: ALGORITHM,
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 365 * DAY_MS),
  };
  const keys = await generateKeys();
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    ...common,
    keys,
    name: [{ CN: [commonName] }],
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.digitalSignature, true),
    ],
  });

  async function issue({ commonName, organizations = [], hosts = [] }: Subject): Promise<KeyPair> {
    const { publicKey, privateKey } = await generateKeys();
    const names = hosts.map((value) => ({ type: isIP(value) ? ('ip' as const) : ('dns' as const), value }));
    const certificate = await x509.X509CertificateGenerator.create({
      ...common,
      publicKey,
      signingKey: keys.privateKey,
      issuer: root.subjectName,
      subject: [...organizations.map((name) => ({ O: [name] })), { CN: [commonName] }],
      extensions:
        names.length > 0
          ? [
              new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
              new x509.SubjectAlternativeNameExtension(names),
            ]
          : [new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth])],
    });
    return { cert: `${certificate.toString('pem')}\n`, key: pemOf(privateKey) };
  }

  return { cert: `${root.toString('pem')}\n`, key: pemOf(keys.privateKey), issue };
}
