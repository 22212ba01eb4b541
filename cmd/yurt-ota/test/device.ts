import { mkdtempSync, mkdirSync } from 'node:fs';
import { request, type IncomingHttpHeaders } from 'node:http';
import path from 'node:path';
import { Nodes, Pods, readText, strategicPatch, type KubeClient, type Pod } from '@yurt/kube';
import {
  eventually,
  node,
  pod,
  startChild,
  startFaultProxy,
  type Child,
  type ControlPlane,
  type FaultProxy,
  type PodFields,
} from '@yurt/testing';
import { expect } from 'vitest';
import type { PodSummary } from '../src/listed-pod.ts';
import { matchRoute } from '../src/routes.ts';

export const EXECUTABLE = path.resolve(import.meta.dirname, '../../../dist/bin/yurt-ota');
export const OFFER = { type: 'PodNeedUpgrade', status: 'True', message: 'controllerrevision: v2' };
export const owner = (kind: string, controller = true) => ({
  apiVersion: 'apps/v1',
  kind,
  name: 'agent',
  uid: kind,
  controller,
});

/** `METHOD route status` of every answer that a test has had, to hold against the OpenAPI document. */
export const answersSeen = new Set<string>();

export interface Answer {
  readonly status: number;
  readonly body: string;
  readonly headers: IncomingHttpHeaders;
}

const identityOf = (name: string) => ({ user: `system:node:${name}`, groups: ['system:nodes'] });
let serial = 0;

/** A node with its own credentials, folders and link to the cloud, on which the built executable runs. */
export async function createDevice(plane: ControlPlane): Promise<Device> {
  const name = `edge-${++serial}`;
  const { metadata } = await plane.client.create(Nodes, node({ name }));
  const link = await startFaultProxy(plane);
  const kubeconfig = await link.kubeconfigFor(identityOf(name));
  return new Device(plane, link, { name, uid: metadata.uid, kubeconfig, namespace: await plane.createNamespace() });
}

export class Device {
  readonly name: string;
  readonly namespace: string;
  readonly link: FaultProxy;
  readonly stateDir: string;
  readonly manifestDir: string;
  readonly dir: string;
  child!: Child;
  port = 0;
  readonly #plane: ControlPlane;
  readonly #uid: string;
  readonly #kubeconfig: string;
  #self?: KubeClient;

  constructor(plane: ControlPlane, link: FaultProxy, own: Record<'name' | 'uid' | 'kubeconfig' | 'namespace', string>) {
    this.#plane = plane;
    this.#uid = own.uid;
    this.#kubeconfig = own.kubeconfig;
    this.link = link;
    this.name = own.name;
    this.namespace = own.namespace;
    this.dir = mkdtempSync(path.join(plane.dir, 'device-'));
    this.stateDir = path.join(this.dir, 'state');
    this.manifestDir = path.join(this.dir, 'manifests');
    mkdirSync(this.manifestDir);
  }

  get stateFile(): string {
    return path.join(this.stateDir, 'pods.json');
  }

  spawn(...args: string[]): Child {
    const child = startChild(EXECUTABLE, [
      `--node-name=${this.name}`,
      `--kubeconfig=${this.#kubeconfig}`,
      `--state-dir=${this.stateDir}`,
      `--manifest-dir=${this.manifestDir}`,
      '--serve-port=0',
      '--heartbeat-interval=200ms',
      '--heartbeat-timeout=60s',
      '--save-interval=50ms',
      ...args,
    ]);
    this.#plane.beforeStop(() => child.kill());
    return (this.child = child);
  }

  async start(...args: string[]): Promise<void> {
    const { address } = JSON.parse(await this.spawn(...args).waitForLine('serving the OTA API'));
    this.port = Number(address.split(':').at(-1));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.child?.kill();
  }

  /** Not `fetch`, which lets no caller set `Host`. */
  send(method: string, target: string, headers: Record<string, string> = {}): Promise<Answer> {
    return new Promise((resolve, reject) => {
      request({ host: '127.0.0.1', port: this.port, method, path: target, headers, agent: false }, (response) => {
        const status = response.statusCode ?? 0;
        const route = matchRoute(target.split('?')[0] ?? '')?.route;
        if (route && status !== 405) answersSeen.add(`${method} ${route.path} ${status}`);
        readText(response, 1e8).then((body) => resolve({ status, body, headers: response.headers }), reject);
      })
        .on('error', reject)
        .end();
    });
  }

  async post(name: string, verb = 'update'): Promise<[number, string]> {
    const { status, body } = await this.send('POST', this.pathOf(name, verb));
    return [status, body];
  }

  pathOf(name: string, verb: string): string {
    return `/openyurt.io/v1/namespaces/${this.namespace}/pods/${name}/${verb}`;
  }

  async status(): Promise<{ online: boolean; lastContact?: string; pods: PodSummary[] }> {
    return JSON.parse((await this.send('GET', '/openyurt.io/v1/status')).body);
  }

  async podNames(): Promise<string[]> {
    const items: Pod[] = JSON.parse((await this.send('GET', '/pods')).body).items;
    return items.map(({ metadata }) => metadata.name);
  }

  untilListed(...names: string[]): Promise<void> {
    return eventually(async () => expect(await this.podNames()).toEqual(names));
  }

  untilOnline(online = true): Promise<void> {
    return eventually(async () => expect((await this.status()).online).toBe(online));
  }

  /** By default, a daemon pod of this node with an update on offer. */
  async addPod(fields: PodFields, conditions: object[] = [OFFER]): Promise<Pod> {
    const { client } = this.#plane;
    const defaults = { namespace: this.namespace, nodeName: this.name, ownerReferences: [owner('DaemonSet')] };
    const created = await client.create(Pods, pod({ ...defaults, ...fields }));
    const stored = await client.patch(Pods, created, strategicPatch({ status: { conditions } }), {
      subresource: 'status',
    });
    if (stored.spec?.nodeName === this.name) {
      // The Node authorizer learns of a pod a moment after it is stored.
      this.#self ??= await this.#plane.connect(await this.#plane.kubeconfigFor(identityOf(this.name)));
      await eventually(() => this.#self?.get(Pods, stored));
    }
    return stored;
  }

  addStaticPod(name: string): Promise<Pod> {
    const ownerReferences = [{ apiVersion: 'v1', kind: 'Node', name: this.name, uid: this.#uid, controller: true }];
    const annotations = { 'kubernetes.io/config.mirror': 'hash' };
    return this.addPod({ name, annotations, ownerReferences }, [{ type: 'PodNeedUpgrade', status: 'True' }]);
  }
}
