import { isTerminating, Pods, strategicPatch, type KubeClient, type Pod } from '@yurt/kube';
import { Chores } from './chores.ts';
import { privateAddress, type Kubelet } from './kubelet.ts';
import { Mirror, type MirrorOptions } from './mirror.ts';
import { statusPatch, type PodBehaviour } from './pod-status.ts';
import { fits, pinnedNodeName } from './scheduling.ts';

/** Asked whenever a pod changes. Undefined means ready at once. */
export type Behaviour = (pod: Pod) => PodBehaviour | undefined;

// Shared by all fleets of a process, since several may serve one cluster.
let podAddresses = 0;

/** The scheduler, and the part of every kubelet that runs pods, on one watch. */
export class PodRunner {
  readonly #client: KubeClient;
  readonly #kubelets: ReadonlyMap<string, Kubelet>;
  readonly #pods: Mirror<Pod>;
  readonly #chores: Chores;
  /** Pods that no kubelet of ours has taken: unbound, or bound to a node that may yet join. */
  readonly #unplaced = new Set<string>();
  readonly #clocks = new Map<string, { readonly startedAt: number; readonly podIP: string; stoppingAt?: number }>();
  #behaviour?: Behaviour;
  #turn = 0;

  constructor(
    client: KubeClient,
    kubelets: ReadonlyMap<string, Kubelet>,
    options: Omit<MirrorOptions<Pod>, 'onChange'>,
  ) {
    this.#client = client;
    this.#kubelets = kubelets;
    this.#chores = new Chores((uid) => this.#sync(uid), options.onError);
    this.#pods = new Mirror(client, Pods, { ...options, onChange: (pod, before) => this.#index(pod, before) });
  }

  async run(): Promise<void> {
    await this.#pods.run();
    await this.#chores.stop();
  }

  setBehaviour(behaviour?: Behaviour): void {
    this.#behaviour = behaviour;
    for (const kubelet of this.#kubelets.values()) this.syncPodsOf(kubelet);
  }

  syncPodsOf(kubelet: Kubelet): void {
    for (const uid of kubelet.pods) this.#chores.add(uid);
  }

  /** A node has come or changed, so a pod that waits may now fit, and one that named it early may now run. */
  schedule(): void {
    for (const uid of this.#unplaced) this.#chores.add(uid);
  }

  #index(pod: Pod | undefined, before: Pod | undefined): void {
    if (pod) {
      this.#unplaced.add(pod.metadata.uid);
      this.#chores.add(pod.metadata.uid);
    } else if (before) {
      this.#unplaced.delete(before.metadata.uid);
      this.#clocks.delete(before.metadata.uid);
      this.#kubelets.get(before.spec?.nodeName ?? '')?.pods.delete(before.metadata.uid);
    }
  }

  async #sync(uid: string): Promise<void> {
    const pod = this.#pods.get(uid);
    if (!pod) return;
    if (!pod.spec?.nodeName) return this.#bind(pod);
    const kubelet = this.#kubelets.get(pod.spec.nodeName);
    if (!kubelet) return;
    this.#unplaced.delete(uid);
    kubelet.pods.add(uid);
    if (kubelet.link === 'up') await kubelet.send(() => this.#advance(pod, kubelet));
  }

  async #bind(pod: Pod): Promise<void> {
    if (isTerminating(pod) || pod.spec?.schedulingGates?.length) return;
    const pinned = pinnedNodeName(pod);
    const candidates = pinned ? [this.#kubelets.get(pinned)] : [...this.#kubelets.values()];
    const fitting = candidates.filter((kubelet) => kubelet?.node && fits(pod, kubelet.node));
    const chosen = fitting.length > 0 ? fitting[this.#turn++ % fitting.length] : undefined;
    if (!chosen) return;
    await this.#client.createSubresource(Pods, pod, 'binding', {
      apiVersion: 'v1',
      kind: 'Binding',
      metadata: { name: pod.metadata.name, uid: pod.metadata.uid },
      target: { kind: 'Node', name: chosen.name },
    });
  }

  async #advance(pod: Pod, kubelet: Kubelet): Promise<void> {
    const { uid } = pod.metadata;
    const { kind = 'ready', afterMs = 0, terminationMs = 0 } = this.#behaviour?.(pod) ?? {};
    const now = Date.now();
    const clock = this.#clocks.get(uid) ?? { startedAt: now, podIP: privateAddress(128, ++podAddresses) };
    this.#clocks.set(uid, clock);

    if (isTerminating(pod)) {
      const remainingMs = (clock.stoppingAt ??= now) + terminationMs - now;
      if (remainingMs > 0) return this.#chores.addAfter(uid, remainingMs);
      // With no grace left, it is kept by a finalizer, or by a deletion that was cut short and must be repeated.
      if (pod.metadata.deletionGracePeriodSeconds === 0 && pod.metadata.finalizers?.length) return;
      return this.#client.delete(Pods, pod, { gracePeriodSeconds: 0, preconditions: { uid } });
    }
    if (pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed') return;

    const remainingMs = clock.startedAt + afterMs - now;
    if (remainingMs > 0) this.#chores.addAfter(uid, remainingMs);
    const facts = { kind: remainingMs > 0 ? 'never-ready' : kind, podIP: clock.podIP, hostIP: kubelet.address, now };
    const status = statusPatch(pod, facts);
    if (!status) return;
    // A uid cannot be changed, so this fails on a new pod of the same name.
    const patch = strategicPatch({ metadata: { uid }, status });
    this.#pods.refresh(await this.#client.patch(Pods, pod, patch, { subresource: 'status' }));
  }
}
