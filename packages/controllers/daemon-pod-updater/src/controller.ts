import { CachedNodes, CachedPods, daemonSetUidOf, strategyOf, UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import {
  controllerOf,
  ControllerRevisions,
  DaemonSets,
  isTerminating,
  keyOf,
  Pods,
  type ControllerRevision,
  type DaemonSet,
} from '@yurt/kube';
import { historyOf, type History } from '@yurt/revisions';
import {
  allow,
  defineController,
  integerFlag,
  StaleCacheError,
  type CacheReader,
  type Context,
  type Requeue,
} from '@yurt/runtime';
import { deletePods, inheritDeletions } from './deleter.ts';
import { sameIntent } from './intent.ts';
import { Ledger, POLL_MS } from './ledger.ts';
import { Marker } from './marker.ts';
import { planMarks, type Mark } from './marks.ts';
import { planRollout, type RolloutPlan } from './plan.ts';
import { problemOf } from './problems.ts';
import { daemonSetChanged, watches } from './triggers.ts';

/** What this leader remembers of one DaemonSet. */
interface Memory {
  readonly uid: string;
  readonly ledger: Ledger;
  readonly marker: Marker;
  /** Whether the ledger holds what former leaders deleted. */
  inherited: boolean;
  reportedProblem?: string;
  /** On the monotonic clock. */
  restUntil?: number;
}

type Memories = Map<string, Memory>;

interface Plan extends Pick<RolloutPlan, 'deletions' | 'recheckAt'> {
  readonly marks: readonly Mark[];
  readonly madeAt: number;
}

/** A pass reads every pod, and a large rollout changes one every few milliseconds, so its passes are spaced out. */
const LARGE_FLEET = 500;
const LARGE_FLEET_REST_MS = 250;

export const daemonPodUpdater = defineController({
  name: 'daemon-pod-updater-controller',
  aliases: ['daemonpodupdater'],
  summary: 'Rolls DaemonSets out past offline nodes, or offers each node the upgrade (OTA)',
  workers: integerFlag({
    name: 'concurrent-daemonpod-updater-workers',
    default: '3',
    help: 'How many DaemonSets the pod updater works on at once',
  }),
  rbac: [allow(DaemonSets, ['get']), allow(Pods, ['delete']), allow(Pods, ['patch'], { subresource: 'status' })],

  for: DaemonSets,
  only: ({ metadata }) => metadata.annotations?.[UPDATE_STRATEGY_ANNOTATION] !== undefined,
  when: daemonSetChanged,
  watches,

  state: (): Memories => new Map(),
  reconcile,
  gone(daemonSet, { state }) {
    state.delete(keyOf(daemonSet));
  },
});

async function reconcile(daemonSet: DaemonSet, context: Context<Memories>): Promise<Requeue | void> {
  const { cache, client, state } = context;
  const memory = recall(daemonSet, state);
  if (isTerminating(daemonSet)) return;
  report(daemonSet, memory, context);

  const restMs = (memory.restUntil ?? 0) - performance.now();
  if (restMs > 0) return { afterMs: restMs };
  const isLarge = cache.of(CachedPods).count(daemonSetUidOf, daemonSet.metadata.uid) >= LARGE_FLEET;
  memory.restUntil = isLarge ? performance.now() + LARGE_FLEET_REST_MS : undefined;

  const history = historyOf(daemonSet, cache.of(ControllerRevisions).by(controllerUidOf, daemonSet.metadata.uid));
  let plan = makePlan(daemonSet, history, memory, cache);
  if (!strategyOf(daemonSet) && !memory.reportedProblem && plan.marks.length === 0) {
    // Its deletion will not wake us.
    state.delete(keyOf(daemonSet));
    return;
  }

  if (plan.deletions.length > 0 || plan.marks.length > 0) {
    if (plan.deletions.length > 0 && !memory.inherited) {
      await inheritDeletions(daemonSet, memory.ledger, context);
      memory.inherited = true;
    }
    const live = await client.find(DaemonSets, daemonSet);
    if (!live || !sameIntent(live, daemonSet)) throw new StaleCacheError([DaemonSets.plural]);

    // Pods and nodes have moved on during those reads, and the live status is the better one.
    plan = makePlan(live, history, memory, cache);
    const doomed = new Set(memory.inherited ? plan.deletions : []);
    const marks = plan.marks.filter(({ pod }) => !doomed.has(pod));
    await deletePods(live, [...doomed], memory.ledger, context);
    await memory.marker.write(marks, client);
    // A deletion that did not happen leaves room for another, and no change in the cache will say so.
    if (plan.deletions.length > 0) return { afterMs: POLL_MS };
  }

  const recheckAt = Math.min(plan.recheckAt ?? Infinity, memory.ledger.recheckAt(plan.madeAt));
  if (recheckAt < Infinity) return { afterMs: Math.max(0, recheckAt - Date.now()) };
}

function makePlan(daemonSet: DaemonSet, history: History, { ledger, marker }: Memory, cache: CacheReader): Plan {
  const now = Date.now();
  const pods = cache
    .of(CachedPods)
    .by(daemonSetUidOf, daemonSet.metadata.uid)
    // Anyone can name an owner in another namespace.
    .filter(({ metadata }) => metadata.namespace === daemonSet.metadata.namespace);
  const fleet = { daemonSet, history, pods, nodes: cache.of(CachedNodes), now, deletions: ledger.review(pods, now) };
  const rollout = strategyOf(daemonSet) === 'AdvancedRollingUpdate' ? planRollout(fleet) : { deletions: [] };
  return { ...rollout, marks: marker.due(planMarks(fleet)), madeAt: now };
}

function recall(daemonSet: DaemonSet, memories: Memories): Memory {
  const { uid } = daemonSet.metadata;
  const known = memories.get(keyOf(daemonSet));
  if (known?.uid === uid) return known;
  const memory = { uid, ledger: new Ledger(), marker: new Marker(), inherited: false };
  memories.set(keyOf(daemonSet), memory);
  return memory;
}

function report(daemonSet: DaemonSet, memory: Memory, { events, log }: Context<unknown>): void {
  const problem = problemOf(daemonSet);
  if (problem && problem.message !== memory.reportedProblem) {
    log.warn({ problem: problem.message }, 'an annotation needs attention');
    if (problem.reason) events.warning(DaemonSets, daemonSet, problem.reason, problem.message);
  }
  memory.reportedProblem = problem?.message;
}

/** An index. */
function controllerUidOf(revision: ControllerRevision): string | undefined {
  return controllerOf(revision)?.uid;
}
