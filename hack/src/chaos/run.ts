import { copyFileSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { messageOf, pause } from '@yurt/kube';
import { eventually, startControlPlane, tempDir, type ControlPlane } from '@yurt/testing';
import { ALLOCATOR_ENV } from '../image/allocator.ts';
import { auditPolicyFlag, readWrites, replicaOf, type Write } from './audit.ts';
import { FAULTS } from './faults.ts';
import { observe, type History } from './history.ts';
import { countLeaders, INVARIANTS } from './invariants.ts';
import { BUDGET, POOL_BUDGET, SITES } from './layout.ts';
import { Replica } from './replica.ts';
import { planSchedule, type Step } from './schedule.ts';
import { watchUsage, type SoakResult } from './soak.ts';
import { Workload } from './workload.ts';

export interface RunOptions {
  readonly program: string;
  readonly seed: number;
  readonly durationMs: number;
  readonly isSoak: boolean;
  readonly log: (line: string) => void;
}

export interface Outcome {
  readonly notes: readonly string[];
  readonly violations: readonly string[];
}

const REPLICAS = 3;
const GRACE_MS = 12_000;
/** A soak's leader has to outlast every fault. */
const leaseMsOf = ({ isSoak }: RunOptions): number => (isSoak ? 150_000 : 10_000);

/** One seed, on a cluster of its own. */
export async function runSeed(options: RunOptions): Promise<Outcome> {
  const scratch = tempDir('yurt-chaos');
  const apiServerArgs = [auditPolicyFlag(scratch.path)];
  const plane = await startControlPlane({ controllers: ['daemonset'], audit: true, apiServerArgs });
  const over = new AbortController();
  try {
    const replicas = await startReplicas(plane, options, over.signal);
    const workload = await Workload.start(plane);
    const timeline: string[] = [];
    const soaks = await injectFaults(plane, replicas, workload, options, timeline);
    const unconverged = await workload.converge().catch((error: unknown) => `convergence: ${messageOf(error)}`);

    over.abort();
    await Promise.all(replicas.map(({ process }) => process.child.kill()));
    await plane.apiServer.stop();
    const auditLog = path.join(plane.dir, 'audit.log');
    const history: History = {
      ...observe(await readWrites(auditLog), departures(replicas), decisions(replicas, leaseMsOf(options))),
      releases: workload.releases,
      outages: workload.outages,
      sites: SITES,
      budget: BUDGET,
      poolBudget: POOL_BUDGET,
      leaseMs: leaseMsOf(options),
      graceMs: GRACE_MS,
    };
    const violations = [
      ...Object.entries(INVARIANTS).flatMap(([name, check]) => check(history).map((line) => `${name}: ${line}`)),
      ...(unconverged ? [unconverged] : []),
      ...replicas.flatMap(({ crashes }) => crashes.map((line) => `crash: ${line}`)),
      ...soaks.flatMap((soak) => soak.violations),
    ];
    const notes = [summarize(history, timeline, auditLog), ...soaks.flatMap((soak) => soak.notes)];
    if (violations.length > 0)
      notes.push(`evidence: ${keepEvidence(auditLog, replicas, { timeline, history, soaks })}`);
    return { notes, violations };
  } finally {
    over.abort();
    await plane.stop();
    scratch.remove();
  }
}

async function startReplicas(plane: ControlPlane, options: RunOptions, signal: AbortSignal): Promise<Replica[]> {
  const args = [
    `--leader-elect-lease-duration=${leaseMsOf(options)}ms`,
    `--leader-elect-renew-deadline=${leaseMsOf(options) * 0.8}ms`,
    '--leader-elect-retry-period=1s',
    `--node-monitor-grace-period=${GRACE_MS}ms`,
    '--node-monitor-period=1s',
    '--node-eviction-rate=5',
  ];
  const manager = { program: options.program, values: { controllers: '*' }, args, env: ALLOCATOR_ENV };
  const replicas = await Promise.all(Array.from({ length: REPLICAS }, () => Replica.start(plane, manager, signal)));
  await eventually(() => Promise.all(replicas.map(({ process }) => process.ready())), { timeoutMs: 180_000 });
  return replicas;
}

async function injectFaults(
  plane: ControlPlane,
  replicas: readonly Replica[],
  workload: Workload,
  options: RunOptions,
  timeline: string[],
): Promise<SoakResult[]> {
  const calm = new AbortController();
  const endAt = Date.now() + options.durationMs;
  const runLane = async (steps: readonly Step[]): Promise<void> => {
    for (const [index, step] of steps.entries()) {
      await pause(step.afterMs, calm.signal);
      // Restarts take time that the schedule cannot know.
      if (calm.signal.aborted || (index > 0 && Date.now() > endAt)) return;
      const fitting = replicas.filter(({ isLeading }) => isLeading === (step.target === 'leader'));
      const candidates = fitting.length > 0 ? fitting : replicas;
      const replica = candidates[Math.floor(step.choice * candidates.length)] as Replica;
      const role = `replica-${replicas.indexOf(replica)} (${replica.isLeading ? 'leader' : 'standby'})`;
      const where = /^(outage|restart|pause|close-window)/.test(step.kind) ? '' : ` on ${role}`;
      const line = `${new Date().toISOString().slice(11, 23)} ${step.kind}${where}, ${step.forMs} ms`;
      timeline.push(line);
      options.log(line);
      await FAULTS[step.kind]({ plane, workload, replica }, step);
    }
  };
  const lanes = planSchedule({ ...options, leaseMs: leaseMsOf(options), graceMs: GRACE_MS });
  const sampled = options.isSoak ? replicas : [];
  const [soaks] = await Promise.all([
    Promise.all(sampled.map((replica, index) => watchUsage(replica, `replica-${index}`, calm.signal))),
    workload.strandOneNode(calm.signal),
    workload.keepReleasing(AbortSignal.any([calm.signal, AbortSignal.timeout(options.durationMs)])),
    Promise.all([...lanes.map(runLane), pause(options.durationMs, calm.signal)]).finally(() => calm.abort()),
  ]);
  return soaks;
}

/** Tells when a write reached its replica's proxy. */
function departures(replicas: readonly Replica[]): (write: Write) => number {
  const sent = replicas.flatMap(({ proxy }) => proxy.seen({ write: true }));
  return ({ replica, path: urlPath, receivedAt }) =>
    sent.findLast((it) => it.time <= receivedAt && it.path === urlPath && replicaOf(it.userAgent) === replica)?.time ??
    receivedAt;
}

/** Tells when the updater last asked for the DaemonSet before a write. No decision may be older than a lease. */
function decisions(replicas: readonly Replica[], leaseMs: number): (write: Write) => number {
  const looks = replicas
    .flatMap(({ proxy }) => proxy.seen({ method: 'GET', path: '/daemonsets/' }))
    .filter(({ userAgent }) => userAgent.endsWith('/daemon-pod-updater-controller'));
  return ({ replica, receivedAt }) => {
    const look = looks.findLast((it) => it.time <= receivedAt && replicaOf(it.userAgent) === replica);
    return Math.max(look?.time ?? 0, receivedAt - leaseMs);
  };
}

function summarize(history: History, timeline: readonly string[], auditLog: string): string {
  return [
    `${timeline.length} faults`,
    `${history.releases.length - 1} releases`,
    `${history.deletions.length} deletions`,
    `${history.orders.filter((it, index, all) => it.says?.isHalted && !all[index - 1]?.says?.isHalted).length} halts`,
    `${history.blames.length} taints and expiries`,
    `${countLeaders(history)} leaders`,
    `${(statSync(auditLog).size / 1e6).toFixed(1)} MB of audit log`,
  ].join(', ');
}

function keepEvidence(auditLog: string, replicas: readonly Replica[], record: object): string {
  const dir = mkdtempSync(path.join(tmpdir(), 'yurt-chaos-evidence-'));
  copyFileSync(auditLog, path.join(dir, 'audit.log'));
  writeFileSync(path.join(dir, 'run.json'), JSON.stringify(record, undefined, 1));
  for (const [index, { lives }] of replicas.entries()) {
    writeFileSync(path.join(dir, `replica-${index}.log`), lives.map(({ child }) => child.stderr).join(''));
  }
  return dir;
}
