import { Namespaces, Pods, ref, ServiceAccounts } from '@yurt/kube';
import { eventually, installCrds, startControlPlane, startFleet, type ControlPlane, type Fleet } from '@yurt/testing';
import { NAMESPACES, podTraits, realisticNode, type PodTraits } from './objects.ts';
import { PodPress } from './pod-press.ts';

const PODS_PER_NODE = 10;
/** The only namespace whose pods the simulated kubelets run. The others just sit there. */
export const LIVE_NAMESPACE = 'rollout';

export const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, i) => from + i);

/** One real control plane and a fleet that only grows. Each node renews its Lease every 10 s, evenly spread. */
export class Rig {
  readonly plane: ControlPlane;
  readonly fleet: Fleet;
  readonly press: PodPress;
  #podsPerNode = PODS_PER_NODE;

  static async start(): Promise<Rig> {
    // The harness's setting suits small clusters; here it would take many gigabytes.
    const plane = await startControlPlane({ apiServerEnv: { GOGC: '200' } });
    await installCrds(plane);
    for (const name of [...NAMESPACES, LIVE_NAMESPACE]) {
      await plane.client.create(Namespaces, { metadata: { name } });
      await plane.client.create(ServiceAccounts, { metadata: { name: 'default', namespace: name } });
    }
    return new Rig(plane, await startFleet(plane, { namespace: LIVE_NAMESPACE }), await PodPress.create(plane));
  }

  constructor(plane: ControlPlane, fleet: Fleet, press: PodPress) {
    this.plane = plane;
    this.fleet = fleet;
    this.press = press;
  }

  get nodes(): number {
    return this.fleet.names.length;
  }

  podsOn(nodes: readonly number[], firstSlot = 0): PodTraits[] {
    return nodes.flatMap((node) => range(firstSlot, this.#podsPerNode).map((slot) => podTraits(node, slot)));
  }

  async growTo(nodes: number): Promise<void> {
    const added = range(this.nodes, nodes);
    await this.stamp(this.podsOn(added));
    await this.fleet.addNodes(added.map(realisticNode));
  }

  async crowdTo(podsPerNode: number): Promise<void> {
    const firstSlot = this.#podsPerNode;
    this.#podsPerNode = podsPerNode;
    await this.stamp(this.podsOn(range(0, this.nodes), firstSlot));
  }

  /** Resolves once the API server's watch cache has them all. */
  async stamp(pods: readonly PodTraits[]): Promise<void> {
    await this.press.stamp(pods);
    const last = pods.at(-1);
    if (!last) return;
    const { resourceVersion } = (await this.plane.client.get(Pods, ref(last.name, last.namespace))).metadata;
    const path = `/api/v1/namespaces/${last.namespace}/pods/${last.name}`;
    const request = {
      method: 'GET',
      operation: { verb: 'get', resource: 'pods' },
      path,
      query: { resourceVersion },
    } as const;
    await eventually(() => this.plane.client.request(request), { timeoutMs: 600_000 });
  }
}
