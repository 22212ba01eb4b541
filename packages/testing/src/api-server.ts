import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { get } from 'node:https';
import path from 'node:path';
import type { Authority } from './authority.ts';
import { startChild, type Child } from './child.ts';
import { freePort, LOOPBACK, retryIfPortTaken } from './ports.ts';

/** Where the control plane's programs find their keys. */
export function keyFiles(dir: string): Record<'caCert' | 'caKey' | 'cert' | 'key' | 'accountKey' | 'tokens', string> {
  return {
    caCert: path.join(dir, 'ca.crt'),
    caKey: path.join(dir, 'ca.key'),
    cert: path.join(dir, 'apiserver.crt'),
    key: path.join(dir, 'apiserver.key'),
    accountKey: path.join(dir, 'service-accounts.key'),
    tokens: path.join(dir, 'tokens.csv'),
  };
}

export interface ApiServerOptions {
  readonly dir: string;
  readonly authority: Authority;
  readonly etcdUrl: () => string;
  readonly args: readonly string[];
  readonly hosts: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
}

/**
 * A webhook that names a Service would be called at an address beyond this machine. Go sends all but loopback to the
 * proxy, and nothing can listen on port 0, so such a call fails at once.
 */
const LOOPBACK_ONLY = { HTTPS_PROXY: `http://${LOOPBACK}:0`, NO_PROXY: undefined, no_proxy: undefined };

export class ApiServer {
  readonly adminToken = randomUUID();
  readonly #options: ApiServerOptions;
  #port = 0;
  #process?: Child;

  constructor(options: ApiServerOptions) {
    this.#options = options;
  }

  get url(): string {
    return `https://${LOOPBACK}:${this.#port}`;
  }

  get process(): Child {
    if (!this.#process) throw new Error('the API server has not been started');
    return this.#process;
  }

  /** After the first time, it comes back on the same port. */
  async start(): Promise<void> {
    if (this.#process) return this.#launch();
    await this.#writeKeys();
    await retryIfPortTaken(async () => {
      this.#port = await freePort();
      await this.#launch();
    });
  }

  /** It keeps no state, and an orderly stop would wait a minute for open watches. */
  async stop(): Promise<void> {
    await this.#process?.kill();
  }

  async #writeKeys(): Promise<void> {
    const { dir, authority, hosts } = this.#options;
    const files = keyFiles(dir);
    const serving = await authority.issue({ commonName: 'kube-apiserver', hosts: [LOOPBACK, 'localhost', ...hosts] });
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    writeFileSync(files.caCert, authority.cert);
    writeFileSync(files.caKey, authority.key);
    writeFileSync(files.cert, serving.cert);
    writeFileSync(files.key, serving.key);
    writeFileSync(files.accountKey, privateKey.export({ type: 'sec1', format: 'pem' }));
    writeFileSync(files.tokens, `${this.adminToken},admin,admin,system:masters\n`);
  }

  async #launch(): Promise<void> {
    const { dir, etcdUrl, args, env } = this.#options;
    const files = keyFiles(dir);
    const flags = [
      `--etcd-servers=${etcdUrl()}`,
      `--bind-address=${LOOPBACK}`,
      `--advertise-address=${LOOPBACK}`,
      `--secure-port=${this.#port}`,
      // The `kubernetes` Service may not point at loopback.
      '--endpoint-reconciler-type=none',
      '--service-cluster-ip-range=10.96.0.0/16',
      `--tls-cert-file=${files.cert}`,
      `--tls-private-key-file=${files.key}`,
      `--client-ca-file=${files.caCert}`,
      `--token-auth-file=${files.tokens}`,
      `--service-account-key-file=${files.accountKey}`,
      `--service-account-signing-key-file=${files.accountKey}`,
      '--service-account-issuer=https://kubernetes.default.svc',
      '--authorization-mode=Node,RBAC',
      '--enable-admission-plugins=NodeRestriction',
      '--allow-privileged',
      // With it, a watch that names no resource version fails on an etcd older than 3.4.31.
      '--feature-gates=WatchList=false',
      ...args,
    ];
    // Collecting garbage less often trades memory for start-up CPU.
    this.#process = startChild('kube-apiserver', flags, { env: { GOGC: '400', ...LOOPBACK_ONLY, ...env } });
    await this.#process.waitForLine('Serving securely on', { timeoutMs: 110_000 });
    await this.ready();
  }

  ready(): Promise<void> {
    return this.process.waitUntil(() => this.#probe(), { timeoutMs: 110_000 });
  }

  #probe(): Promise<void> {
    const options = {
      ca: this.#options.authority.cert,
      headers: { Authorization: `Bearer ${this.adminToken}` },
      agent: false,
      signal: AbortSignal.timeout(10_000),
    };
    return new Promise((resolve, reject) => {
      get(`${this.url}/readyz`, options, (response) => {
        response.resume();
        if (response.statusCode === 200) resolve();
        else reject(new Error(`/readyz answers ${response.statusCode}`));
      }).on('error', reject);
    });
  }
}
