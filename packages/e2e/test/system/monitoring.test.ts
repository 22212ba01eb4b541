import { UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { DaemonSets, Pods, strategicPatch } from '@yurt/kube';
import {
  daemonSet,
  eventually,
  parseMetrics,
  run,
  startControlPlane,
  startFaultProxy,
  startFleet,
} from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startManager } from '../../src/manager.ts';
import { startOta } from '../../src/ota.ts';
import { launchPrometheus } from '../../src/prometheus.ts';
import { alerts, ALERTS_FILE, dashboard, readDoc } from './monitoring-files.ts';

const NODES = ['edge-1', 'edge-2'];
const VARIABLES = { $job: 'yurt-manager', $__rate_interval: '10m' };

let plane, leader, standby, standbyLink, prometheus;
const metricsUrl = {};

/** Two replicas under a real Prometheus, and a rollout in which a deletion is refused. */
beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['daemonset'], audit: true });
  await startFleet(plane, {
    nodes: NODES.map((name) => ({ name, labels: { 'topology.kubernetes.io/zone': 'north' } })),
    leasePeriodMs: 500,
  });
  const leaderLink = await startFaultProxy(plane);
  standbyLink = await startFaultProxy(plane);
  leader = await startManager(plane, { values: { controllers: '*' }, server: leaderLink.url });
  await leader.logged('became leader');
  standby = await startManager(plane, { server: standbyLink.url });
  const [ota] = await Promise.all([startOta(plane, NODES[0]), leader.ready(), standby.identity()]);
  metricsUrl['yurt-manager'] = await leader.url('metrics', '/metrics');
  metricsUrl['yurt-ota'] = `${ota.url}metrics`;
  prometheus = await startPrometheus([metricsUrl['yurt-manager'], await standby.url('metrics', '/metrics')]);
  // A rate needs a sample from before the work.
  await eventually(async () => expect(await valuesOf('sum(up)')).toEqual([2]));

  const annotations = { [UPDATE_STRATEGY_ANNOTATION]: 'AdvancedRollingUpdate' };
  const agent = await plane.client.create(DaemonSets, daemonSet({ name: 'agent', namespace: 'default', annotations }));
  await untilAllRun('app:v1');
  leaderLink.respond({ method: 'DELETE', path: '/pods/' }, { status: 403, times: 1 });
  const spec = { template: { spec: { containers: [{ name: 'main', image: 'app:v2' }] } } };
  await plane.client.patch(DaemonSets, agent, strategicPatch({ spec }));
  await untilAllRun('app:v2');
});
afterAll(() => plane?.stop());

const untilAllRun = (image) =>
  eventually(async () => {
    const pods = await plane.client.list(Pods, { namespace: 'default' });
    expect(pods.map(({ spec }) => spec.containers[0].image)).toEqual(NODES.map(() => image));
  });

function startPrometheus(urls) {
  const job = { job_name: 'yurt-manager', static_configs: [{ targets: urls.map((url) => new URL(url).host) }] };
  const global = { scrape_interval: '2s', evaluation_interval: '1s' };
  return launchPrometheus(plane, { global, rule_files: [ALERTS_FILE], scrape_configs: [job] });
}

async function ask(route, parameters = {}) {
  const answer = await (await fetch(`${prometheus}/api/v1/${route}?${new URLSearchParams(parameters)}`)).json();
  expect(answer).toMatchObject({ status: 'success' });
  return answer.data;
}

const valuesOf = async (query) => (await ask('query', { query })).result.map(({ value }) => Number(value[1]));

const expectData = (query) =>
  eventually(async () => {
    const { result } = await ask('query', { query });
    expect(
      result.filter(({ value }) => Number.isFinite(Number(value[1]))),
      query,
    ).not.toEqual([]);
  });

/** A fallback, or one side of an `unless`, could hide a misspelt name. */
async function expectEverySelectorToMatch(query) {
  const selectors = query.match(/\w+\{[^}]*\}/g);
  expect(selectors).not.toBeNull();
  for (const selector of selectors) await expectData(selector);
}

async function expectLabels(query, text) {
  const { result } = await ask('query', { query });
  for (const [, label] of text.matchAll(/\{\{(?: \$labels\.)?(\w+) ?\}\}/g)) {
    expect(result[0].metric).toHaveProperty(label);
  }
}

describe('the dashboard', () => {
  const panels = dashboard.panels.flatMap((panel) => (panel.type === 'row' ? panel.panels : panel));
  const queries = panels.flatMap(({ title, targets }) => targets.map((target) => [title, target.refId, target]));

  it.each(queries)('has data for %s (%s)', async (_title, _id, { expr, legendFormat = '' }) => {
    const query = expr.replaceAll(/\$\w+/g, (name) => VARIABLES[name]);
    await expectEverySelectorToMatch(query);
    await expectData(query);
    await expectLabels(query, legendFormat);
  });

  it('finds the job for its variable', async () => {
    const { query } = dashboard.templating.list.find(({ name }) => name === 'job');
    const [, selector, label] = /^label_values\((.*), (\w+)\)$/.exec(query);
    expect(await ask(`label/${label}/values`, { 'match[]': selector })).toEqual(['yurt-manager']);
  });
});

describe.each(['yurt-manager', 'yurt-ota'])('the metrics of %s', (program) => {
  const scrape = async () => (await fetch(metricsUrl[program])).text();
  const isOurs = (name) => !/^(process|nodejs)_/.test(name);

  it('pass promtool', async () => {
    const input = await scrape();
    expect(input).toContain('openyurt_version_info');
    expect(await run('promtool', ['check', 'metrics'], { input })).toMatchObject({ code: 0, stderr: '' });
  });

  it('are those of the reference', async () => {
    const section = readDoc('metrics.md')
      .split(/^## /m)
      .find((text) => text.startsWith(program));
    const rows = [...section.matchAll(/^\| `(\w+)` \| (\w+) \| (.*?) \|/gm)];
    const { types, samples } = parseMetrics(await scrape());

    expect(Object.fromEntries([...types].filter(([name]) => isOurs(name)))).toEqual(
      Object.fromEntries(rows.map(([, name, type]) => [name, type])),
    );
    for (const [, name, type, labels] of rows) {
      for (const sample of samples.filter((each) => each.name === (type === 'histogram' ? `${name}_count` : name))) {
        expect(Object.keys(sample.labels).toSorted(), name).toEqual((labels.match(/\w+/g) ?? []).toSorted());
      }
    }
  });
});

describe('the alerts', () => {
  const active = async () => (await ask('alerts')).alerts.map(({ labels }) => labels.alertname);

  it.each(alerts.map((rule) => [rule.alert, rule]))('%s has data to judge', async (_, { expr, annotations }) => {
    const measure = expr.replace(/^absent\((.*)\)$/s, '$1').replace(/\s[<>] [\d.* ]+$/, '');
    await expectEverySelectorToMatch(expr);
    await expectData(measure);
    await expectLabels(measure, annotations.description);
  });

  it('notice a replica that is cut off, and then the loss of the leader', async () => {
    await eventually(async () => {
      const { groups } = await ask('rules');
      expect(groups.flatMap(({ rules }) => rules.map(({ health }) => health))).toEqual(alerts.map(() => 'ok'));
      expect(await active()).not.toContain('YurtManagerNoLeader');
      expect(await active()).not.toContain('YurtManagerCacheStale');
    });

    await standbyLink.down();
    await eventually(async () => expect(await active()).toContain('YurtManagerCacheStale'));
    expect(await active()).not.toContain('YurtManagerNoLeader');

    await leader.child.stop();
    await eventually(async () => expect(await active()).toContain('YurtManagerNoLeader'));
  });
});
