import { writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  isAlreadyExists,
  KubeClient,
  loadCredentials,
  Namespaces,
  ref,
  ServiceAccounts,
  Transport,
  type ClientOptions,
} from '@yurt/kube';
import { stringify } from 'yaml';
import { ApiServer, keyFiles } from './api-server.ts';
import { AuditLog, type AuditEntry, type AuditLevel } from './audit.ts';
import { createAuthority, type Authority } from './authority.ts';
import { findExecutable, run, startChild, type Child } from './child.ts';
import { tempDir, type TempDir } from './cleanup.ts';
import { Etcd } from './etcd.ts';
import { eventually } from './eventually.ts';

export interface ControlPlaneOptions {
  /** Runs a kube-controller-manager with these, such as `daemonset` and `garbagecollector`. None by default. */
  readonly controllers?: readonly string[];
  readonly controllerManagerArgs?: readonly string[];
  readonly apiServerArgs?: readonly string[];
  /** More names and addresses for its certificate, besides loopback. */
  readonly apiServerHosts?: readonly string[];
  readonly apiServerEnv?: NodeJS.ProcessEnv;
  /** Keeps the log that `auditLog` reads. True means `Metadata`. */
  readonly audit?: boolean | AuditLevel;
}

export interface ControllerManagerOptions {
  readonly controllers: readonly string[];
  /** These override the defaults, among which is `--leader-elect=false`. */
  readonly args?: readonly string[];
  readonly kubeconfig?: string;
}

export interface ServiceAccountRef {
  readonly namespace: string;
  readonly name: string;
}

/** A user is known by a client certificate, the others by a bearer token. */
export type Identity =
  | { readonly user: string; readonly groups?: readonly string[] }
  | { readonly serviceAccount: ServiceAccountRef }
  | { readonly token: string };

export interface KubeconfigOptions {
  /** Another address for the same cluster, such as a fault proxy's. */
  readonly server?: string;
  readonly namespace?: string;
}

/** Starts a throw-away cluster on free loopback ports. Its programs are taken from PATH. */
export async function startControlPlane(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  const { controllers = [], controllerManagerArgs: args } = options;
  for (const program of ['etcd', 'kube-apiserver']) findExecutable(program);
  const plane = new ControlPlane(await createAuthority(), options);
  try {
    await plane.etcd.start();
    await plane.apiServer.start();
    await plane.admit();
    if (controllers.length > 0) await plane.startControllerManager({ controllers, args });
    return plane;
  } catch (error) {
    await plane.stop();
    throw error;
  }
}

export class ControlPlane {
  /** Signs the serving certificate, and is trusted for client certificates. */
  readonly authority: Authority;
  readonly etcd: Etcd;
  readonly apiServer: ApiServer;
  readonly #temp: TempDir = tempDir('yurt-control-plane');
  readonly #audit?: AuditLog;
  readonly #children: Child[] = [];
  readonly #transports: Transport[] = [];
  readonly #dependents: (() => Promise<unknown>)[] = [];
  #admin?: { readonly kubeconfig: string; readonly client: KubeClient };
  #serial = 0;

  constructor(
    authority: Authority,
    { audit, apiServerArgs = [], apiServerHosts = [], apiServerEnv }: ControlPlaneOptions,
  ) {
    this.authority = authority;
    if (audit) this.#audit = new AuditLog(this.dir, audit === true ? 'Metadata' : audit);
    this.etcd = new Etcd(this.dir);
    this.apiServer = new ApiServer({
      dir: this.dir,
      authority,
      etcdUrl: () => this.etcd.url,
      args: [...(this.#audit?.apiServerArgs ?? []), ...apiServerArgs],
      hosts: apiServerHosts,
      env: apiServerEnv,
    });
  }

  /** Removed by `stop`. Tests may keep files here. */
  get dir(): string {
    return this.#temp.path;
  }

  get url(): string {
    return this.apiServer.url;
  }

  /** The user `admin` in `system:masters`. */
  get admin(): { readonly token: string } {
    return { token: this.apiServer.adminToken };
  }

  /** The path of the admin's kubeconfig. */
  get kubeconfig(): string {
    return this.#started().kubeconfig;
  }

  /** The admin's client, with no rate limit and the user agent `test`. */
  get client(): KubeClient {
    return this.#started().client;
  }

  /** The last step of `startControlPlane`: sets up the admin, and lets pods into the `default` namespace. */
  async admit(): Promise<void> {
    const kubeconfig = await this.kubeconfigFor(this.admin);
    this.#admin = { kubeconfig, client: await this.connect(kubeconfig, { userAgent: 'test' }) };
    // The API server creates its namespaces in the background.
    await eventually(() => this.client.get(Namespaces, ref('kube-system')));
    await eventually(() => this.#ensureServiceAccount({ namespace: 'default', name: 'default' }));
  }

  /** A client with connections of its own, which `stop` closes. */
  async connect(kubeconfig: string, options?: ClientOptions): Promise<KubeClient> {
    const transport = new Transport(await loadCredentials({ kubeconfig }));
    this.#transports.push(transport);
    return new KubeClient(transport, options);
  }

  /** Writes a kubeconfig and gives its path. It grants nothing: bind a role, or use the group `system:masters`. */
  async kubeconfigFor(identity: Identity, { server = this.url, namespace }: KubeconfigOptions = {}): Promise<string> {
    const file = path.join(this.dir, `${++this.#serial}.kubeconfig`);
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster: { server, 'certificate-authority-data': btoa(this.authority.cert) } }],
      users: [{ name: 'test', user: await this.#credentialsOf(identity) }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace } }],
      'current-context': 'test',
    };
    writeFileSync(file, stringify(config, { lineWidth: 0 }), { mode: 0o600 });
    return file;
  }

  /** Creates the account if need be. */
  async tokenFor(account: ServiceAccountRef): Promise<string> {
    await this.#ensureServiceAccount(account);
    const { status } = await this.client.createSubresource<{ status: { token: string } }>(
      ServiceAccounts,
      { metadata: account },
      'token',
      { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenRequest', spec: { expirationSeconds: 86_400 } },
    );
    return status.token;
  }

  /** Gives the name of a new namespace that admits pods. */
  async createNamespace(prefix = 'test'): Promise<string> {
    const name = `${prefix}-${++this.#serial}`;
    await this.client.create(Namespaces, { metadata: { name } });
    await this.#ensureServiceAccount({ namespace: name, name: 'default' });
    return name;
  }

  /** Runs kubectl as the admin and gives what it printed. Throws if it fails. */
  async kubectl(args: readonly string[], { input }: { readonly input?: string } = {}): Promise<string> {
    const env = { KUBECONFIG: this.kubeconfig, KUBECACHEDIR: path.join(this.dir, 'kubectl-cache') };
    const { code, stdout, stderr } = await run('kubectl', args, { env, input });
    if (code !== 0) throw new Error(`kubectl ${args.join(' ')} failed: ${stderr.trim()}`);
    return stdout;
  }

  /** Resolves once the process has accepted its flags, which is before it leads or has filled its caches. */
  async startControllerManager({ controllers, args = [], kubeconfig }: ControllerManagerOptions): Promise<Child> {
    const files = keyFiles(this.dir);
    const child = startChild('kube-controller-manager', [
      `--kubeconfig=${kubeconfig ?? this.kubeconfig}`,
      `--controllers=${controllers.join(',')}`,
      '--leader-elect=false',
      '--secure-port=0',
      `--root-ca-file=${files.caCert}`,
      `--cluster-signing-cert-file=${files.caCert}`,
      `--cluster-signing-key-file=${files.caKey}`,
      `--service-account-private-key-file=${files.accountKey}`,
      `--flex-volume-plugin-dir=${path.join(this.dir, 'volume-plugins')}`,
      ...args,
    ]);
    this.#children.push(child);
    await child.waitForLine(/"Starting" version=|Version: v/);
    return child;
  }

  /** Entries in the order in which they were answered. One can lag a moment behind its response. */
  async auditLog(keep: (entry: AuditEntry) => boolean = () => true): Promise<AuditEntry[]> {
    if (!this.#audit) throw new Error('start the control plane with `audit: true` to read its audit log');
    return this.#audit.read(keep);
  }

  async restartApiServer(): Promise<void> {
    await this.apiServer.stop();
    await this.apiServer.start();
  }

  async restartEtcd(): Promise<void> {
    await this.etcd.stop();
    await this.etcd.start();
    await this.apiServer.ready();
  }

  /**
   * Drops etcd's history. The API server's watch cache has a history of its own, so for an old resource version to
   * expire at once, also restart the API server or run it with `--watch-cache=false`.
   */
  compactEtcd(): Promise<void> {
    return this.etcd.compact();
  }

  /** For whatever depends on the cluster. Fleets and proxies register themselves. */
  beforeStop(stop: () => Promise<unknown>): void {
    this.#dependents.push(stop);
  }

  async stop(): Promise<void> {
    await Promise.allSettled(this.#dependents.splice(0).map((stop) => stop()));
    for (const transport of this.#transports) transport.close();
    await Promise.all([...this.#children.map((child) => child.kill()), this.apiServer.stop(), this.etcd.kill()]);
    this.#temp.remove();
  }

  #started(): { readonly kubeconfig: string; readonly client: KubeClient } {
    if (!this.#admin) throw new Error('the control plane has not been started');
    return this.#admin;
  }

  async #credentialsOf(identity: Identity): Promise<Record<string, string>> {
    if ('token' in identity) return { token: identity.token };
    if ('serviceAccount' in identity) return { token: await this.tokenFor(identity.serviceAccount) };
    const { cert, key } = await this.authority.issue({ commonName: identity.user, organizations: identity.groups });
    return { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) };
  }

  async #ensureServiceAccount(metadata: ServiceAccountRef): Promise<void> {
    await this.client.create(ServiceAccounts, { metadata }).catch((error: unknown) => {
      if (!isAlreadyExists(error)) throw error;
    });
  }
}
