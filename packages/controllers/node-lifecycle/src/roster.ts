import type { CachedNode } from '@yurt/apis';
import { NodeHealth } from './health.ts';
import type { Settings } from './settings.ts';

/** The health of every node, on a clock that stands still while we cannot see the cluster. */
export class Roster {
  /** A longer gap in our sight, or a slower answer, may have kept the kubelets from being heard too. */
  readonly toleratedGapMs: number;
  readonly #nodes = new Map<string, NodeHealth>();
  readonly #clock: () => number;
  #blindMs = 0;

  constructor({ graceMs }: Settings, clock = () => performance.now()) {
    this.toleratedGapMs = Math.max(1000, graceMs / 8);
    this.#clock = clock;
  }

  get size(): number {
    return this.#nodes.size;
  }

  get(name: string): NodeHealth | undefined {
    return this.#nodes.get(name);
  }

  values(): Iterable<NodeHealth> {
    return this.#nodes.values();
  }

  add(node: CachedNode, now: number, timeOfDay: number): NodeHealth {
    const health = new NodeHealth(node, now, timeOfDay);
    this.#nodes.set(health.name, health);
    return health;
  }

  delete(name: string): void {
    this.#nodes.delete(name);
  }

  /**
   * The time, given how long we have been blind in all. A long gap gives every node a fresh grace period. A short one
   * only does not count, or a load balancer that cuts watches twice a minute would keep dead nodes alive for ever.
   */
  now(blindMs: number): number {
    const now = this.#clock() - blindMs;
    if (blindMs - this.#blindMs > this.toleratedGapMs) this.forgiveAll(now);
    this.#blindMs = blindMs;
    return now;
  }

  forgiveAll(now: number): void {
    for (const health of this.#nodes.values()) health.forgive(now);
  }
}
