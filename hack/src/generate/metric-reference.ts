import { KubeClient, Transport, type Credentials } from '@yurt/kube';
import { readCommandLine } from '@yurt/manager/command-line';
import { composeManager } from '@yurt/manager/compose';
import { addGauges, createCounters } from '@yurt/ota-server/metrics';
import { countRequests, createCache, createLogger, createRegistry, Inputs } from '@yurt/runtime';
import type { GeneratedFile } from './files.ts';
import { code, codes, page, plain, table } from './markdown.ts';

type Registry = ReturnType<typeof createRegistry>;

/** prom-client keeps these fields on each metric, but does not declare them all. */
interface Family {
  readonly name: string;
  readonly type: string;
  readonly help: string;
  readonly labelNames: readonly string[];
}

/** These come from prom-client, and differ between platforms. */
const STANDARD = /^(process|nodejs)_/;

/** A metric goes in the first section that matches it. */
const SECTIONS = [
  {
    title: 'Controllers',
    names: /^(controller_runtime_(?!webhook)|workqueue_|yurt_resource_)/,
    note: 'Only the leader has samples.',
  },
  { title: 'Leader election', names: /^leader_election_/, note: 'Absent with `--leader-elect=false`.' },
  { title: 'Caches', names: /^yurt_cache_/, note: 'Standbys keep caches too.' },
  { title: 'API server', names: /^(rest_client_|yurt_forbidden_)/, note: 'A series starts with its first request.' },
  { title: 'Webhooks', names: /webhook|^certwatcher_/, note: 'Every replica serves these. `webhook` is the path.' },
  {
    title: 'Rollouts',
    names: /^yurt_rollout_/,
    note: 'Only on the leader. [Safe rollouts](rollouts.md) explains the states.',
  },
  { title: 'Node lifecycle', names: /^node_collector_/, note: 'Only on a leader that runs this controller.' },
  { title: 'Other', names: /./ },
];

const INTRODUCTION = `Both programs serve Prometheus' text format at \`/metrics\`: yurt-manager on \`--metrics-addr\`, and yurt-ota
[with its API](ota.md#routes). Beside the metrics below they serve prom-client's standard \`process_*\` and \`nodejs_*\`.
Names that start with \`yurt_\` are our own; the others are those of the Go programs. [Operating](operate.md) has the alerts
and the dashboard.`;

/** Parts are made and never started, so nothing asks for these. */
const NO_CLUSTER: Credentials = {
  server: new URL('https://cluster.invalid'),
  current: () => Promise.reject(new Error('the reference is made without a cluster')),
  invalidate: () => undefined,
};

export function metricReference(): GeneratedFile[] {
  const all = familiesOf(managerRegistry());
  const content = page(
    '# Metrics',
    INTRODUCTION,
    '## yurt-manager',
    ...SECTIONS.flatMap((section) => {
      const families = all.filter(({ name }) => SECTIONS.find(({ names }) => names.test(name)) === section);
      return [`### ${section.title}`, ...(section.note ? [section.note] : []), metricTable(families)];
    }),
    '## yurt-ota',
    metricTable(familiesOf(otaRegistry())),
  );
  return [{ path: 'docs/metrics.md', content }];
}

function managerRegistry(): Registry {
  const command = readCommandLine(['--controllers=*']);
  if (command.kind !== 'run') throw new TypeError(`the command line was read as ${command.kind}`);
  const { controllers, flags } = command.settings;
  const log = createLogger({ verbosity: 0, format: 'json' });
  const registry = createRegistry('yurt-manager');
  composeManager(command.settings, NO_CLUSTER, log, registry);

  // A controller registers its own metrics with its state, when it starts to lead.
  const client = new KubeClient(new Transport(NO_CLUSTER), { userAgent: 'generate', fieldManager: 'generate' });
  const cache = createCache({ client, log, registry: createRegistry('unused') });
  const enabled = new Set(controllers.map(({ name }) => name));
  for (const controller of controllers) {
    controller.state?.({
      cache: new Inputs(cache, controller.inputs),
      flags,
      log,
      registry,
      enabled,
      namespace: 'default',
    });
  }
  return registry;
}

function otaRegistry(): Registry {
  const registry = createRegistry('yurt-ota');
  createCounters(registry);
  countRequests(registry);
  addGauges(registry, { isOnline: async () => false }, { isCurrent: false, summaries: () => [] });
  return registry;
}

function familiesOf(registry: Registry): Family[] {
  const families = registry.getMetricsAsArray() as unknown as Family[];
  return families.filter(({ name }) => !STANDARD.test(name)).toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

function metricTable(families: readonly Family[]): string {
  return table(
    ['Metric', 'Type', 'Labels', 'Meaning'],
    families.map(({ name, type, labelNames, help }) => [code(name), type, codes(labelNames), plain(help)]),
  );
}
