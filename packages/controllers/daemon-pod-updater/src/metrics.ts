import type { ObjectRef } from '@yurt/kube';
import { Gauge, type Registry } from 'prom-client';
import type { RolloutPlan } from './plan.ts';
import { STANDINGS, type Standing } from './rules/standing.ts';

type Label = 'namespace' | 'daemonset';

export class RolloutMetrics {
  readonly #nodes: Gauge<Label | 'state'>;
  readonly #halted: Gauge<Label>;

  constructor(registry: Registry) {
    this.#nodes = new Gauge({
      name: 'yurt_rollout_nodes',
      help: 'Nodes of a managed DaemonSet, by their state in its rollout.',
      labelNames: ['namespace', 'daemonset', 'state'],
      registers: [registry],
    });
    this.#halted = new Gauge({
      name: 'yurt_rollout_halted',
      help: '1 while failed nodes have halted the rollout of a DaemonSet.',
      labelNames: ['namespace', 'daemonset'],
      registers: [registry],
    });
  }

  record(daemonSet: ObjectRef, plan: RolloutPlan): void {
    const labels = labelsOf(daemonSet);
    // A node without any pod is between two.
    const counts = new Map<Standing, number>([['updating', plan.vacant]]);
    for (const { standing } of plan.nodes) counts.set(standing, (counts.get(standing) ?? 0) + 1);
    for (const state of STANDINGS) this.#nodes.set({ ...labels, state }, counts.get(state) ?? 0);
    this.#halted.set(labels, plan.state.halted ? 1 : 0);
  }

  remove(daemonSet: ObjectRef): void {
    const labels = labelsOf(daemonSet);
    for (const state of STANDINGS) this.#nodes.remove({ ...labels, state });
    this.#halted.remove(labels);
  }
}

function labelsOf({ metadata: { namespace = '', name } }: ObjectRef): Record<Label, string> {
  return { namespace, daemonset: name };
}
