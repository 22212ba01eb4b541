import { Counter, Gauge, type Registry } from 'prom-client';
import type { CloudLink } from './cloud-link.ts';
import type { NodePods } from './node-pods.ts';

export interface OtaCounters {
  readonly requests: Counter<'route' | 'code'>;
  readonly saves: Counter<'result'>;
}

export function createCounters(registry: Registry): OtaCounters {
  const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]): Counter<Label> =>
    new Counter({ name, help, labelNames, registers: [registry] });
  const saves = counter('yurt_ota_state_writes_total', 'Writes of the saved pod list, by result.', 'result');
  for (const result of ['success', 'error']) saves.inc({ result }, 0);
  return {
    saves,
    requests: counter('yurt_ota_requests_total', 'Requests, by route and status code.', 'route', 'code'),
  };
}

export function addGauges(
  registry: Registry,
  link: Pick<CloudLink, 'isOnline'>,
  pods: Pick<NodePods, 'isCurrent' | 'summaries'>,
): void {
  const flag = (name: string, help: string, holds: () => boolean | Promise<boolean>): Gauge =>
    new Gauge({
      name,
      help,
      registers: [registry],
      async collect() {
        this.set(Number(await holds()));
      },
    });
  flag('yurt_ota_online', '1 while the API server answers.', () => link.isOnline());
  flag('yurt_ota_pod_list_current', '1 while the pod list follows the API server.', () => pods.isCurrent);
  registry.registerMetric(
    new Gauge({
      name: 'yurt_ota_pods',
      help: "This node's pods, by update state.",
      labelNames: ['state'],
      registers: [],
      collect() {
        this.reset();
        for (const { state } of pods.summaries()) this.inc({ state });
      },
    }),
  );
}
