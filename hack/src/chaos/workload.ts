import {
  MAX_UNAVAILABLE_ANNOTATION,
  NODE_POOL_LABEL,
  NodePools,
  ROLLOUT_ANNOTATIONS,
  UPDATE_STRATEGY_ANNOTATION,
} from '@yurt/apis';
import { DaemonSets, Nodes, pause, Pods, ref, sleep, strategicPatch, whenAborted } from '@yurt/kube';
import { daemonSet, eventually, startFleet, type ControlPlane, type Fleet } from '@yurt/testing';
import type { Staged } from './history.ts';
import { unconverged } from './invariants.ts';
import { BUDGET, POOL_BUDGET, SITES } from './layout.ts';

const [STRANDED = '', ...OTHERS] = SITES.map(({ node }) => node).toReversed();
const NODES_PER_OUTAGE = 3;
/** A release that takes longer is overtaken by the next. */
const RELEASE_PATIENCE_MS = 30_000;
const PATIENTLY = { timeoutMs: 180_000, intervalMs: 500 };
const DAY_MS = 86_400_000;
const AGENT = { name: 'agent', namespace: 'default' };

/** A DaemonSet on a simulated fleet, and the record of what was done to both. */
export class Workload implements Staged {
  readonly releases = [{ image: 'app:v1', at: 0 }];
  readonly outages: Staged['outages'][number][] = [];
  readonly #plane: ControlPlane;
  readonly #fleet: Fleet;

  /** Needs a leading manager, which lifts the taints of new nodes. */
  static async start(plane: ControlPlane): Promise<Workload> {
    for (const [name, hasOwnWindow] of new Map(SITES.map((site) => [site.pool, site.hasOwnWindow]))) {
      const annotations = hasOwnWindow ? { [ROLLOUT_ANNOTATIONS.window]: 'Mon-Sun 00:00-24:00 UTC' } : undefined;
      await plane.client.create(NodePools, { metadata: { name, annotations }, spec: { type: 'Edge' } });
    }
    const nodes = SITES.map(({ node, pool, wave }) => ({
      name: node,
      labels: { [NODE_POOL_LABEL]: pool, wave: String(wave) },
    }));
    const fleet = await startFleet(plane, { nodes, leasePeriodMs: 1000, hasNodeController: true });
    const workload = new Workload(plane, fleet);
    const annotations = {
      [UPDATE_STRATEGY_ANNOTATION]: 'AdvancedRollingUpdate',
      [MAX_UNAVAILABLE_ANNOTATION]: String(BUDGET),
      [ROLLOUT_ANNOTATIONS.maxUnavailablePerPool]: String(POOL_BUDGET),
      [ROLLOUT_ANNOTATIONS.waves]: 'wave=0',
      [ROLLOUT_ANNOTATIONS.soak]: '2s',
    };
    await plane.client.create(DaemonSets, daemonSet({ ...AGENT, annotations, image: workload.#image }));
    await workload.converge();
    fleet.setBehaviour(() => ({ kind: 'ready', afterMs: 600, terminationMs: 200 }));
    return workload;
  }

  constructor(plane: ControlPlane, fleet: Fleet) {
    this.#plane = plane;
    this.#fleet = fleet;
  }

  get #image(): string {
    return `app:v${this.releases.length}`;
  }

  async keepReleasing(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      this.releases.push({ image: `app:v${this.releases.length + 1}`, at: Date.now() });
      const spec = { template: { spec: { containers: [{ name: 'main', image: this.#image }] } } };
      await this.#change({ spec });
      const overtakeAt = Date.now() + RELEASE_PATIENCE_MS;
      const isOver = async (): Promise<boolean> => signal.aborted || Date.now() > overtakeAt || this.#isRolledOut();
      do await pause(1000, signal);
      while (!(await isOver()));
    }
  }

  pause(forMs: number): Promise<void> {
    return this.#annotate(ROLLOUT_ANNOTATIONS.paused, 'true', forMs);
  }

  closeWindow(forMs: number): Promise<void> {
    const farDay = new Date(Date.now() + 3 * DAY_MS).toUTCString().slice(0, 3);
    return this.#annotate(ROLLOUT_ANNOTATIONS.window, `${farDay} 00:00-24:00 UTC`, forMs);
  }

  /** `choice`, in [0, 1), picks the nodes. */
  outage(choice: number, forMs: number): Promise<void> {
    const first = Math.floor(choice * (OTHERS.length - NODES_PER_OUTAGE + 1));
    return this.#cutOff(OTHERS.slice(first, first + NODES_PER_OUTAGE), () => sleep(forMs));
  }

  /**
   * Each new leader starts the grace periods again, so a timed outage can go unnoticed. This one lasts until the
   * signal has aborted and the node has been tainted.
   */
  strandOneNode(signal: AbortSignal): Promise<void> {
    return this.#cutOff([STRANDED], async () => {
      await whenAborted(signal);
      const isTainted = async (): Promise<void> => {
        const { spec } = await this.#plane.client.get(Nodes, ref(STRANDED));
        if (!spec?.taints?.some(({ effect }) => effect === 'NoExecute')) throw new Error(`${STRANDED} is not tainted`);
      };
      // If it never is, the history shows that.
      await eventually(isTainted, PATIENTLY).catch(() => undefined);
    });
  }

  converge(): Promise<void> {
    const { client } = this.#plane;
    return eventually(async () => {
      const problems = unconverged(await client.list(Nodes), await client.list(Pods), this.#image);
      if (problems.length > 0) throw new Error(problems.join('; '));
    }, PATIENTLY);
  }

  async #change(fields: Record<string, object>): Promise<void> {
    const patch = strategicPatch(fields);
    await eventually(() => this.#plane.client.patch(DaemonSets, ref(AGENT.name, AGENT.namespace), patch), PATIENTLY);
  }

  async #annotate(name: string, value: string, forMs: number): Promise<void> {
    await this.#change({ metadata: { annotations: { [name]: value } } });
    await sleep(forMs);
    await this.#change({ metadata: { annotations: { [name]: null } } });
  }

  async #cutOff(nodes: readonly string[], untilOver: () => Promise<void>): Promise<void> {
    const from = Date.now();
    await this.#fleet.cutOff(nodes);
    await untilOver();
    await eventually(() => this.#fleet.reconnect(nodes), PATIENTLY);
    this.outages.push(...nodes.map((node) => ({ node, from, to: Date.now() })));
  }

  async #isRolledOut(): Promise<boolean> {
    const agent = await this.#plane.client.get(DaemonSets, ref(AGENT.name, AGENT.namespace)).catch(() => undefined);
    if (!agent?.status || agent.status.observedGeneration !== agent.metadata.generation) return false;
    return agent.status.updatedNumberScheduled === agent.status.desiredNumberScheduled;
  }
}
