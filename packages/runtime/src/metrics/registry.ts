import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { buildInfo } from '../build-info.ts';
import type { TextReply } from '../http-server.ts';

/** Gauges named like counters, and a lag that mostly measures its own sampling interval. */
const MISLEADING_DEFAULTS = /^nodejs_(active_\w+_total|eventloop_lag\w*)$/;

/** A registry with the standard process metrics and the version of `component`. */
export function createRegistry(component: string): Registry {
  const registry = new Registry();
  // The lag sampler cannot be turned off, only slowed; by default it wakes the process 100 times a second.
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 3_600_000 });
  for (const { name } of registry.getMetricsAsArray()) {
    if (MISLEADING_DEFAULTS.test(name)) registry.removeSingleMetric(name);
  }

  const version = {
    component_name: component,
    git_version: `v${buildInfo.version}`,
    git_commit: buildInfo.gitCommit,
    build_date: buildInfo.buildDate,
    go_version: `node${process.versions.node}`,
    compiler: 'v8',
    platform: `${process.platform}/${process.arch === 'x64' ? 'amd64' : process.arch}`,
    nodepoollabelkey: 'apps.openyurt.io/nodepool',
  };
  new Gauge({
    name: 'openyurt_version_info',
    help: 'Always 1, labelled with the version of this build.',
    labelNames: Object.keys(version),
    registers: [registry],
  }).set(version, 1);
  return registry;
}

export async function answerScrape(registry: Registry, { pathname }: URL): Promise<TextReply | undefined> {
  if (pathname !== '/metrics') return undefined;
  return { status: 200, contentType: registry.contentType, body: withGoBounds(await registry.metrics()) };
}

// `le` is matched as text, so existing queries need small bounds spelled as Go spells them: 1e-06, not 0.000001.
function withGoBounds(exposition: string): string {
  return exposition.replaceAll(/(?<=[{,]le=")(?:0\.0000\d+|[\d.]+e-\d)(?=")/g, (bound) =>
    Number(bound)
      .toExponential()
      .replace(/e-(\d)$/, 'e-0$1'),
  );
}
