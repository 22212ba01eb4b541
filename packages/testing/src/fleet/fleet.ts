import { Nodes, pause, type KubeClient, type Node } from '@yurt/kube';
import PQueue from 'p-queue';
import type { NodeFields } from '../builders.ts';
import type { ControlPlane } from '../control-plane.ts';
import { Chores } from './chores.ts';
import { Kubelet, privateAddress } from './kubelet.ts';
import { Mirror } from './mirror.ts';
import { markPodsNotReady, markUnknown, NOT_READY, setHealthTaints, UNREACHABLE } from './node-controller.ts';
import { PodRunner, type Behaviour } from './pod-runner.ts';

export interface FleetOptions {
  readonly nodes?: readonly (string | NodeFields)[];
  /** Runs only this namespace's pods, so that several fleets can share a cluster. */
  readonly namespace?: string;
  /** How often each node renews its Lease: 10 s by default, never for `Infinity`. */
  readonly leasePeriodMs?: number;
  readonly behaviour?: Behaviour;
  /** Set when a node lifecycle controller runs. Otherwise the fleet lifts and sets the health taints in its place. */
  readonly hasNodeController?: boolean;
}

/** Everything that the fleet sends carries this, so that tests can tell its requests from the product's. */
export const FLEET_USER_AGENT = 'simulated-fleet';

const MAX_ERRORS = 100;
let nodeAddresses = 0;

/** Simulated kubelets and a scheduler. Resolves once the nodes are registered and Ready. */
export async function startFleet(plane: ControlPlane, options: FleetOptions = {}): Promise<Fleet> {
  if (!((options.leasePeriodMs ?? 1) > 0)) throw new RangeError('leasePeriodMs must be positive');
  const connect = (): Promise<KubeClient> =>
    plane.connect(plane.kubeconfig, { userAgent: FLEET_USER_AGENT, fieldManager: 'kubelet' });
  const fleet = new Fleet(await connect(), await connect(), options);
  plane.beforeStop(() => fleet.stop());
  try {
    await fleet.addNodes(options.nodes ?? []);
    return fleet;
  } catch (error) {
    await fleet.stop();
    throw error;
  }
}

/** `node-01` to `node-12`, padded so that they sort. */
export function nodeNames(count: number, prefix = 'node'): string[] {
  return Array.from({ length: count }, (_, i) => `${prefix}-${String(i + 1).padStart(String(count).length, '0')}`);
}

export class Fleet {
  /** The latest failures of its background work, all of which is retried. */
  readonly errors: unknown[] = [];
  readonly #client: KubeClient;
  readonly #hasNodeController: boolean;
  readonly #stopping = new AbortController();
  readonly #kubelets = new Map<string, Kubelet>();
  readonly #pods: PodRunner;
  readonly #statusReports: Chores;
  readonly #renewals: Chores;
  readonly #loops: Promise<unknown>;

  /** Leases have connections of their own, so that a rush of pods does not make nodes look dead. */
  constructor(client: KubeClient, leaseClient: KubeClient, options: FleetOptions) {
    const { namespace, behaviour, leasePeriodMs = 10_000, hasNodeController = false } = options;
    const { signal } = this.#stopping;
    const onError = (error: unknown): void => {
      if (!signal.aborted && this.errors.push(error) > MAX_ERRORS) this.errors.shift();
    };
    this.#client = client.with({ signal });
    this.#hasNodeController = hasNodeController;
    this.#pods = new PodRunner(this.#client, this.#kubelets, { namespace, signal, onError });
    this.#pods.setBehaviour(behaviour);

    const leases = leaseClient.with({ signal });
    this.#renewals = new Chores((name) => this.#kubelet(name).renewLease(leases), onError);
    this.#statusReports = new Chores(async (name) => {
      if (this.#kubelet(name).isMisreported) await this.#kubelet(name).postStatus(this.#client);
    }, onError);
    const onChange = (node: Node | undefined, before: Node | undefined): void => this.#observe(node, before);
    const nodes = new Mirror(this.#client, Nodes, { signal, onError, onChange });
    this.#loops = Promise.all([nodes.run(), this.#pods.run(), this.#heartbeat(leasePeriodMs)]);
  }

  get names(): string[] {
    return [...this.#kubelets.keys()];
  }

  async addNodes(nodes: readonly (string | NodeFields)[]): Promise<void> {
    await inParallel(nodes, async (entry) => {
      const fields = typeof entry === 'string' ? { name: entry } : entry;
      if (this.#kubelets.get(fields.name)?.node) throw new Error(`the fleet already has a node named ${fields.name}`);
      const kubelet = new Kubelet(fields, privateAddress(0, ++nodeAddresses));
      this.#kubelets.set(kubelet.name, kubelet);
      await kubelet.register(this.#client);
      // Admission taints every new node as not ready.
      if (!this.#hasNodeController) await setHealthTaints(this.#client, kubelet.name);
    });
  }

  /** Applies to the pods that already run, too. */
  setBehaviour(behaviour?: Behaviour): void {
    this.#pods.setBehaviour(behaviour);
  }

  /** These kubelets fall silent. Resolves once their last writes have landed. */
  async cutOff(names: readonly string[]): Promise<void> {
    await Promise.all(names.map((name) => this.#kubelet(name)).map((kubelet) => kubelet.cutOff()));
  }

  /** Cuts nodes off, and does at once what the node controller does after its grace period. */
  async markUnreachable(names: readonly string[]): Promise<void> {
    await this.cutOff(names);
    await inParallel(names, async (name) => {
      await markUnknown(this.#client, name);
      await setHealthTaints(this.#client, name, UNREACHABLE);
      await markPodsNotReady(this.#client, name);
    });
  }

  /**
   * Resolves once the nodes have reported; their pods follow. With `pods: false` the pods stay as the outage left
   * them until the next call.
   */
  async reconnect(names: readonly string[], { pods = true }: { readonly pods?: boolean } = {}): Promise<void> {
    await inParallel(names, async (name) => {
      const kubelet = this.#kubelet(name);
      if (kubelet.link === 'down') kubelet.link = 'node-only';
      await kubelet.renewLease(this.#client);
      await this.#report(kubelet);
      kubelet.link = pods ? 'up' : 'node-only';
      this.#pods.syncPodsOf(kubelet);
    });
  }

  /** With false, these kubelets stay in touch but report `Ready=False`. */
  async setReady(names: readonly string[], isReady: boolean): Promise<void> {
    await inParallel(names, (name) => this.#report(Object.assign(this.#kubelet(name), { isReady })));
  }

  /** The Nodes and Pods stay in the cluster. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([this.#loops, this.#renewals.stop(), this.#statusReports.stop()]);
  }

  #kubelet(name: string): Kubelet {
    const kubelet = this.#kubelets.get(name);
    if (!kubelet) throw new Error(`the fleet has no node named ${name}`);
    return kubelet;
  }

  async #report(kubelet: Kubelet): Promise<void> {
    await kubelet.postStatus(this.#client);
    if (this.#hasNodeController || kubelet.link === 'down') return;
    await setHealthTaints(this.#client, kubelet.name, kubelet.isReady ? undefined : NOT_READY);
  }

  #observe(node: Node | undefined, before: Node | undefined): void {
    const kubelet = this.#kubelets.get((node ?? before)?.metadata.name ?? '');
    if (!kubelet) return;
    kubelet.node = node;
    this.#statusReports.add(kubelet.name);
    const placement = (it?: Node): string => JSON.stringify([it?.metadata.labels, it?.spec]);
    if (placement(node) !== placement(before)) this.#pods.schedule();
  }

  // Going round the nodes at a steady pace spreads the renewals evenly, as in a real fleet.
  async #heartbeat(periodMs: number): Promise<void> {
    if (periodMs === Infinity) return;
    const { signal } = this.#stopping;
    let round = this.#kubelets.values();
    let due = 0;
    for (let last = performance.now(); !signal.aborted;) {
      await pause(Math.min(100, periodMs / Math.max(1, this.#kubelets.size)), signal);
      const now = performance.now();
      due = Math.min(due + ((now - last) / periodMs) * this.#kubelets.size, this.#kubelets.size);
      last = now;
      for (; due >= 1; due--) {
        const kubelet = round.next().value ?? (round = this.#kubelets.values()).next().value;
        if (kubelet?.node) this.#renewals.add(kubelet.name);
      }
    }
  }
}

async function inParallel<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
  await new PQueue({ concurrency: 16 }).addAll(items.map((item) => () => work(item)));
}
