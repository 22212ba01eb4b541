import { CachedNodes, CachedPods, YurtStaticSets, type CachedPod } from '@yurt/apis';
import { ApiError, ConfigMaps, isAlreadyExists, Pods, ref } from '@yurt/kube';
import { attemptAll } from '@yurt/runtime';
import { planData } from './config-map.ts';
import { configMapOf, hashOn } from './names.ts';
import type { Pass } from './pass.ts';
import { planRound } from './plan.ts';
import { isCurrent } from './publish.ts';
import { isWorkerOf, surveyStaticPods, type Mirror } from './survey.ts';
import { workerFor, type Assignment } from './worker.ts';

/**
 * Starts the round that the cache calls for, if the API server calls for it too. The cache may lack the last round,
 * ours or another leader's, and a worker restarts what keeps its node connected. False if the cache must catch up.
 */
export async function startRound(pass: Pass, hash: string, image: string): Promise<boolean> {
  const { set, pods, memory, cache, client } = pass;
  const known = [...pods.filter((pod) => !isWorkerOf(set, pod)), ...(await liveWorkers(pass))];
  const matches = (pod: CachedPod): boolean => memory.verdicts.get(pod.metadata.uid) ?? true;
  const survey = surveyStaticPods(set, hash, known, cache.of(CachedNodes), matches);
  const present = new Set(survey.mirrors.map(({ node }) => node));
  for (const node of memory.refusedNodes) if (!present.has(node)) memory.refusedNodes.delete(node);
  const round = planRound(set, survey, memory.refusedNodes);
  if (round.length === 0 || !(await areUnchanged(pass, round))) return false;

  const configMap = await client.find(ConfigMaps, configMapOf(set));
  if (planData(set, hash, configMap) || !(await isCurrent(pass))) return false;
  await attemptAll(
    round.map(
      ({ node }) =>
        () =>
          startWorker(pass, { set, node, hash, image }),
    ),
  );
  return true;
}

async function startWorker({ set, client, events, memory }: Pass, assignment: Assignment): Promise<void> {
  const { node } = assignment;
  const worker = workerFor(assignment);
  memory.refusedNodes.delete(node);
  try {
    await client.create(Pods, worker);
  } catch (error) {
    if (isAlreadyExists(error)) {
      const holder = await client.find(Pods, ref(worker.metadata.name ?? '', set.metadata.namespace));
      if (!holder || isWorkerOf(set, holder)) throw error;
      const message = `Node ${node} gets no worker until pod ${holder.metadata.name}, which is not this set's, is deleted`;
      events.warnOnce(YurtStaticSets, set, 'WorkerNameTaken', message);
    }
    // After any other failure the worker may yet appear, so its node keeps its place.
    if (error instanceof ApiError && error.status < 500) memory.refusedNodes.add(node);
    throw error;
  }
}

async function liveWorkers({ set, client }: Pass): Promise<CachedPod[]> {
  // Workers have no labels, but few other pods never restart.
  const scope = { namespace: set.metadata.namespace, fieldSelector: 'spec.restartPolicy=Never' };
  const workers: CachedPod[] = [];
  for await (const { items } of client.mapPages(Pods, scope, CachedPods.subset)) {
    workers.push(...items.filter((pod) => isWorkerOf(set, pod)));
  }
  return workers;
}

async function areUnchanged({ client }: Pass, round: readonly Mirror[]): Promise<boolean> {
  let unchanged = true;
  await attemptAll(
    round.map(({ pod }) => async () => {
      const live = await client.find(Pods, pod);
      if (live?.metadata.uid !== pod.metadata.uid || hashOn(live) !== hashOn(pod)) unchanged = false;
    }),
  );
  return unchanged;
}
