import { inspect } from 'node:util';
import { createAuthority } from '@yurt/testing';
import { describe, expect, it } from 'vitest';
import { CredentialsError, loadCredentials } from '../src/index.ts';
import { folder, kubeconfigText, plugin } from './kubeconfigs.ts';

const SECRET = 'hunter2hunter2';
const server = 'https://127.0.0.1:1';
const good = kubeconfigText({ server }, { token: SECRET });

async function summary(options) {
  const credentials = await loadCredentials(options);
  return [credentials.server.origin, credentials.namespace, (await credentials.current()).headers.Authorization];
}

describe('choosing credentials', () => {
  it('prefers the flag, then KUBECONFIG, then the pod, then the home folder', async () => {
    const { dir, write } = folder();
    const file = (name) => write(name, kubeconfigText({ server }, { token: name }));
    file('.kube/config');
    write('token', 'pod');
    write('namespace', 'own\n');
    write('ca.crt', (await createAuthority()).cert);
    const inPod = { HOME: dir, KUBERNETES_SERVICE_HOST: '::1', KUBERNETES_SERVICE_PORT: '1' };
    const env = { ...inPod, KUBECONFIG: file('variable') };
    const chosen = (options) => summary({ serviceAccountDir: dir, ...options });
    expect(await chosen({ env, kubeconfig: file('flag') })).toEqual([server, 'edge', 'Bearer flag']);
    expect(await chosen({ env })).toEqual([server, 'edge', 'Bearer variable']);
    expect(await chosen({ env: inPod })).toEqual(['https://[::1]:1', 'own', 'Bearer pod']);
    expect(await chosen({ env: { HOME: dir } })).toEqual([server, 'edge', 'Bearer .kube/config']);
  });

  it('merges a KUBECONFIG list: the first name wins, and paths are relative to their own file', async () => {
    const { dir, write } = folder();
    write('a/token', 'from-a');
    const first = write(
      'a/config',
      'users: [{name: u, user: {tokenFile: token}}]\ncontexts: [{name: y, context: {cluster: c}}]',
    );
    const env = { KUBECONFIG: [`${dir}/absent`, '', write('empty', ''), first, write('b/config', good)].join(':') };
    expect(await summary({ env })).toEqual([server, 'edge', 'Bearer from-a']);
    expect(await summary({ env, context: 'y' })).toEqual([server, undefined, undefined]);
  });

  it('says where it looked when there are none', async () => {
    const { dir } = folder();
    await expect(loadCredentials({ env: { HOME: dir } })).rejects.toThrow(`or create ${dir}/.kube/config`);
    await expect(loadCredentials({ env: { KUBECONFIG: `${dir}/a` } })).rejects.toThrow(`no file that exists: ${dir}/a`);
    await expect(loadCredentials({ kubeconfig: `${dir}/a` })).rejects.toThrow(`kubeconfig ${dir}/a cannot be read`);
  });
});

describe('a kubeconfig', () => {
  it.each([
    ['with CRLF and a byte order mark', `\ufeff${good.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\ufeff${good}`, 'utf16le')],
    ['between document markers', `---\n${good}---\n`],
    ['with a server that has no scheme', good.replace('https://', '')],
    ['with a token in a block', good.replace(SECRET, `|\n        ${SECRET}`)],
  ])('is read %s', async (_, content) => {
    expect(await summary({ kubeconfig: folder().write('config', content) })).toEqual([
      server,
      'edge',
      `Bearer ${SECRET}`,
    ]);
  });

  const withUser = (user) => kubeconfigText({ server }, user);
  it.each([
    ['is empty', '', 'current-context is not set'],
    ['is only a token', SECRET, 'expected clusters, users and contexts'],
    ['is not YAML', `users:\n  - token: "${SECRET}" x`, 'line 2 is not valid YAML'],
    ['has an unknown alias', `token: *${SECRET}`, 'alias'],
    ['lacks its context', good.replace('current-context: x', 'current-context: y'), 'no context named "y"'],
    ['lacks its user', good.replace('name: u', 'name: v'), 'no user named "u"'],
    ['has no server', kubeconfigText({}, { token: SECRET }), 'has no server'],
    ['has an odd server', kubeconfigText({ server: `ftp://me:${SECRET}@127.0.0.1` }, {}), 'not an http or https URL'],
    [
      'quotes false',
      kubeconfigText({ server, 'insecure-skip-tls-verify': 'false' }, {}),
      'insecure-skip-tls-verify must be true or false',
    ],
    [
      'has a damaged authority',
      kubeconfigText({ server, 'certificate-authority-data': 'DATA+OMITTED' }, {}),
      'certificate-authority holds no PEM certificate',
    ],
    ['names a missing file', withUser({ tokenFile: 'absent' }), 'absent'],
    ['has a token of two lines', withUser({ token: `${SECRET}\n${SECRET}` }), 'cannot be sent'],
    ['has a token that is no text', withUser({ token: { value: SECRET } }), 'token must be text'],
    [
      'has a key without a certificate',
      withUser({ 'client-key-data': btoa(SECRET) }),
      'client-certificate and client-key must be given together',
    ],
    [
      'has a damaged key',
      withUser({ 'client-certificate-data': btoa('x'), 'client-key-data': btoa(SECRET) }),
      'client-certificate and client-key are not a matching PEM pair',
    ],
    ['has a plugin that is missing', withUser({ exec: { command: './absent' } }), 'absent'],
    ['has a plugin that fails', withUser(plugin(`echo ${SECRET}; echo please log in >&2; exit 1`)), 'please log in'],
    ['has a plugin that fails in silence', withUser(plugin('exit 1')), 'the credential plugin failed'],
    ['has a plugin that prints a bare token', withUser(plugin(`echo ${SECRET}`)), 'did not print JSON'],
    [
      'has a plugin that prints no credential',
      withUser(plugin(`echo '{"status":{}}'`)),
      'gave neither a token nor a certificate',
    ],
  ])('that %s gets one line that names it and holds no secret', async (_, content, problem) => {
    const kubeconfig = folder().write('config', content);
    const error = await loadCredentials({ kubeconfig }).catch((error) => error);
    expect(error).toBeInstanceOf(CredentialsError);
    expect(error.message.split('\n')).toEqual([expect.stringContaining(`kubeconfig ${kubeconfig}: `)]);
    expect(error.message).toContain(problem);
    expect(inspect(error)).not.toMatch(/hunter2|aHVudGVy/);
  });
});
