import { launchPrometheus } from '@yurt/e2e';
import { Endpoints, type ObjectRef } from '@yurt/kube';
import type { ControlPlane } from '@yurt/testing';

export interface Series {
  readonly labels: Readonly<Record<string, string>>;
  readonly value: number;
}

export interface Prometheus {
  query(expression: string): Promise<Series[]>;
}

interface Answer {
  readonly error?: string;
  readonly data?: { readonly result: readonly { metric: Series['labels']; value: [number, string] }[] };
}

/**
 * Scrapes what a ServiceMonitor would: the port `metrics` of the pods that are behind the Service now. They are listed
 * here because conda-forge's build has no Kubernetes discovery.
 */
export async function startPrometheus(plane: ControlPlane, service: ObjectRef): Promise<Prometheus> {
  const { subsets = [] } = await plane.client.get(Endpoints, service);
  const targets = subsets.flatMap(({ addresses = [], ports = [] }) => {
    const port = ports.find(({ name }) => name === 'metrics')?.port;
    return addresses.map(({ ip, targetRef }) => ({ targets: [`${ip}:${port}`], labels: { pod: targetRef?.name } }));
  });
  const job = { job_name: 'yurt-manager', scrape_interval: '2s', static_configs: targets };
  const server = await launchPrometheus(plane, { scrape_configs: [job] });

  return {
    async query(expression) {
      const url = `${server}/api/v1/query?query=${encodeURIComponent(expression)}`;
      const { data, error } = (await (await fetch(url, { signal: AbortSignal.timeout(10_000) })).json()) as Answer;
      if (!data) throw new Error(`Prometheus refuses ${expression}: ${error}`);
      return data.result.map(({ metric, value }) => ({ labels: metric, value: Number(value[1]) }));
    },
  };
}
