import { CachedNodes, CachedPods, YurtStaticSets, type CachedPod, type YurtStaticSet } from '@yurt/apis';
import {
  ifUnchanged,
  ignoreNotFound,
  isTerminating,
  keyOf,
  mergePatch,
  messageOf,
  Pods,
  ApiError,
  isAlreadyExists,
  isConflict,
} from '@yurt/kube';
import { attemptAll, failuresOf, type Context, type Requeue } from '@yurt/runtime';
import { nodeServantImageFlag } from './flags.ts';
import type { Memories } from './memory.ts';
import { hashOn } from './names.ts';
import type { Pass } from './pass.ts';
import { planPass, type Plan } from './plan.ts';
import { problemOf } from './problems.ts';
import { publish, withdraw } from './publish.ts';
import { startRound } from './round.ts';
import { mirrorPodsOf, setKeyOfPod, surveyStaticPods, type Worker } from './survey.ts';
import { runsTemplate } from './template.ts';

/** How many pods one run reads or marks, so that a change to the set does not wait for a whole fleet. */
const BATCH = 250;
const CATCH_UP: Requeue = { afterMs: 2000 };

export async function reconcile(set: YurtStaticSet, context: Context<Memories>): Promise<Requeue | void> {
  const { cache, events, state } = context;
  if (isTerminating(set)) return withdraw(set, context);
  const problem = problemOf(set);
  if (problem)
    return events.warnOnce(YurtStaticSets, set, 'InvalidSpec', `Nothing is done until this is corrected: ${problem}`);

  try {
    const pods = cache.of(CachedPods).by(setKeyOfPod, keyOf(set));
    return await run({ ...context, set, pods, memory: state.of(set) });
  } catch (error) {
    // A quota or a pod security level would otherwise stall the rollout with no sign on the set.
    const refusal = failuresOf(error).find(
      (one) => one instanceof ApiError && one.status < 500 && !isConflict(one) && !isAlreadyExists(one),
    );
    if (refusal) events.warnOnce(YurtStaticSets, set, 'RequestRefused', messageOf(refusal));
    throw error;
  }
}

async function run(pass: Pass): Promise<Requeue | void> {
  const { set, pods, memory, cache, client, flags } = pass;
  const hash = await publish(pass);
  if (hash === undefined) return CATCH_UP;
  if (!(await judgeUnhashed(pass))) return { afterMs: 0 };

  const matches = (pod: CachedPod): boolean => memory.verdicts.get(pod.metadata.uid) === true;
  const plan = planPass(set, surveyStaticPods(set, hash, pods, cache.of(CachedNodes), matches), Date.now());
  reportFailures(pass, plan.failed);

  const tasks = podWrites(pass, plan);
  let next: Requeue | undefined;
  if (plan.round.length > 0) {
    tasks.unshift(async () => {
      if (!(await startRound(pass, hash, flags.get(nodeServantImageFlag)))) next = CATCH_UP;
    });
  }
  if (plan.status) {
    const patch = mergePatch(ifUnchanged(set, { status: plan.status }));
    tasks.unshift(() => client.patch(YurtStaticSets, set, patch, { subresource: 'status' }).catch(ignoreNotFound));
  }
  await attemptAll(tasks);
  return next;
}

/** The cache has no pod specs, so a mirror pod without a hash is read once. False while some are left. */
async function judgeUnhashed({ set, pods, memory, client }: Pass): Promise<boolean> {
  const verdicts = new Map<string, boolean>();
  const undecided: CachedPod[] = [];
  for (const pod of mirrorPodsOf(set, pods)) {
    if (hashOn(pod) !== undefined) continue;
    const verdict = memory.verdicts.get(pod.metadata.uid);
    if (verdict === undefined) undecided.push(pod);
    else verdicts.set(pod.metadata.uid, verdict);
  }
  memory.verdicts = verdicts;
  await attemptAll(
    undecided.slice(0, BATCH).map((pod) => async () => {
      // A pod that has gone since is outdated, and no worker starts for it: a round reads its pods again.
      const whole = await client.find(Pods, pod);
      verdicts.set(pod.metadata.uid, whole !== undefined && runsTemplate(set, whole));
    }),
  );
  return undecided.length <= BATCH;
}

/** One batch. Its arrival in the cache starts the run that writes the next. */
function podWrites({ client, memory: { written, refused } }: Pass, { spent, marks }: Plan): (() => Promise<unknown>)[] {
  const writes = [
    ...spent.map(({ pod }) => ({
      pod,
      send: () => client.delete(Pods, pod, { preconditions: { uid: pod.metadata.uid } }),
    })),
    ...marks.map(({ pod, patch }) => ({ pod, send: () => client.patch(Pods, pod, patch, { subresource: 'status' }) })),
  ];
  return writes
    .filter(({ pod }) => !written.has(pod))
    .sort((a, b) => Number(refused.has(a.pod)) - Number(refused.has(b.pod)))
    .slice(0, BATCH)
    .map(({ pod, send }) => async () => {
      // Until it is through, so that one which keeps failing goes behind the rest.
      refused.add(pod);
      await send().catch(ignoreNotFound);
      written.add(pod);
    });
}

function reportFailures({ set, events }: Pass, [first, ...others]: readonly Worker[]): void {
  if (!first) return;
  const more = others.length > 0 ? `, as did ${others.length} more` : '';
  const message = `Worker ${first.pod.metadata.name} failed on node ${first.node}${more}. No other starts until the failed ones are deleted or the template changes`;
  events.warnOnce(YurtStaticSets, set, 'YurtStaticSet Upgrade Failed', message);
}
