import { strategyOf } from '@yurt/apis';
import { planRollout, problemOf, type NodeStanding, type Policy, type RolloutPlan } from '@yurt/daemon-pod-updater';
import { formatDuration, toTime } from '@yurt/kube';
import { groupBy } from '../lists.ts';
import { blockersOf, notesOf, windowMistakesOf } from './caveats.ts';
import { modeOf, type Mode } from './mode.ts';
import type { Sighting } from './observe.ts';
import { haltOf } from './report.ts';

export interface WaveForecast {
  readonly wave: number;
  /** Absent for the last, which takes the rest. */
  readonly selector?: string;
  readonly nodes: number;
  readonly offline: number;
  readonly toGo: number;
  readonly open: boolean;
}

export interface WindowForecast {
  readonly window: string;
  readonly source: string;
  readonly nodes: number;
  readonly state: 'open' | 'shut' | 'malformed';
  readonly opensAt?: string;
}

/** Nodes that go together. */
export interface Step {
  readonly step: number;
  readonly wave: number;
  /** When their window next opens, if it is shut. */
  readonly notBefore?: string;
  readonly nodes: readonly string[];
}

/** What `rollout plan` knows. This is also its JSON output. */
export interface Forecast {
  readonly name: string;
  readonly namespace?: string;
  readonly mode: Mode;
  /** No pod is outdated, so this is about a template that is yet to come. */
  readonly hypothetical: boolean;
  readonly settings: {
    readonly maxUnavailable?: number;
    readonly maxUnavailablePerPool?: string;
    readonly maxFailures?: string;
    readonly onFailure: 'halt' | 'rollback';
    readonly progressDeadline: string;
    readonly soak: string;
    /** Absent without pre-pulls. */
    readonly maxPulls?: number;
  };
  readonly waves: readonly WaveForecast[];
  readonly windows: readonly WindowForecast[];
  readonly steps: readonly Step[];
  /** Outdated and offline. */
  readonly deferred: readonly string[];
  /** Malformed annotations. */
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
}

const isOutdated = ({ revision }: NodeStanding): boolean => revision === 'outdated';
const isOffline = ({ state }: NodeStanding): boolean => state === 'offline';

export function forecastRollout(present: Sighting): Forecast {
  const { daemonSet, history, pods, now } = present;
  const hypothetical = !pods.some((pod) => history.judge(pod) === 'outdated');
  const sighting = hypothetical ? withNewTemplate(present) : present;
  const plan = planRollout(sighting);
  const { policy } = plan;
  const isRolling = strategyOf(daemonSet) !== 'OTA';
  const outdated = plan.nodes.filter(isOutdated);
  const waves = wavesOf(plan);
  const blockers = blockersOf(daemonSet);
  const due = outdated.filter((node) => !isOffline(node) && !node.window?.mistake);
  return {
    name: daemonSet.metadata.name,
    namespace: daemonSet.metadata.namespace,
    mode: modeOf(daemonSet),
    hypothetical,
    settings: {
      ...(isRolling && { maxUnavailable: plan.allowed, maxUnavailablePerPool: amountOf(policy.maxUnavailablePerPool) }),
      maxFailures: amountOf(policy.maxFailures),
      onFailure: policy.rollsBack ? 'rollback' : 'halt',
      progressDeadline: formatDuration(policy.progressDeadlineMs),
      soak: formatDuration(policy.soakMs),
      maxPulls: policy.prePull ? policy.maxPulls : undefined,
    },
    waves,
    windows: windowsOf(outdated, now),
    steps: blockers.length > 0 ? [] : stepsOf(due, now, isRolling ? plan.rooms : undefined),
    deferred: outdated.filter(isOffline).map(({ node }) => node),
    errors: [...blockers, ...windowMistakesOf(outdated)],
    warnings: warningsOf(sighting, plan, waves),
    notes: notesOf(sighting, plan),
  };
}

/** The fleet just after a release that no node has. */
function withNewTemplate(sighting: Sighting): Sighting {
  const { daemonSet, history } = sighting;
  const template = { ...daemonSet.spec?.template, metadata: { name: 'hypothetical' } };
  return {
    ...sighting,
    daemonSet: { ...daemonSet, spec: daemonSet.spec && { ...daemonSet.spec, template } },
    history: { owned: history.owned, matching: [], version: 'hypothetical', judge: () => 'outdated' },
  };
}

function amountOf(value: Policy['maxFailures']): string | undefined {
  return value && `${value.amount}${value.unit === 'percent' ? '%' : ''}`;
}

function wavesOf({ nodes, policy, waves }: RolloutPlan): WaveForecast[] {
  const byWave = groupBy(nodes, ({ wave }) => wave);
  return Array.from({ length: waves.total }, (_, index) => {
    const members = byWave.get(index) ?? [];
    return {
      wave: index + 1,
      selector: policy.waves[index]?.text,
      nodes: members.length,
      offline: members.filter(isOffline).length,
      toGo: members.filter(isOutdated).length,
      open: index < waves.open,
    };
  });
}

function windowsOf(nodes: readonly NodeStanding[], now: number): WindowForecast[] {
  const windows = nodes.flatMap(({ window }) => window ?? []).sort((a, b) => Number(!a.mistake) - Number(!b.mistake));
  return [...groupBy(windows, ({ source }) => source).values()].flatMap(({ 0: first, length }) => {
    if (!first) return [];
    const { text, source, mistake, opensAt } = first;
    const state = mistake ? 'malformed' : opensAt > now ? 'shut' : 'open';
    return { window: text, source, nodes: length, state, opensAt: state === 'shut' ? toTime(opensAt) : undefined };
  });
}

/** The order if every update takes equally long: by wave, then by window, and within the budgets by name. */
function stepsOf(nodes: readonly NodeStanding[], now: number, rooms?: RolloutPlan['rooms']): Step[] {
  const startOf = ({ window }: NodeStanding): number => Math.max(now, window?.opensAt ?? now);
  const ordered = nodes.toSorted((a, b) => a.wave - b.wave || startOf(a) - startOf(b));
  const groups = groupBy(ordered, (node) => `${node.wave} ${startOf(node)}`).values();
  return [...groups]
    .flatMap((group) => (rooms ? batchesOf(group, rooms) : [group]))
    .flatMap((batch, index) => {
      const [first] = batch;
      if (!first) return [];
      const notBefore = startOf(first) > now ? toTime(startOf(first)) : undefined;
      return { step: index + 1, wave: first.wave + 1, notBefore, nodes: batch.map(({ node }) => node) };
    });
}

function batchesOf(nodes: readonly NodeStanding[], rooms: RolloutPlan['rooms']): NodeStanding[][] {
  // Broken pods need no room, but take it from the others.
  const batches = [nodes.filter(({ state }) => state === 'down')];
  const earliest = new Map<string | undefined, number>();
  let firstWithRoom = 0;
  const isFull = (batch: readonly NodeStanding[] = []): boolean => batch.length >= Math.max(1, rooms.fleet.allowed);
  for (const node of nodes.filter(({ state }) => state !== 'down')) {
    const limit = node.pool === undefined ? undefined : rooms.pools.get(node.pool)?.allowed;
    const fits = (batch: readonly NodeStanding[] = []): boolean =>
      !isFull(batch) && (!limit || batch.filter(({ pool }) => pool === node.pool).length < limit);
    while (isFull(batches[firstWithRoom])) firstWithRoom++;
    let index = Math.max(firstWithRoom, earliest.get(node.pool) ?? 0);
    while (!fits(batches[index])) index++;
    earliest.set(node.pool, index);
    (batches[index] ??= []).push(node);
  }
  return batches;
}

function warningsOf(sighting: Sighting, plan: RolloutPlan, waves: readonly WaveForecast[]): string[] {
  const halt = haltOf(sighting, plan);
  const problem = problemOf(sighting.daemonSet);
  const ofWaves = waves.map(({ wave, selector, nodes, offline }) => {
    const isGate = wave === 1 && plan.waves.open === 1;
    if (selector === undefined) return undefined;
    if (nodes === 0) return `wave ${wave} (${selector}) matches no node${isGate ? ', so no other wave can open' : ''}`;
    return isGate && offline === nodes && 'every canary is offline, so no other wave can open';
  });
  return [
    plan.policy.paused && 'the rollout is paused; nothing starts until it is resumed',
    halt && `the rollout is halted: ${halt}`,
    plan.policy.ignoresWindows && 'maintenance windows are ignored',
    problem?.reason === 'ZeroMaxUnavailable' && problem.message,
    ...ofWaves,
  ].filter((warning) => typeof warning === 'string');
}
