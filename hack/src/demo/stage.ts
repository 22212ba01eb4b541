import { startManager } from '@yurt/e2e';
import { Cache, type Store } from '@yurt/informer';
import {
  Endpoints,
  EndpointSlices,
  Nodes,
  Pods,
  type EndpointSlice,
  type EndpointsObject,
  type Node,
  type Pod,
} from '@yurt/kube';
import { nodeNames, startControlPlane, startFleet } from '@yurt/testing';
import type { Child, ControlPlane, Fleet, PodBehaviour } from '@yurt/testing';
import type { Screen } from './screen.ts';

const NODE_COUNT = 12;

/** The cluster that the acts share. It lasts until this process exits. */
export interface Stage {
  readonly plane: ControlPlane;
  readonly fleet: Fleet;
  readonly manager: Child;
  readonly nodes: Store<Node>;
  readonly pods: Store<Pod>;
  readonly endpoints: Store<EndpointsObject>;
  readonly slices: Store<EndpointSlice>;
  /** Listens to all four stores. Returns the way to stop. */
  onChange(listener: () => void): () => void;
  /** Fails with the manager's last output if it takes too long, or the manager stops. */
  until(what: string, condition: () => boolean): Promise<void>;
}

/** How pods start and stop: slowly enough to follow by eye. */
export const leisurely = ({ spec }: Pod): PodBehaviour =>
  spec?.restartPolicy === 'Always' ? { kind: 'ready', afterMs: 900, terminationMs: 400 } : { kind: 'succeed' };

export async function setStage(screen: Screen): Promise<Stage> {
  screen.step('Starting a real etcd, kube-apiserver and kube-controller-manager…');
  const plane = await startControlPlane({
    controllers: ['daemonset', 'endpoint', 'endpointslice', 'garbagecollector', 'job', 'serviceaccount'],
    audit: true,
  });

  screen.step(`Starting ${NODE_COUNT} simulated nodes, and dist/bin/yurt-manager under the chart's roles…`);
  const fleet = await startFleet(plane, {
    nodes: nodeNames(NODE_COUNT, 'edge'),
    // Often enough for a node controller with a short grace period, and each step of a rollout waits for one.
    leasePeriodMs: 500,
    behaviour: leisurely,
  });
  const replica = await startManager(plane);
  const manager = replica.child;

  const cache = new Cache(plane.client);
  const [nodes, pods] = [cache.informer(Nodes), cache.informer(Pods)];
  const [endpoints, slices] = [cache.informer(Endpoints), cache.informer(EndpointSlices)];
  void cache.run(new AbortController().signal);

  const until: Stage['until'] = (what, condition) =>
    manager.waitUntil(() => {
      if (!condition()) throw new Error(`waiting for ${what}`);
    });
  await replica.ready();
  await manager.waitForLine('became leader');
  await until('the nodes to be listed', () => nodes.size === NODE_COUNT);

  return {
    plane,
    fleet,
    manager,
    nodes: nodes.store,
    pods: pods.store,
    endpoints: endpoints.store,
    slices: slices.store,
    until,
    onChange(listener) {
      const stops = [nodes, pods, endpoints, slices].map((informer) => informer.onChange(listener));
      return () => stops.forEach((stop) => stop());
    },
  };
}
