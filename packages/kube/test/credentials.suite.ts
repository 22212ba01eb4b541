import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAuthority, eventually, type ControlPlane } from '@yurt/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { KubeClient, loadCredentials, Transport, type CredentialsOptions } from '../src/index.ts';
import { folder, kubeconfigText, plugin } from './kubeconfigs.ts';

async function connect(options: CredentialsOptions) {
  const transport = new Transport(await loadCredentials(options));
  onTestFinished(() => transport.close());
  return new KubeClient(transport);
}

async function whoIs(client: KubeClient) {
  const operation = { verb: 'create', resource: 'selfsubjectreviews' };
  const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
  type Review = { status: { userInfo: { username: string } } };
  return (await client.request<Review>({ method: 'POST', path, operation, body: '{}' })).status.userInfo;
}
const nameOf = async (client) => (await whoIs(client)).username.split(':').at(-1);

function skipMinutes(minutes: number) {
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + minutes * 60_000);
  onTestFinished(() => clock.mockRestore());
}

export function credentialsSuite(plane: () => ControlPlane) {
  const token = (name) => plane().tokenFor({ namespace: 'default', name });
  const textFor = (user, cluster = {}) =>
    kubeconfigText(
      { server: plane().url, 'certificate-authority-data': btoa(plane().authority.cert), ...cluster },
      user,
    );
  const credential = (status) =>
    JSON.stringify({ apiVersion: 'client.authentication.k8s.io/v1', kind: 'ExecCredential', status });

  it('follows the token of a pod as the kubelet rotates it', async () => {
    const { dir, write } = folder();
    write('ca.crt', plane().authority.cert);
    write('token', await token('first'));
    const { hostname, port } = new URL(plane().url);
    const env = { HOME: dir, KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port };
    const client = await connect({ env, serviceAccountDir: dir });
    write('token', await token('second'));
    expect(await nameOf(client)).toBe('first');
    skipMinutes(1);
    expect(await nameOf(client)).toBe('second');
  });

  it('rereads a tokenFile as soon as its token is refused', async () => {
    const { write } = folder();
    write('token', 'revoked');
    const client = await connect({ kubeconfig: write('config', textFor({ tokenFile: 'token' })) });
    await expect(whoIs(client)).rejects.toMatchObject({ status: 401 });
    write('token', `${await token('renewed')}\n`);
    expect(await nameOf(client)).toBe('renewed');
  });

  it('keeps its token while the file is being replaced', async () => {
    const { write } = folder();
    write('token', await token('steady'));
    const client = await connect({ kubeconfig: write('config', textFor({ tokenFile: 'token' })) });
    write('token', '');
    skipMinutes(1);
    expect(await nameOf(client)).toBe('steady');
  });

  it('takes a new token from the kubeconfig, unless that now names another server', async () => {
    const { write } = folder();
    const client = await connect({ kubeconfig: write('config', textFor({ token: 'revoked' })) });
    write('config', textFor({ token: await token('elsewhere') }, { server: `${plane().url}/other` }));
    await expect(whoIs(client)).rejects.toMatchObject({ status: 401 });
    write('config', textFor({ token: await token('edited') }));
    expect(await nameOf(client)).toBe('edited');
  });

  it('runs an exec plugin again only when its token is refused, once for many requests', async () => {
    const { dir, write } = folder();
    write('output', credential({ token: 'revoked' }));
    const client = await connect({
      kubeconfig: write('config', textFor(plugin(`cd '${dir}'; echo run >> runs; cat output`))),
    });
    write('output', credential({ token: await token('plugged') }));
    expect(await Promise.all(Array.from({ length: 8 }, () => nameOf(client)))).toEqual(Array(8).fill('plugged'));
    expect(readFileSync(`${dir}/runs`, 'utf8')).toBe('run\nrun\n');
  });

  it('neither outwaits its timeout nor its signal for a slow plugin', async () => {
    const { dir, write } = folder();
    write('output', credential({ token: 'revoked' }));
    const script = `cd '${dir}'; echo run >> runs; while [ -e slow ] && [ ! -e go ]; do sleep 0.05; done; cat output`;
    const client = await connect({ kubeconfig: write('config', textFor(plugin(script))) });
    write('slow', '');
    write('output', credential({ token: await token('slow') }));
    const patient = nameOf(client);
    await eventually(() => expect(readFileSync(`${dir}/runs`, 'utf8')).toBe('run\nrun\n'));
    await expect(whoIs(client.with({ timeoutMs: 50 }))).rejects.toThrow('timed out after 50ms');
    await expect(whoIs(client.with({ signal: AbortSignal.timeout(50) }))).rejects.toMatchObject({
      name: 'TimeoutError',
    });
    write('go', '');
    expect(await patient).toBe('slow');
  });

  it('goes on with its token while a plugin is slow to renew it', async () => {
    const { dir, write } = folder();
    write('output', credential({ token: await token('former'), expirationTimestamp: '2000-01-01T00:00:00Z' }));
    const script = `cd '${dir}'; while [ -e slow ] && [ ! -e go ]; do sleep 0.05; done; cat output`;
    const client = await connect({ kubeconfig: write('config', textFor(plugin(script))) });
    write('slow', '');
    write('output', credential({ token: await token('latter') }));
    skipMinutes(1);
    expect(await nameOf(client)).toBe('former');
    write('go', '');
    await eventually(async () => expect(await nameOf(client)).toBe('latter'));
  });

  it('moves to a rotated client certificate, but not to half of one', async () => {
    const { write } = folder();
    const [first, second] = await Promise.all(
      ['first', 'second'].map((commonName) => plane().authority.issue({ commonName })),
    );
    write('tls.crt', first!.cert);
    write('tls.key', first!.key);
    const client = await connect({
      kubeconfig: write('config', textFor({ 'client-certificate': 'tls.crt', 'client-key': 'tls.key' })),
    });
    write('tls.crt', second!.cert);
    skipMinutes(1);
    expect(await nameOf(client)).toBe('first');
    write('tls.key', second!.key);
    vi.restoreAllMocks();
    skipMinutes(2);
    expect(await nameOf(client)).toBe('second');
  });

  it('impersonates with groups and extras', async () => {
    const user = { ...plane().admin, as: 'guest', 'as-groups': ['a', 'b'], 'as-user-extra': { 'x.io/y': ['z'] } };
    const client = await connect({ kubeconfig: folder().write('config', textFor(user)) });
    expect(await whoIs(client)).toEqual({
      username: 'guest',
      groups: ['a', 'b', 'system:authenticated'],
      extra: { 'x.io/y': ['z'] },
    });
  });

  it('refuses a server that another authority vouches for, or that has another name', async () => {
    const { write } = folder();
    const through = async (cluster) =>
      nameOf(await connect({ kubeconfig: write('config', textFor(plane().admin, cluster)) }));
    await expect(
      through({ 'certificate-authority-data': btoa((await createAuthority('other')).cert) }),
    ).rejects.toThrow(/certificate/);
    await expect(through({ 'tls-server-name': 'other.test' })).rejects.toThrow('other.test');
    expect(await through({ 'tls-server-name': 'localhost' })).toBe('admin');
    expect(await through({ 'certificate-authority-data': undefined, 'insecure-skip-tls-verify': true })).toBe('admin');
  });

  it('sends no credentials in the clear, and keeps the path of the server address', async () => {
    const echo = createServer(({ url, headers }, response) => response.end(JSON.stringify({ url, headers })));
    await once(echo.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void echo.close());
    const server = `http://127.0.0.1:${(echo.address() as AddressInfo).port}/prefix/`;
    const client = await connect({
      kubeconfig: folder().write('config', kubeconfigText({ server }, { token: 'secret' })),
    });
    const seen = await client.request({
      method: 'GET',
      path: '/version',
      operation: { verb: 'get', resource: 'version' },
    });
    expect(seen).toMatchObject({ url: '/prefix/version' });
    expect(JSON.stringify(seen)).not.toContain('secret');
  });
}
