import { CachedPods, daemonSetUidOf } from '@yurt/apis';
import { isTerminating, type DaemonSet } from '@yurt/kube';
import { templateOf } from '@yurt/revisions';
import { attemptAll, type Context, type Requeue } from '@yurt/runtime';
import { deletePods, inheritDeletions } from './deleter.ts';
import type { Memories, Memory } from './memories.ts';
import { newsOf, newsOfRollback } from './news.ts';
import { makePass, nextPass, type Pass } from './pass.ts';
import { requestPulls } from './puller.ts';
import { announce } from './reporter.ts';
import { storedState } from './rules/state.ts';
import { hasState, isStored, readLive, type Transition } from './state-keeper.ts';

/** A pass reads every pod, and a large rollout changes one every few milliseconds, so its passes are spaced out. */
const LARGE_FLEET = 500;
const LARGE_FLEET_REST_MS = 250;

export async function reconcile(daemonSet: DaemonSet, context: Context<Memories>): Promise<Requeue | void> {
  const { cache, client, state: memories } = context;
  if (isTerminating(daemonSet)) return memories.forget(daemonSet);
  const memory = memories.recall(daemonSet);

  const restMs = (memory.restUntil ?? 0) - performance.now();
  if (restMs > 0) return { afterMs: restMs };
  const isLarge = cache.of(CachedPods).count(daemonSetUidOf, daemonSet.metadata.uid) >= LARGE_FLEET;
  memory.restUntil = isLarge ? performance.now() + LARGE_FLEET_REST_MS : undefined;

  await memory.keeper.catchUp(daemonSet, client);
  let pass = makePass(daemonSet, memory, cache);
  memory.problems.report(daemonSet, pass.plan?.nodes ?? [], context);
  if (!pass.plan) return letGo(pass, memory, context);
  memories.metrics.record(daemonSet, pass.plan);

  if (!transitionOf(pass, context) && hasWork(pass)) {
    if (pass.plan.deletions.length > 0 && !memory.inherited) {
      await inheritDeletions(daemonSet, memory.ledger, context);
      memory.inherited = true;
    }
    // Pods and nodes move on during these reads, and the live status is the better one.
    pass = makePass(await readLive(daemonSet, client), memory, cache);
  }

  // Nothing is done on a decision that a new leader would not find. The write's arrival starts the next pass.
  const transition = transitionOf(pass, context);
  if (transition) await memory.keeper.store(daemonSet, transition, client);
  else await act(pass, memory, context);
  return nextPass(pass, memory);
}

function hasWork({ plan, marks }: Pass): boolean {
  return marks.length > 0 || Boolean(plan?.deletions.length || plan?.pulls.length);
}

/** A halt is stored before the rollback that it leads to, so that both are announced. */
function transitionOf({ fleet, plan }: Pass, context: Context<unknown>): Transition | undefined {
  const { daemonSet, history, now } = fleet;
  if (!plan) return undefined;
  const { state, rollback } = plan;
  if (!isStored(daemonSet, state)) {
    const news = newsOf(storedState(daemonSet), plan, history, now);
    return { state, announce: () => announce(daemonSet, news, context) };
  }
  if (!rollback) return undefined;
  const news = newsOfRollback(rollback, plan);
  // A revision holds its template as a strategic patch, whose directive is no field.
  const template = { ...templateOf(rollback.revision), $patch: undefined };
  return { state: rollback.state, template, announce: () => announce(daemonSet, news, context) };
}

async function act({ fleet, plan, marks }: Pass, memory: Memory, context: Context<unknown>): Promise<void> {
  const { daemonSet, history } = fleet;
  const client = context.client.with({ fence: memory.keeper.fenceFor(daemonSet, context.cache) });
  const fenced = { ...context, client };
  const doomed = new Set(memory.inherited ? plan?.deletions : []);
  const lasting = marks.filter(({ pod }) => !doomed.has(pod));
  await attemptAll([
    () => deletePods(daemonSet, [...doomed], memory.ledger, fenced),
    () => requestPulls(daemonSet, plan?.pulls ?? [], history.version, fenced),
    () => memory.marker.write(lasting, client),
  ]);
}

/** Takes back all that we put on a DaemonSet that is no longer managed, and on its pods. */
async function letGo(pass: Pass, memory: Memory, context: Context<Memories>): Promise<void> {
  const { client, state: memories } = context;
  const { daemonSet } = pass.fleet;
  memories.metrics.remove(daemonSet);
  if (hasState(daemonSet)) return memory.keeper.erase(daemonSet, client);
  if (hasWork(pass)) {
    await readLive(daemonSet, client);
    return act(pass, memory, context);
  }
  // Its deletion will not wake us.
  if (memory.problems.isSilent) memories.forget(daemonSet);
}
