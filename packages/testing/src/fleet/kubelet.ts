import {
  conditionOf,
  isAlreadyExists,
  isNotFound,
  Leases,
  mergePatch,
  Nodes,
  ref,
  strategicPatch,
  toMicroTime,
  toTime,
  type KubeClient,
  type Node,
  type NodeCondition,
} from '@yurt/kube';
import { node, type NodeFields } from '../builders.ts';

const LEASE_NAMESPACE = 'kube-node-lease';
const CAPACITY = { cpu: '4', memory: '8Gi', pods: '110' };
const NODE_INFO = {
  architecture: 'amd64',
  operatingSystem: 'linux',
  osImage: 'Simulated Linux',
  kernelVersion: '6.1.0',
  containerRuntimeVersion: 'containerd://2.0.0',
  kubeletVersion: 'v1.34.0',
  kubeProxyVersion: '',
  bootID: '',
  machineID: '',
  systemUUID: '',
};

/** One node's link to the cluster, and what it reports about itself. */
export class Kubelet {
  readonly name: string;
  readonly address: string;
  /** The uids of the pods bound to it. */
  readonly pods = new Set<string>();
  /** Undefined before it is registered and after it is deleted. */
  node?: Node;
  link: 'up' | 'node-only' | 'down' = 'up';
  isReady = true;
  readonly #fields: NodeFields;
  readonly #inFlight = new Set<Promise<unknown>>();

  constructor(fields: NodeFields, fallbackAddress: string) {
    this.name = fields.name;
    this.address = fields.status?.addresses?.find(({ type }) => type === 'InternalIP')?.address ?? fallbackAddress;
    this.#fields = fields;
  }

  /** Everything that the kubelet sends goes through here, so that a cut link is silent. */
  async send(write: () => Promise<unknown>): Promise<void> {
    if (this.link === 'down') return;
    const pending = write();
    this.#inFlight.add(pending);
    await pending.finally(() => this.#inFlight.delete(pending));
  }

  async cutOff(): Promise<void> {
    this.link = 'down';
    await Promise.allSettled(this.#inFlight);
  }

  async register(client: KubeClient): Promise<void> {
    const status = {
      addresses: [
        { type: 'InternalIP', address: this.address },
        { type: 'Hostname', address: this.name },
      ],
      daemonEndpoints: { kubeletEndpoint: { Port: 10250 } },
      capacity: CAPACITY,
      allocatable: CAPACITY,
      nodeInfo: NODE_INFO,
      conditions: this.#conditions(),
      ...this.#fields.status,
    };
    const created = await client.create(Nodes, node({ ...this.#fields, status }));
    this.node ??= created;
    await this.#createLease(client);
  }

  renewLease(client: KubeClient): Promise<void> {
    const renewal = mergePatch({ spec: { renewTime: toMicroTime(Date.now()) } });
    return this.send(() =>
      client.patch(Leases, ref(this.name, LEASE_NAMESPACE), renewal).catch(async (error: unknown) => {
        if (!isNotFound(error)) throw error;
        await this.#createLease(client);
      }),
    );
  }

  /** True while the stored Node says something else of its health than the kubelet would. */
  get isMisreported(): boolean {
    return !!this.node && conditionOf(this.node, 'Ready')?.status !== (this.isReady ? 'True' : 'False');
  }

  postStatus(client: KubeClient): Promise<void> {
    const patch = strategicPatch({ status: { conditions: this.#conditions() } });
    return this.send(() => client.patch(Nodes, ref(this.name), patch, { subresource: 'status' }));
  }

  async #createLease(client: KubeClient): Promise<void> {
    if (!this.node) return;
    const owner = { apiVersion: 'v1', kind: 'Node', name: this.name, uid: this.node.metadata.uid };
    const lease = {
      metadata: { name: this.name, namespace: LEASE_NAMESPACE, ownerReferences: [owner] },
      spec: { holderIdentity: this.name, leaseDurationSeconds: 40, renewTime: toMicroTime(Date.now()) },
    };
    await client.create(Leases, lease).catch((error: unknown) => {
      // The first renewal can overtake the registration.
      if (!isAlreadyExists(error)) throw error;
    });
  }

  #conditions(): NodeCondition[] {
    const now = toTime(Date.now());
    const condition = (type: string, status: string, reason: string): NodeCondition => {
      const before = this.node && conditionOf(this.node, type);
      const lastTransitionTime = before?.status === status ? before.lastTransitionTime : now;
      return { type, status, reason, message: 'simulated kubelet', lastHeartbeatTime: now, lastTransitionTime };
    };
    return [
      condition('MemoryPressure', 'False', 'KubeletHasSufficientMemory'),
      condition('DiskPressure', 'False', 'KubeletHasNoDiskPressure'),
      condition('PIDPressure', 'False', 'KubeletHasSufficientPID'),
      this.isReady ? condition('Ready', 'True', 'KubeletReady') : condition('Ready', 'False', 'KubeletNotReady'),
    ];
  }
}

/** The address at this offset in 10.`secondByte`.0.0 and up. */
export function privateAddress(secondByte: number, offset: number): string {
  return `10.${secondByte + (offset >> 16)}.${(offset >> 8) & 255}.${offset & 255}`;
}
