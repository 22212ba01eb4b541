import { AUTONOMY_DURATION_ANNOTATION, isNodeReady, LEGACY_AUTONOMY_ANNOTATIONS } from '@yurt/apis';
import {
  conditionOf,
  isAlreadyExists,
  isForbidden,
  isNotFound,
  Leases,
  mergePatch,
  Nodes,
  ref,
  type KubeClient,
  type Lease,
  type Node,
  type ObjectRef,
  type Scope,
} from '@yurt/kube';
import { NodeExistsError, NodeNotFoundError, NodeNotHealthyError } from './errors.ts';
import { kubeletUrlOf } from './location.ts';
import { assertDuration, assertNamed, draftNode, type Registration } from './registration.ts';

const LEASE_NAMESPACE = 'kube-node-lease';

export interface Heartbeats {
  /** Timestamps by node name. A node that was never heard from is absent. */
  readonly times: ReadonlyMap<string, string>;
  /** The caller may not read Leases, so the times are those of Ready conditions, which lag by minutes. */
  readonly leasesForbidden: boolean;
}

/** The nodes of a cluster. There is no update: once a device has arrived, its kubelet keeps the object. */
export class NodeRegistry {
  readonly #client: KubeClient;

  constructor(client: KubeClient) {
    this.#client = client;
  }

  /** Registers a device ahead of its arrival, and gives the object as it was stored. */
  async create(registration: Registration): Promise<Node> {
    return this.#client.create(Nodes, draftNode(registration)).catch((cause: unknown) => {
      throw isAlreadyExists(cause) ? new NodeExistsError(registration.name, { cause }) : cause;
    });
  }

  get(name: string): Promise<Node> {
    return this.#existing(name, (node) => this.#client.get(Nodes, node));
  }

  list(selectors: Omit<Scope, 'namespace'> = {}): Promise<Node[]> {
    return this.#client.list(Nodes, selectors);
  }

  delete(name: string): Promise<void> {
    return this.#existing(name, (node) => this.#client.delete(Nodes, node));
  }

  /** The kubelet's URL. The node must be Ready, unless `force` is set. */
  async location(name: string, { force = false }: { readonly force?: boolean } = {}): Promise<string> {
    const node = await this.get(name);
    if (force || isNodeReady(node)) return kubeletUrlOf(node);
    const ready = conditionOf(node, 'Ready');
    const reason = ready?.reason ? ` (${ready.reason})` : '';
    throw new NodeNotHealthyError(name, ready ? `Ready is ${ready.status}${reason}` : 'it has never reported');
  }

  /** Takes a Go duration, or `off`. Either removes the deprecated annotations, which would override it. */
  async setAutonomy(name: string, duration: string): Promise<Node> {
    if (duration !== 'off') assertDuration(name, duration);
    const annotations = {
      ...Object.fromEntries(LEGACY_AUTONOMY_ANNOTATIONS.map((key) => [key, null])),
      [AUTONOMY_DURATION_ANNOTATION]: duration === 'off' ? null : duration,
    };
    assertNamed(name);
    try {
      return await this.#client.patch(Nodes, ref(name), mergePatch({ metadata: { annotations } }));
    } catch (error) {
      // Admission also answers 404, when the node is there but its pool is not.
      if (isNotFound(error)) await this.get(name);
      throw error;
    }
  }

  /** When each node was last heard from: by its Lease, else by its Ready condition. */
  async heartbeats(nodes: readonly Node[]): Promise<Heartbeats> {
    const leases = await this.#leasesOf(nodes).catch((error: unknown) => {
      if (!isForbidden(error)) throw error;
    });
    const renewals = new Map(leases?.map(({ metadata, spec }) => [metadata.name, spec?.renewTime]));
    const times = new Map<string, string>();
    for (const node of nodes) {
      const time = renewals.get(node.metadata.name) ?? lastReportOf(node);
      if (time) times.set(node.metadata.name, time);
    }
    return { times, leasesForbidden: leases === undefined };
  }

  async #leasesOf([first, ...others]: readonly Node[]): Promise<Lease[]> {
    if (!first) return [];
    const fieldSelector = others.length === 0 ? `metadata.name=${first.metadata.name}` : undefined;
    return this.#client.list(Leases, { namespace: LEASE_NAMESPACE, fieldSelector });
  }

  async #existing<T>(name: string, request: (node: ObjectRef) => Promise<T>): Promise<T> {
    assertNamed(name);
    try {
      return await request(ref(name));
    } catch (cause) {
      throw isNotFound(cause) ? new NodeNotFoundError(name, { cause }) : cause;
    }
  }
}

function lastReportOf(node: Node): string | undefined {
  const ready = conditionOf(node, 'Ready');
  // For a device that never came, the node controller fills in the time of registration.
  return ready?.reason === 'NodeStatusNeverUpdated' ? undefined : ready?.lastHeartbeatTime;
}
