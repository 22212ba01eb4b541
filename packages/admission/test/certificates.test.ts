import { createPrivateKey } from 'node:crypto';
import { chmod, mkdir, readdir, readFile, stat, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { createAuthority, tempDir } from '@yurt/testing';
import { afterAll, describe, expect, it } from 'vitest';
import { directoryStore } from '../src/certificates/directory.ts';
import { expiryOf, ITEMS, materialOf, parseCertificates } from '../src/certificates/material.ts';
import { renew } from '../src/certificates/renewal.ts';
import { DAY_MS, EMPTY, makeMaterial } from './material.ts';

const host = 'hooks.kube-system.svc';
const sound = await makeMaterial(host);
const now = Date.now();
const inDays = (days) => now + days * DAY_MS;
const authoritiesOf = ({ material }) => parseCertificates(material['ca-cert.pem']);

describe('renewal', () => {
  it("fills an empty store in OpenYurt's format, with a certificate that ends with its CA", async () => {
    const { material, serving } = await renew(EMPTY, { host, now });
    for (const item of ['key.pem', 'ca-key.pem']) {
      expect(material[item]).toMatch(/^-----BEGIN RSA PRIVATE KEY-----/);
      expect(createPrivateKey(material[item]).asymmetricKeyDetails?.modulusLength).toBe(2048);
    }
    expect(material).toMatchObject({ 'tls.crt': material['cert.pem'], 'tls.key': material['key.pem'] });
    expect(serving.issuer.subject).toBe('CN=webhook-cert-ca');
    expect(serving.certificate.subject).toBe(`CN=${host}`);
    expect(serving.certificate.subjectAltName).toBe(`DNS:localhost, DNS:${host}`);
    expect(serving.certificate.keyUsage).toEqual(['1.3.6.1.5.5.7.3.1']);
    expect(expiryOf(serving.certificate)).toBe(expiryOf(serving.issuer));
    expect(Math.round((serving.expiresAt - now) / DAY_MS)).toBe(3650);
  });

  it.each(['192.0.2.7', '2001:db8::7'])('names the address %s as an address', async (address) => {
    const { serving } = await renew(sound, { host: address, now });
    expect(serving.certificate.checkIP(address)).toBe(address);
  });

  it('leaves sound material alone until six months before its CA ends', async () => {
    const { material, serving } = await renew(sound, { host, now: inDays(3650 - 185) });
    expect(material).toEqual(sound);
    expect(serving.expiresAt).toBe(expiryOf(serving.issuer));
  });

  it('accepts files saved with Windows line ends', async () => {
    const saved = materialOf((item) => sound[item].replaceAll('\n', '\r\n'));
    expect((await renew(saved, { host, now })).material).toEqual(saved);
  });

  it.each([
    ['is missing', { 'cert.pem': '' }],
    ['is not PEM', { 'cert.pem': '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----' }],
    ['has the wrong key', { 'key.pem': sound['ca-key.pem'] }],
  ])('reissues a certificate that %s, from the same CA', async (_, damage) => {
    const { material, serving } = await renew({ ...sound, ...damage }, { host, now });
    expect(material['ca-cert.pem']).toBe(sound['ca-cert.pem']);
    expect(material['cert.pem']).not.toBe(sound['cert.pem']);
    expect(serving.cert).toBe(material['tls.crt']);
  });

  it('renews a certificate that is about to expire', async () => {
    const stored = await makeMaterial(host, { days: 100 });
    const { material, serving } = await renew(stored, { host, now });
    expect(material['ca-cert.pem']).toBe(stored['ca-cert.pem']);
    expect(serving.expiresAt).toBeGreaterThan(inDays(3600));
  });

  it('adds a CA, signs with it only once it is trusted, and drops the old one when that expires', async () => {
    const late = { host, now: inDays(3500) };
    const added = await renew(sound, { ...late, trusted: sound['ca-cert.pem'] });
    expect(authoritiesOf(added)).toHaveLength(2);
    expect(added.serving.cert).toBe(sound['cert.pem']);
    expect((await renew(added.material, { ...late, trusted: sound['ca-cert.pem'] })).material).toEqual(added.material);

    const signed = await renew(added.material, { ...late, trusted: added.material['ca-cert.pem'] });
    expect(signed.serving.issuer.fingerprint).toBe(authoritiesOf(added)[0].fingerprint);
    expect((await renew(signed.material, { host, now: inDays(3649) })).material).toEqual(signed.material);

    const pruned = await renew(signed.material, { host, now: inDays(3651) });
    expect(authoritiesOf(pruned).map((ca) => ca.fingerprint)).toEqual([signed.serving.issuer.fingerprint]);
    expect(pruned.serving.cert).toBe(signed.serving.cert);
  });

  it('replaces everything at once when the CA has expired', async () => {
    const renewed = await renew(sound, { host, now: inDays(3651) });
    expect(authoritiesOf(renewed)).toHaveLength(1);
    expect(renewed.serving.expiresAt).toBeGreaterThan(inDays(7000));
  });

  it('does not sign with a CA that is not RSA, but still trusts it', async () => {
    const { cert, key } = await createAuthority();
    const renewed = await renew({ ...EMPTY, 'ca-cert.pem': cert, 'ca-key.pem': key }, { host, now: now - 2 * DAY_MS });
    expect(authoritiesOf(renewed).map((ca) => ca.publicKey.asymmetricKeyType)).toEqual(['rsa', 'ec']);
  });

  it('does not take the store back from a replica with another host', async () => {
    const { serving: served } = await renew(sound, { host, now });
    const { material: theirs } = await renew(sound, { host: 'renamed.kube-system.svc', now });
    const { material, serving } = await renew(theirs, { host, now, served });
    expect(material).toEqual(theirs);
    expect(serving.cert).toBe(served.cert);
  });
});

describe('a directory', () => {
  const temp = tempDir('yurt-certificates');
  afterAll(() => temp.remove());
  const { signal } = new AbortController();
  const modeOf = async (...parts) => (await stat(path.join(temp.path, ...parts))).mode & 0o777;

  it('lets one of several writers win, and holds six private files', async () => {
    const store = directoryStore(path.join(temp.path, 'race'));
    const snapshots = await Promise.all([store(signal), store(signal), store(signal)]);
    const won = await Promise.all(snapshots.map((snapshot, n) => snapshot.replace(materialOf(() => `writer ${n}`))));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect((await store(signal)).material).toEqual(materialOf(() => `writer ${won.indexOf(true)}`));
    expect((await readdir(path.join(temp.path, 'race'))).toSorted()).toEqual(ITEMS.toSorted());
    for (const item of ITEMS) expect(await modeOf('race', item)).toBe(0o600);
  });

  it('closes a key that was open to everyone, and breaks the lock of a process that died', async () => {
    const directory = path.join(temp.path, 'old');
    await mkdir(path.join(directory, '.lock'), { recursive: true });
    await utimes(path.join(directory, '.lock'), 0, 0);
    await writeFile(path.join(directory, 'key.pem'), 'old');
    await chmod(path.join(directory, 'key.pem'), 0o666);
    const snapshot = await directoryStore(directory)(signal);
    expect(await modeOf('old', 'key.pem')).toBe(0o600);
    expect(await snapshot.replace(sound)).toBe(true);
    expect(await readFile(path.join(directory, 'key.pem'), 'utf8')).toBe(sound['key.pem']);
  });

  it('is named when it cannot be used', async () => {
    const file = path.join(temp.path, 'file');
    await writeFile(file, '');
    await expect(directoryStore(file)(signal)).rejects.toThrow(`cannot keep certificates in ${file}`);
  });
});
