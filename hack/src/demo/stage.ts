import path from 'node:path';
import { Cache, type Store } from '@yurt/informer';
import { Nodes, Pods, type Node, type Pod } from '@yurt/kube';
import { nodeNames, startChild, startControlPlane, startFleet } from '@yurt/testing';
import type { Child, ControlPlane, Fleet } from '@yurt/testing';
import { repositoryRoot } from '../workspaces.ts';
import type { Screen } from './screen.ts';

const MANAGER = 'dist/bin/yurt-manager';
const NODE_COUNT = 12;

/** The cluster that the acts share. It lasts until this process exits. */
export interface Stage {
  readonly plane: ControlPlane;
  readonly fleet: Fleet;
  readonly manager: Child;
  readonly nodes: Store<Node>;
  readonly pods: Store<Pod>;
  /** Listens to nodes and pods. Returns the way to stop. */
  onChange(listener: () => void): () => void;
  /** Fails with the manager's last output if it takes too long, or the manager stops. */
  until(what: string, condition: () => boolean): Promise<void>;
}

export async function setStage(screen: Screen): Promise<Stage> {
  screen.step('Starting a real etcd, kube-apiserver and kube-controller-manager…');
  const plane = await startControlPlane({ controllers: ['daemonset', 'garbagecollector', 'serviceaccount'] });

  screen.step(`Starting ${NODE_COUNT} simulated nodes and ${MANAGER}…`);
  const fleet = await startFleet(plane, {
    nodes: nodeNames(NODE_COUNT, 'edge'),
    // Slow enough to follow by eye.
    behaviour: () => ({ kind: 'ready', afterMs: 900, terminationMs: 400 }),
  });
  const manager = startChild(path.join(repositoryRoot, MANAGER), [
    `--kubeconfig=${plane.kubeconfig}`,
    // The kernel picks free ports.
    '--metrics-addr=127.0.0.1:0',
    '--health-probe-addr=127.0.0.1:0',
  ]);

  const cache = new Cache(plane.client);
  const [nodes, pods] = [cache.informer(Nodes), cache.informer(Pods)];
  void cache.run(new AbortController().signal);

  const until: Stage['until'] = (what, condition) =>
    manager.waitUntil(() => {
      if (!condition()) throw new Error(`waiting for ${what}`);
    });
  await manager.waitForLine('became leader');
  await until('the nodes to be listed', () => nodes.size === NODE_COUNT);

  return {
    plane,
    fleet,
    manager,
    nodes: nodes.store,
    pods: pods.store,
    until,
    onChange(listener) {
      const stops = [nodes.onChange(listener), pods.onChange(listener)];
      return () => stops.forEach((stop) => stop());
    },
  };
}
