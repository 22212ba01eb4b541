import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { run, tempDir } from '@yurt/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { renderChart } from '../../src/chart.ts';
import { alerts, ALERTS_FILE, dashboard, readDoc, ruleFile } from './monitoring-files.ts';

const DAY = 86_400;

/** One sample a minute, in promtool's notation. */
function series(name, values, labels = {}) {
  const all = Object.entries({ job: 'yurt-manager', instance: 'a', ...labels });
  return { series: `${name}{${all.map(([key, value]) => `${key}="${value}"`).join(',')}}`, values };
}

const replica = (instance, up, leading) => [
  series('up', up, { instance }),
  ...(leading ? [series('leader_election_master_status', leading, { instance })] : []),
];
const cache = (values) => [series('yurt_cache_fresh', values, { resource: 'pods' })];
const missing = (values) => [series('yurt_resource_missing', values, { resource: 'toys' })];
const reconciles = (failed, succeeded) => [
  series('controller_runtime_reconcile_errors_total', failed, { controller: 'c' }),
  series('controller_runtime_reconcile_total', failed, { controller: 'c', result: 'error' }),
  series('controller_runtime_reconcile_total', succeeded, { controller: 'c', result: 'success' }),
];
const refusals = (values) => [series('yurt_forbidden_requests_total', values, { verb: 'delete', resource: 'pods' })];
const verdicts = (counts) =>
  Object.entries(counts).map(([verdict, values]) =>
    series('yurt_webhook_verdicts_total', values, { webhook: '/w', verdict }),
  );
const upkeep = (values) => [series('yurt_webhook_upkeep_errors_total', values)];
const expiry = (values) => [series('yurt_webhook_certificate_expiration_timestamp_seconds', values)];
const halted = (values, instance = 'a') => [
  series('yurt_rollout_halted', values, { instance, namespace: 'shop', daemonset: 'till' }),
];

const AT_LONGEST_BACKOFF = '1x16 2x16 3x16 4x16';
const ONCE = '0 1x60';

/** `fires` gives the minute at which each case must be firing. The cases in `quiet` never fire within an hour. */
const CASES = {
  YurtManagerNoLeader: {
    labels: {},
    description: 'Every replica is a standby, is down or cannot be scraped. Without a leader no controller runs.',
    fires: {
      'every replica is a standby': [3, [...replica('a', '1x9', '0x9'), ...replica('b', '1x9', '0x9')]],
      'no replica answers': [3, replica('a', '0x9')],
      'there is no replica at all': [3, [series('up', '1x9', { job: 'another' })]],
      'the leader is gone and the standby does not take over': [
        5,
        [...replica('a', '1 1 stale', '1 1 stale'), ...replica('b', '1x9', '0x9')],
      ],
    },
    quiet: {
      'one replica leads': [...replica('a', '1x60', '1x60'), ...replica('b', '1x60', '0x60')],
      'a hand-over takes a minute': [...replica('a', '1 1 0x60', '1 1 stale'), ...replica('b', '1x60', '0x2 1x60')],
      'there is no election': replica('a', '1x60'),
    },
  },
  YurtManagerCacheStale: {
    labels: { instance: 'a', resource: 'pods' },
    description: 'The cache of pods on a is stale, so the controllers that read it wait.',
    fires: { 'a cache stays stale': [6, cache('1 0x9')] },
    quiet: { 'a cache recovers': cache('1 0 0 0 1x60') },
  },
  YurtManagerResourceMissing: {
    labels: { resource: 'toys' },
    description: 'The API server does not serve toys, so the controllers that need it do not run.',
    fires: { 'a CRD stays missing': [10, missing('1x20')] },
    quiet: { 'a CRD is applied late': missing('1x5 0x60') },
  },
  YurtManagerReconcileErrors: {
    labels: { controller: 'c' },
    description: '100% of the reconciles of c fail.',
    fires: {
      'every reconcile fails': [27, reconciles('0+5x60', '0x60')],
      'an object still fails at the longest back-off': [45, reconciles(AT_LONGEST_BACKOFF, '0x70')],
    },
    quiet: {
      'a quiet controller fails once': reconciles(ONCE, '0x60'),
      'few of many reconciles fail': reconciles('0+1x60', '0+20x60'),
      'nothing is reconciled': reconciles('0x60', '0x60'),
    },
  },
  YurtManagerForbiddenRequests: {
    labels: { verb: 'delete', resource: 'pods' },
    description: 'Requests to delete pods get 403, from RBAC or from an admission policy.',
    fires: {
      'refusals go on': [27, refusals('1+2x60')],
      'refusals go on at the longest back-off': [45, refusals(AT_LONGEST_BACKOFF)],
    },
    quiet: { 'refusals stop': refusals('1 9 9x60') },
  },
  YurtManagerWebhookFailures: {
    labels: { webhook: '/w' },
    description: '25% of the requests to /w are left to its failure policy.',
    fires: { 'a quarter of the requests fail': [12, verdicts({ failed: '0+1x60', allowed: '0+3x60' })] },
    quiet: {
      'one request fails': verdicts({ failed: ONCE, allowed: '0x60' }),
      'few of many requests fail': verdicts({ failed: '0+1x60', allowed: '0+99x60' }),
      'requests are refused on purpose': verdicts({ failed: '0x60', refused: '0+9x60' }),
    },
  },
  YurtManagerWebhookUpkeepFailing: {
    labels: { instance: 'a' },
    description: 'Upkeep keeps failing on a, so the API server may stop reaching the webhooks.',
    fires: { 'upkeep keeps failing': [17, upkeep('0+12x60')] },
    quiet: { 'upkeep recovers': upkeep('0 12 24 24x60') },
  },
  YurtManagerCertificateExpiring: {
    labels: { instance: 'a' },
    description: 'a serves a certificate with 60d 0h 0m 0s left.',
    fires: { 'two months are left': [16, expiry(`${60 * DAY + 16 * 60}x60`)] },
    quiet: {
      'renewal has only just become due': expiry(`${182 * DAY}x60`),
      'an old certificate is renewed': expiry(`${DAY}x3 ${3650 * DAY}x60`),
    },
  },
  YurtManagerRolloutHalted: {
    labels: { namespace: 'shop', daemonset: 'till' },
    description: 'The rollout of shop/till is halted, and updates no more nodes.',
    fires: {
      'a rollout stays halted': [6, halted('0 1x9')],
      'the leader changes during a halt': [6, [...halted('1x2 stale'), ...halted('_x4 1x9', 'b')]],
    },
    quiet: {
      'nothing is halted': halted('0x60'),
      'the failed nodes soon recover': halted('0 1 1 0x60'),
      'the DaemonSet is deleted': halted('1 1 stale'),
    },
  },
};

async function expectPromtoolToPass(input_series, alert_rule_test) {
  const dir = tempDir();
  onTestFinished(() => dir.remove());
  const file = path.join(dir.path, 'test.yaml');
  const tests = [{ interval: '1m', input_series, alert_rule_test }];
  writeFileSync(file, stringify({ rule_files: [ALERTS_FILE], tests }, { aliasDuplicateObjects: false }));
  const { code, stdout, stderr } = await run('promtool', ['test', 'rules', file]);
  expect(code, stdout + stderr).toBe(0);
}

describe.each(alerts.map((rule) => [rule.alert, rule]))('%s', (alertname, rule) => {
  const { labels, description, fires, quiet } = CASES[alertname];

  it.each(Object.entries(fires))('fires when %s', (_, [minute, input]) => {
    const alert = { exp_labels: { ...rule.labels, ...labels }, exp_annotations: { ...rule.annotations, description } };
    return expectPromtoolToPass(input, [{ alertname, eval_time: `${minute}m`, exp_alerts: [alert] }]);
  });

  it.each(Object.entries(quiet))('is quiet when %s', (_, input) => {
    const minutes = Array.from({ length: 60 }, (_unused, minute) => ({ alertname, eval_time: `${minute}m` }));
    return expectPromtoolToPass(input, minutes);
  });
});

it('tells the operator what to do about each alert, and about no other', () => {
  const headings = [...readDoc('operate.md').matchAll(/^### (YurtManager\w+)$/gm)].map(([, name]) => name);
  expect(headings).toEqual(alerts.map(({ alert }) => alert));
});

describe('the chart', () => {
  const isMonitoring = ({ apiVersion, metadata }) =>
    apiVersion.startsWith('monitoring.') || metadata.name === 'yurt-manager-dashboard';

  it('makes no monitoring object by default', async () => {
    expect((await renderChart()).filter(isMonitoring)).toEqual([]);
  });

  it('holds the rule file and the dashboard unchanged, and scrapes the one Service under the job that they select', async () => {
    const labels = { release: 'prometheus', 'app.kubernetes.io/name': 'overridden' };
    const on = { enabled: true, labels };
    const metrics = { serviceMonitor: { ...on, interval: '15s' }, prometheusRule: on, dashboard: on };
    const manifests = await renderChart({ metrics });
    const made = Object.fromEntries(manifests.filter(isMonitoring).map((manifest) => [manifest.kind, manifest]));

    expect(made.PrometheusRule.spec).toEqual(ruleFile);
    expect(JSON.parse(made.ConfigMap.data['yurt-manager.json'])).toEqual(dashboard);
    expect(made.ConfigMap.metadata.labels.grafana_dashboard).toBe('1');
    for (const { metadata } of Object.values(made)) expect(metadata.labels).toMatchObject(labels);

    const { selector, endpoints } = made.ServiceMonitor.spec;
    const isSelected = ({ kind, metadata }) =>
      kind === 'Service' && Object.entries(selector.matchLabels).every(([key, is]) => metadata.labels[key] === is);
    expect(manifests.filter(isSelected).map(({ spec }) => spec.ports.map(({ name }) => name))).toEqual([
      expect.arrayContaining([endpoints[0].port]),
    ]);
    expect(endpoints).toMatchObject([
      { interval: '15s', honorLabels: true, relabelings: [{ targetLabel: 'job', replacement: 'yurt-manager' }] },
    ]);
  });
});
