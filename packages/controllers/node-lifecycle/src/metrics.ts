import { Counter, exponentialBuckets, Gauge, Histogram, type Registry } from 'prom-client';
import type { Zone } from './zones.ts';

/** The series of kube-controller-manager's node controller, so that its dashboards and alerts carry over. */
export class LifecycleMetrics {
  readonly evictions: Counter<'zone'>;
  readonly nodeSeconds: Histogram;
  readonly passSeconds: Histogram;
  readonly #size: Gauge<'zone'>;
  readonly #unhealthy: Gauge<'zone'>;
  readonly #health: Gauge<'zone'>;

  constructor(registry: Registry) {
    const named = (name: string, help: string) => ({ name: `node_collector_${name}`, help, registers: [registry] });
    const perZone = (name: string, help: string) => ({ ...named(name, help), labelNames: ['zone'] as const });
    this.#size = new Gauge(perZone('zone_size', 'Nodes that count towards the state of a zone.'));
    this.#unhealthy = new Gauge(perZone('unhealthy_nodes_in_zone', 'Counted nodes that are not ready.'));
    this.#health = new Gauge(perZone('zone_health', 'Percentage of counted nodes that are ready.'));
    this.evictions = new Counter(perZone('evictions_total', "NoExecute taints placed from a zone's queue."));
    this.nodeSeconds = new Histogram({
      ...named('update_node_health_duration_seconds', 'Time to update one node whose health has changed.'),
      buckets: exponentialBuckets(0.001, 4, 8),
    });
    this.passSeconds = new Histogram({
      ...named('update_all_nodes_health_duration_seconds', 'Time for one pass over all nodes.'),
      buckets: exponentialBuckets(0.01, 4, 8),
    });
  }

  report({ key: zone, size, notReady }: Zone): void {
    this.#size.set({ zone }, size);
    this.#unhealthy.set({ zone }, notReady);
    this.#health.set({ zone }, size === 0 ? 100 : (100 * (size - notReady)) / size);
    this.evictions.inc({ zone }, 0);
  }
}
