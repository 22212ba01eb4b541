import { writeFileSync } from 'node:fs';
import { constants, cpus, totalmem } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { formatDuration, messageOf, parseDuration, sleep } from '@yurt/kube';
import { repositoryRoot } from '../workspaces.ts';
import { formatTable, Results } from './results.ts';
import { Rig } from './rig.ts';
import { count, type Scenario } from './scenario.ts';
import { appSet } from './scenarios/app-set.ts';
import { handover } from './scenarios/handover.ts';
import { crowd, large, LARGE_NODES } from './scenarios/large.ts';
import { outage } from './scenarios/outage.ts';
import { manyPools, poolJoin } from './scenarios/pools.ts';
import { rollout } from './scenarios/rollout.ts';
import { COMPARED_NODES, start, steady } from './scenarios/steady.ts';

/** By fleet size, since the fleet only grows. */
const SCENARIOS: readonly Scenario[] = [
  poolJoin,
  appSet,
  steady(0),
  steady(200),
  start,
  steady(COMPARED_NODES),
  handover,
  outage,
  rollout,
  steady(LARGE_NODES),
  large,
  crowd,
  // Last, since it leaves its pools behind.
  manyPools(LARGE_NODES, 2000),
];
const NAMES = [...new Set(SCENARIOS.map(({ name }) => name))];

const USAGE = `Usage: hack/bench [OPTION…]

Measures the built manager beside kube-controller-manager on one real control plane.

  --only A,B        Of ${NAMES.join(', ')}. The default is all but crowd (150,000 pods)
  --repeats N       Default 3
  --long-repeats N  For app-set, outage and rollout, which take minutes each time. Default: as --repeats
  --window TIME     Over which steady CPU use is measured. Default 60s
  --json FILE       Default dist/bench.json
  --hold NODES      Measure nothing: keep a fleet of this size up for an hour, to profile against`;

const progress = (line: string): void =>
  console.error(`[${formatDuration(Math.round(process.uptime()) * 1000).padStart(6)}] ${line}`);

// The harness ends its processes and removes its files when this process exits.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

try {
  await main();
  process.exit(0);
} catch (error) {
  console.error(`hack/bench: ${messageOf(error)}`);
  process.exit(1);
}

async function main(): Promise<void> {
  const text = { type: 'string' } as const;
  const options = { only: text, repeats: text, 'long-repeats': text, window: text, json: text, hold: text };
  const { values } = parseArgs({ options: { ...options, help: { type: 'boolean', short: 'h' } } });
  if (values.help) return console.log(USAGE);
  if (process.platform !== 'linux') throw new Error('it needs Linux, whose /proc it reads');

  const only = values.only?.split(',');
  const unknown = only?.find((name) => !NAMES.includes(name));
  if (unknown !== undefined) throw new Error(`--only: "${unknown}" is not one of ${NAMES.join(', ')}`);
  const repeats = positive('repeats', values.repeats ?? '3');
  const longRepeats = positive('long-repeats', values['long-repeats'] ?? String(repeats));
  const windowMs = parseDuration(values.window ?? '60s') ?? 0;
  if (windowMs <= 0) throw new Error('--window takes a duration such as 60s');
  if (values.hold) return hold(positive('hold', values.hold));

  const rig = await Rig.start();
  const results = new Results((line) => progress(`  ${line}`));
  const machine = {
    cpu: cpus()[0]?.model,
    cores: cpus().length,
    gibibytes: Math.round(totalmem() / 2 ** 30),
    node: process.version,
  };
  const file = values.json ?? path.join(repositoryRoot, 'dist/bench.json');
  for (const scenario of SCENARIOS.filter(({ name, optional }) => only?.includes(name) ?? !optional)) {
    if (rig.nodes < scenario.nodes) progress(`growing to ${count(scenario.nodes)} nodes`);
    await rig.growTo(scenario.nodes);
    progress(`${scenario.name} with ${count(rig.nodes)} nodes`);
    await scenario.run({ rig, results, repeats, longRepeats, windowMs });
    // After each scenario, so that a run which is cut short keeps what it has.
    writeFileSync(
      file,
      `${JSON.stringify({ machine, podBytes: rig.press.podBytes, rows: results.rows }, undefined, 2)}\n`,
    );
  }
  console.log(formatTable(results.rows));
  progress(`wrote ${file}`);
}

async function hold(nodes: number): Promise<void> {
  const rig = await Rig.start();
  await rig.growTo(nodes);
  progress(`${count(nodes)} nodes are up, with pods of ${rig.press.podBytes} bytes`);
  console.log(`export KUBECONFIG=${rig.plane.kubeconfig}`);
  await sleep(3_600_000);
}

function positive(flag: string, text: string): number {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new Error(`--${flag} takes a number from 1 to 9999, not "${text}"`);
  return Number(text);
}
