import type { GeneratedFile } from './files.ts';
import { DATASOURCE, graph, layOut, stat, type Row } from './grafana.ts';

const of = (metric: string, ...matchers: string[]): string => `${metric}{${['job="$job"', ...matchers].join(', ')}}`;

const rate = (by: string, metric: string, ...matchers: string[]): string =>
  `sum by (${by}) (rate(${of(metric, ...matchers)}[$__rate_interval]))`;

const p99 = (by: string, histogram: string): string =>
  `histogram_quantile(0.99, ${rate(`${by}, le`, `${histogram}_bucket`)})`;

const lastHour = (metric: string, ...matchers: string[]): string => `sum(increase(${of(metric, ...matchers)}[1h]))`;

const overview: Row = {
  title: 'Overview',
  lines: [
    [
      stat({
        title: 'Leaders',
        description: 'Exactly one replica should lead. Without one no controller runs.',
        unit: 'none',
        query: `sum(${of('up')} == 1 unless on (instance) ${of('leader_election_master_status')} == 0) or vector(0)`,
        colours: ['red', [1, 'green'], [2, 'red']],
      }),
      stat({
        title: 'Replicas up',
        description: 'Each serves the webhooks. With one, a restart leaves them unanswered.',
        unit: 'none',
        query: `sum(${of('up')}) or vector(0)`,
        colours: ['red', [1, 'orange'], [2, 'green']],
      }),
      stat({
        title: 'Stale caches',
        description: 'Controllers that read a stale cache wait.',
        unit: 'none',
        query: `sum(1 - ${of('yurt_cache_fresh')})`,
        colours: ['green', [1, 'red']],
      }),
      stat({
        title: 'Reconcile errors, 1 h',
        description: 'Conflicts are routine and are not counted.',
        unit: 'short',
        query: lastHour('controller_runtime_reconcile_errors_total'),
        colours: ['green', [1, 'orange']],
      }),
      stat({
        title: 'Webhook failures, 1 h',
        description: 'Requests that were left to the failure policy.',
        unit: 'short',
        query: lastHour('yurt_webhook_verdicts_total', 'verdict="failed"'),
        colours: ['green', [1, 'orange']],
      }),
      stat({
        title: 'Certificate left',
        description: 'Renewal starts 183 days before the end.',
        unit: 'suffix: days',
        query: `min(${of('yurt_webhook_certificate_expiration_timestamp_seconds')} - time()) / 86400`,
        colours: ['red', [90, 'orange'], [180, 'green']],
      }),
    ],
  ],
};

const rollouts: Row = {
  title: 'Rollouts',
  lines: [
    [
      graph({
        title: 'Nodes by state',
        description: 'Over all managed DaemonSets. kubectl yurt rollout status names the nodes.',
        unit: 'short',
        queries: { '{{state}}': `sum by (state) (max without (instance, pod) (${of('yurt_rollout_nodes')}))` },
      }),
      graph({
        title: 'Nodes not updated',
        description: 'A line that stays level waits for offline nodes, owners, a window or a wave, or is stopped.',
        unit: 'short',
        queries: {
          '{{namespace}}/{{daemonset}}': `sum by (namespace, daemonset) (max without (instance, pod) (${of('yurt_rollout_nodes', 'state!="updated"')}))`,
        },
      }),
      graph({
        title: 'Halted rollouts',
        description: '1 while failed nodes have stopped a rollout. Its RolloutHalted event says why.',
        unit: 'none',
        queries: { '{{namespace}}/{{daemonset}}': `max by (namespace, daemonset) (${of('yurt_rollout_halted')})` },
      }),
    ],
  ],
};

const controllers: Row = {
  title: 'Controllers',
  lines: [
    [
      graph({
        title: 'Reconciles',
        description: 'A settled cluster has few or none.',
        unit: 'ops',
        queries: { '{{controller}}': rate('controller', 'controller_runtime_reconcile_total') },
      }),
      graph({
        title: 'Reconcile errors',
        description: 'The log line "cannot reconcile" names the object and the cause.',
        unit: 'ops',
        queries: { '{{controller}}': rate('controller', 'controller_runtime_reconcile_errors_total') },
      }),
      graph({
        title: 'Reconcile time, 99th percentile',
        description: 'Includes waiting for the rate limit and the API server.',
        unit: 's',
        queries: { '{{controller}}': p99('controller', 'controller_runtime_reconcile_time_seconds') },
      }),
    ],
    [
      graph({
        title: 'Queue depth',
        description: 'Keys that wait for a worker.',
        unit: 'short',
        queries: { '{{controller}}': `sum by (controller) (${of('workqueue_depth')})` },
      }),
      graph({
        title: 'Busy workers',
        description: 'If this stays at 100% while the queue grows, raise the number of workers or the rate limit.',
        unit: 'percentunit',
        queries: {
          '{{controller}}': `max by (controller) (${of('controller_runtime_active_workers')} / ${of('controller_runtime_max_concurrent_reconciles')})`,
        },
      }),
      graph({
        title: 'Oldest run in progress',
        description: 'A line that keeps rising is a run that is stuck.',
        unit: 's',
        queries: { '{{controller}}': `max by (controller) (${of('workqueue_longest_running_processor_seconds')})` },
      }),
    ],
  ],
};

const caches: Row = {
  title: 'Caches and the API server',
  lines: [
    [
      graph({
        title: 'Cached objects',
        description: 'Memory follows these.',
        unit: 'short',
        queries: { '{{resource}}': `max by (resource) (${of('yurt_cache_objects')})` },
      }),
      graph({
        title: 'Time since a cache last heard',
        description: 'A quiet watch is renewed every 30 to 45 s, so more than 50 s is trouble.',
        unit: 's',
        queries: { '{{resource}}': `max by (resource) (${of('yurt_cache_age_seconds')})` },
      }),
      graph({
        title: 'Full lists and cache errors',
        description: 'A healthy cache lists once and then only watches.',
        unit: 'ops',
        queries: {
          '{{resource}} lists': rate('resource', 'yurt_cache_lists_total'),
          '{{resource}} errors': rate('resource', 'yurt_cache_errors_total'),
        },
      }),
    ],
    [
      graph({
        title: 'API requests',
        description: 'By method and status code. <error> means that there was no answer.',
        unit: 'reqps',
        queries: { '{{method}} {{code}}': rate('method, code', 'rest_client_requests_total') },
      }),
      graph({
        title: 'Forbidden requests',
        description: 'Refused by RBAC or an admission policy. Empty until the first refusal.',
        unit: 'reqps',
        queries: { '{{verb}} {{resource}}': rate('verb, resource', 'yurt_forbidden_requests_total') },
      }),
    ],
  ],
};

const webhooks: Row = {
  title: 'Webhooks',
  lines: [
    [
      graph({
        title: 'Webhook requests',
        description: 'A call that never reached a replica shows only in the metrics of the API server.',
        unit: 'reqps',
        queries: { '{{webhook}}': rate('webhook', 'yurt_webhook_verdicts_total') },
      }),
      graph({
        title: 'Verdicts',
        description: 'Failed means that there was no verdict.',
        unit: 'reqps',
        queries: { '{{verdict}}': rate('verdict', 'yurt_webhook_verdicts_total') },
      }),
      graph({
        title: 'Webhook time, 99th percentile',
        description: 'The endpoint webhooks may wait up to a second for the cache.',
        unit: 's',
        queries: { '{{webhook}}': p99('webhook', 'controller_runtime_webhook_latency_seconds') },
      }),
    ],
  ],
};

const replicas: Row = {
  title: 'Replicas',
  lines: [
    [
      graph({
        title: 'Leadership',
        description: '1 while a replica leads.',
        unit: 'none',
        queries: { '{{instance}}': `max by (instance) (${of('leader_election_master_status')})` },
      }),
      graph({
        title: 'Memory',
        description: 'Resident memory, and the part that is live or uncollected JavaScript objects.',
        unit: 'bytes',
        queries: {
          '{{instance}} resident': of('process_resident_memory_bytes'),
          '{{instance}} heap': of('nodejs_heap_size_used_bytes'),
        },
      }),
      graph({
        title: 'CPU',
        description: 'Share of one core. One thread does nearly all the work, so 100% is saturation.',
        unit: 'percentunit',
        queries: { '{{instance}}': rate('instance', 'process_cpu_seconds_total') },
      }),
    ],
  ],
};

const nodes: Row = {
  title: 'Node lifecycle (only with that controller on)',
  collapsed: true,
  lines: [
    [
      graph({
        title: 'Ready nodes',
        description: 'Share of the counted nodes in each zone.',
        unit: 'percent',
        queries: { '{{zone}}': `min by (zone) (${of('node_collector_zone_health')})` },
      }),
      graph({
        title: 'Nodes not ready',
        description: 'Counted nodes that are not ready, by zone.',
        unit: 'short',
        queries: { '{{zone}}': `max by (zone) (${of('node_collector_unhealthy_nodes_in_zone')})` },
      }),
      graph({
        title: 'NoExecute taints',
        description: 'Each starts the eviction countdowns of a node.',
        unit: 'ops',
        queries: { '{{zone}}': rate('zone', 'node_collector_evictions_total') },
      }),
    ],
  ],
};

export function dashboard(): GeneratedFile[] {
  const model = {
    uid: 'yurt-manager',
    title: 'yurt-manager',
    description: 'Written by hack/generate from hack/src/generate/dashboard.ts.',
    tags: ['kubernetes', 'yurt-manager'],
    schemaVersion: 39,
    graphTooltip: 1,
    refresh: '30s',
    time: { from: 'now-3h', to: 'now' },
    templating: {
      list: [
        { name: 'datasource', label: 'Data source', type: 'datasource', query: 'prometheus' },
        {
          name: 'job',
          label: 'Job',
          type: 'query',
          datasource: DATASOURCE,
          query: 'label_values(openyurt_version_info{component_name="yurt-manager"}, job)',
          current: { text: 'yurt-manager', value: 'yurt-manager' },
          refresh: 2,
        },
      ],
    },
    panels: layOut([overview, rollouts, controllers, caches, webhooks, replicas, nodes]),
  };
  return [{ path: 'charts/yurt-manager/files/dashboard.json', content: `${JSON.stringify(model, undefined, 2)}\n` }];
}
