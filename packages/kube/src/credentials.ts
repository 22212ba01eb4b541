import { existsSync, readFileSync } from 'node:fs';
import type { Agent } from 'node:http';
import type { RequestOptions } from 'node:https';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import { createSecureContext } from 'node:tls';
import { isDeepStrictEqual } from 'node:util';
import type { KubeConfig } from '@kubernetes/client-node';
import { CredentialsError, messageOf } from './errors.ts';
import { selectContext, textOf, type Selection, type Settings } from './kubeconfig.ts';
import { isRecord } from './objects.ts';
import { sleep } from './timers.ts';

/** What a request needs in order to trust the server and be known to it. */
export interface Authentication {
  readonly headers: Readonly<Record<string, string | string[]>>;
  readonly tls: Pick<RequestOptions, 'ca' | 'cert' | 'key' | 'servername' | 'rejectUnauthorized'>;
  /** Set when the kubeconfig has a `proxy-url`. */
  readonly proxyAgent?: Agent;
}

export interface Credentials {
  readonly server: URL;
  /** The context's namespace, or the pod's own. */
  readonly namespace?: string;
  current(): Promise<Authentication>;
  /** The server refused these. Unless they have been replaced already, the next call reads them anew. */
  invalidate(refused: Authentication): void;
}

export interface CredentialsOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly serviceAccountDir?: string;
}

/** Files on disk are rotated well before they expire, so reading them this often is enough. */
const REREAD_MS = 30_000;
const PATIENCE_MS = 100;
const PLUGIN_TIMEOUT_MS = 60_000;

/** Takes the first of: `kubeconfig`, `$KUBECONFIG`, the pod's service account, `~/.kube/config`. */
export async function loadCredentials(options: CredentialsOptions = {}): Promise<Credentials> {
  const credentials = new RotatingCredentials(chooseSource(options));
  await credentials.current();
  return credentials;
}

interface Source {
  readonly label: string;
  read(): Selection;
}

function chooseSource({
  kubeconfig,
  context,
  env = process.env,
  serviceAccountDir = '/var/run/secrets/kubernetes.io/serviceaccount',
}: CredentialsOptions): Source {
  const fromFiles = (files: readonly string[]): Source => ({
    label: `kubeconfig ${files.join(path.delimiter)}`,
    read: () => selectContext(files, context),
  });
  if (kubeconfig) return fromFiles([kubeconfig]);
  if (env.KUBECONFIG) {
    const files = env.KUBECONFIG.split(path.delimiter).filter((file) => existsSync(file));
    if (files.length === 0) throw new CredentialsError(`KUBECONFIG names no file that exists: ${env.KUBECONFIG}`);
    return fromFiles(files);
  }

  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  const mounted = (name: string): string => path.join(serviceAccountDir, name);
  if (host && port && existsSync(mounted('token'))) {
    return {
      label: `service account ${serviceAccountDir}`,
      read: () => ({
        cluster: {
          server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
          'certificate-authority': mounted('ca.crt'),
        },
        user: { tokenFile: mounted('token') },
        namespace: existsSync(mounted('namespace')) ? readFileSync(mounted('namespace'), 'utf8').trim() : undefined,
      }),
    };
  }

  const personal = path.join(env.HOME ?? homedir(), '.kube', 'config');
  if (existsSync(personal)) return fromFiles([personal]);
  throw new CredentialsError(
    `no credentials: pass --kubeconfig, set KUBECONFIG, run in a pod with a service account, or create ${personal}`,
  );
}

class RotatingCredentials implements Credentials {
  readonly server: URL;
  readonly namespace?: string;
  readonly #source: Source;
  #selection: Selection;
  /** Kept between readings, because it holds an exec plugin's token until that expires. */
  #config?: KubeConfig;
  #lastGood?: Authentication;
  #reading?: Promise<Authentication>;
  #readAt = 0;
  #wasRefused = false;

  constructor(source: Source) {
    this.#source = source;
    this.#selection = source.read();
    this.namespace = this.#selection.namespace;
    this.server = serverOf(this.#selection.cluster, source.label);
  }

  current(): Promise<Authentication> {
    if (!this.#reading || performance.now() - this.#readAt > REREAD_MS) {
      this.#readAt = performance.now();
      const former = this.#lastGood;
      const reading = this.#read().then(
        (authentication) => (this.#lastGood = authentication),
        (error: unknown) => {
          // A file that is being replaced can be unreadable for a moment.
          if (this.#lastGood) return this.#lastGood;
          this.#reading = undefined;
          throw new CredentialsError(`${this.#source.label}: ${messageOf(error)}`);
        },
      );
      // A slow plugin must not hold up requests, lease renewals among them, that the former credentials still serve.
      this.#reading = former ? Promise.race([reading, sleep(PATIENCE_MS).then(() => former)]) : reading;
    }
    return this.#reading.then((authentication) => this.#lastGood ?? authentication);
  }

  invalidate(refused: Authentication): void {
    // Many requests are refused at once, and one run of a plugin serves them all.
    if (!isDeepStrictEqual(refused.headers, this.#lastGood?.headers)) return;
    if (!isDeepStrictEqual(refused.tls, this.#lastGood?.tls)) return;
    this.#reading = this.#lastGood = undefined;
    this.#wasRefused = true;
  }

  #reselect(): void {
    this.#config = undefined;
    try {
      const selection = this.#source.read();
      // The file may have been pointed at another cluster, whose credentials must not reach this one.
      if (selection.cluster.server === this.#selection.cluster.server) this.#selection = selection;
    } catch {
      // The former settings may still name a file with fresh credentials; if not, the request reports it.
    }
  }

  async #read(): Promise<Authentication> {
    if (this.#wasRefused) this.#reselect();
    const { cluster, user } = this.#selection;
    const config = (this.#config ??= await toKubeConfig(this.#selection));
    const options: RequestOptions = {};
    await withDeadline(config.applyToHTTPSOptions(options)).catch((error: unknown) => {
      throw user.exec ? new Error(pluginProblem(error)) : error;
    });

    const { ca, cert, key, servername, rejectUnauthorized, auth, agent } = options;
    const headers = { ...(options.headers as Record<string, string>), ...impersonationHeaders(user) };
    const tokenFile = textOf(user.tokenFile);
    if (tokenFile) headers.Authorization = `Bearer ${readToken(tokenFile)}`;
    else if (auth) headers.Authorization ??= `Basic ${Buffer.from(auth).toString('base64')}`;
    if (user.exec && !headers.Authorization && !cert) {
      this.#config = undefined;
      throw new Error('the credential plugin gave neither a token nor a certificate');
    }
    const authentication = {
      headers,
      tls: { ca, cert, key, servername, rejectUnauthorized: rejectUnauthorized ?? true },
      proxyAgent: cluster['proxy-url'] ? (agent as Agent) : undefined,
    };
    assertUsable(authentication);
    this.#wasRefused = false;
    return authentication;
  }
}

// Without a token we would be anonymous, and get a 403 where only a 401 makes us look again.
function readToken(file: string): string {
  const token = readFileSync(file, 'utf8').trim();
  if (!token) throw new Error(`the token file ${file} is empty`);
  return token;
}

/** Fails here, with the source's name and in the kubeconfig's terms, rather than at each request in OpenSSL's. */
function assertUsable({ headers, tls: { ca, cert, key } }: Authentication): void {
  if (ca && !String(ca).includes('-----BEGIN CERTIFICATE-----')) {
    throw new Error('certificate-authority holds no PEM certificate');
  }
  if (!cert !== !key) throw new Error('client-certificate and client-key must be given together');
  try {
    createSecureContext({ cert, key });
  } catch {
    throw new Error('client-certificate and client-key are not a matching PEM pair');
  }
  for (const [name, value] of Object.entries(headers)) {
    if (/[^\t -~\x80-\xff]/.test(String(value))) {
      throw new Error(
        `the ${name === 'Authorization' ? 'token' : name} holds a character that cannot be sent, such as a line break`,
      );
    }
  }
}

function serverOf(cluster: Settings, label: string): URL {
  const text = textOf(cluster.server);
  if (!text) throw new CredentialsError(`${label}: the cluster has no server`);
  const url = text.includes('://') ? text : `https://${text}`;
  if (!/^https?:/i.test(url) || !URL.canParse(url)) {
    throw new CredentialsError(`${label}: the cluster's server is not an http or https URL`);
  }
  return new URL(url);
}

async function toKubeConfig({ cluster, user }: Selection): Promise<KubeConfig> {
  // Loaded on demand, so that code which only handles objects does not pay for it.
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  // kubectl sends no credentials over plain HTTP, as to `kubectl proxy`; client-node wants the risk spelled out.
  const plain = textOf(cluster.server)?.startsWith('http:');
  const config = new KubeConfig();
  config.loadFromString(
    JSON.stringify({
      clusters: [{ name: 'chosen', cluster: plain ? { ...cluster, 'insecure-skip-tls-verify': true } : cluster }],
      users: [{ name: 'chosen', user }],
      contexts: [{ name: 'chosen', context: { cluster: 'chosen', user: 'chosen' } }],
      'current-context': 'chosen',
    }),
  );
  return config;
}

// client-node sends only the user, which would drop the groups that the kubeconfig asks for.
function impersonationHeaders(user: Settings): Record<string, string | string[]> {
  const headers: Record<string, string | string[]> = {};
  const { 'as-uid': uid, 'as-groups': groups, 'as-user-extra': extra } = user;
  if (typeof uid === 'string') headers['Impersonate-Uid'] = uid;
  if (Array.isArray(groups)) headers['Impersonate-Group'] = groups.map(String);
  for (const [key, values] of Object.entries(isRecord(extra) ? extra : {})) {
    headers[`Impersonate-Extra-${encodeURIComponent(key)}`] = [values].flat().map(String);
  }
  return headers;
}

function withDeadline(work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('it did not answer')), PLUGIN_TIMEOUT_MS);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function pluginProblem(error: unknown): string {
  // A JSON error quotes the plugin's output, which may be a token.
  if (error instanceof SyntaxError) return 'the credential plugin did not print JSON';
  const detail = messageOf(error).trim().replace(/\s+/g, ' ').slice(0, 1000);
  return `the credential plugin failed${detail && `: ${detail}`}`;
}
