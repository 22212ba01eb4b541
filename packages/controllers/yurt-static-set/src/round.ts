import { CachedNodes, CachedPods, type CachedPod } from '@yurt/apis';
import { ConfigMaps, Pods } from '@yurt/kube';
import { attemptAll } from '@yurt/runtime';
import { planData } from './config-map.ts';
import { configMapOf, hashOn } from './names.ts';
import type { Pass } from './pass.ts';
import { planRound } from './plan.ts';
import { isCurrent } from './publish.ts';
import { isWorkerOf, surveyStaticPods, type Mirror } from './survey.ts';
import { workerFor } from './worker.ts';

/**
 * Starts the round that the cache calls for, if the API server calls for it too. The cache may lack the last round,
 * ours or another leader's, and a worker restarts what keeps its node connected. False if the cache must catch up.
 */
export async function startRound(pass: Pass, hash: string, image: string): Promise<boolean> {
  const { set, pods, memory, cache, client } = pass;
  const known = [...pods.filter((pod) => !isWorkerOf(set, pod)), ...(await liveWorkers(pass))];
  const matches = (pod: CachedPod): boolean => memory.verdicts.get(pod.metadata.uid) ?? true;
  const round = planRound(set, surveyStaticPods(set, hash, known, cache.of(CachedNodes), matches));
  if (round.length === 0 || !(await areUnchanged(pass, round))) return false;

  const configMap = await client.find(ConfigMaps, configMapOf(set));
  if (planData(set, hash, configMap) || !(await isCurrent(pass))) return false;
  await attemptAll(
    round.map(
      ({ node }) =>
        () =>
          client.create(Pods, workerFor({ set, node, hash, image })),
    ),
  );
  return true;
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
