import { POD_NEED_UPGRADE, type CachedNode, type CachedPod, type YurtStaticSet } from '@yurt/apis';
import { compareNames, conditionOf, type ConfigMap } from '@yurt/kube';
import {
  chooseHash,
  HASH_ANNOTATION,
  isOta,
  problemOf,
  roundSizeOf,
  surveyStaticPods,
  type Mirror,
  type Worker,
} from '@yurt/yurt-static-set';
import { groupBy } from '../lists.ts';
import { abridge } from '../output.ts';
import type { Row } from '../rollout/render.ts';
import type { Demands, Outcome, Verdict } from '../rollout/report.ts';
import { concludeFrom, progressing, tally } from '../rollout/tally.ts';

export interface StaticSetLists {
  /** The set's own, if it exists. */
  readonly configMaps: readonly ConfigMap[];
  readonly pods: readonly CachedPod[];
  readonly nodes: readonly CachedNode[];
}

export interface StaticNodeRow extends Row {
  readonly node: string;
  readonly hash?: string;
  readonly worker?: string;
}

export interface StaticSetReport extends Outcome {
  readonly mode: 'AdvancedRollingUpdate' | 'OTA';
  readonly hash?: string;
  readonly maxUnavailable?: number;
  readonly nodes: readonly StaticNodeRow[];
}

const MAX_NAMED = 5;

export function reportStaticSet(
  seen: StaticSetLists & { readonly set: YurtStaticSet },
  demands: Demands = {},
): StaticSetReport {
  const { set, pods } = seen;
  const { name, namespace } = set.metadata;
  const [configMap] = seen.configMaps;
  const mode = isOta(set) ? 'OTA' : 'AdvancedRollingUpdate';
  const message = problemOf(set);
  if (message)
    return { name, namespace, mode, phase: 'blocked', blockedBy: 'spec', message, counts: tally([]), nodes: [] };

  const { hash } = chooseHash(set, configMap, pods);
  const survey = surveyStaticPods(set, hash, pods, new Map(seen.nodes.map((node) => [node.metadata.name, node])));
  const failed = survey.workers.filter(({ state }) => state === 'failed').map(({ node }) => node);
  const maxUnavailable = isOta(set) ? undefined : roundSizeOf(set, survey.counts.totalNumber);
  const paused = maxUnavailable === 0 && survey.counts.totalNumber > 0;

  const whyWaiting = ({ pod }: Mirror): string => {
    if (mode === 'OTA') {
      const isOffered = conditionOf(pod, POD_NEED_UPGRADE)?.status === 'True';
      return isOffered ? 'the update is on offer to its owner' : 'the update is not on offer yet';
    }
    if (failed.length > 0) return 'the rollout is halted';
    return paused ? 'maxUnavailable is 0' : 'it waits for a later round';
  };
  const judge = (mirror: Mirror | undefined, worker: Worker | undefined): Row => {
    if (worker?.state === 'failed') return { state: 'updating', failed: true, reason: 'its worker failed' };
    if (!(mirror ?? worker)?.nodeReady) {
      const round = worker ? '; its worker holds up the next round' : '';
      return { state: 'deferred', reason: mirror?.upToDate ? `offline, with the new pod${round}` : `offline${round}` };
    }
    // Until its worker has succeeded, a node may yet go back to the old manifest.
    if (worker || !mirror) return { state: 'updating', reason: 'its worker is at work' };
    if (!mirror.upToDate) return { state: 'waiting', reason: whyWaiting(mirror) };
    return mirror.ready ? { state: 'updated' } : { state: 'updating', reason: 'the new pod is not ready' };
  };

  const mirrors = new Map(survey.mirrors.map((mirror) => [mirror.node, mirror]));
  const workers = groupBy(
    survey.workers.filter(({ state }) => state === 'running' || state === 'failed'),
    ({ node }) => node,
  );
  const nodes = [...new Set([...mirrors.keys(), ...workers.keys()])].sort(compareNames).map((node): StaticNodeRow => {
    const mirror = mirrors.get(node);
    const worker = workers.get(node)?.find(({ state }) => state === 'failed') ?? workers.get(node)?.[0];
    const its = mirror?.pod.metadata.annotations?.[HASH_ANNOTATION];
    return { node, ...judge(mirror, worker), hash: its, worker: worker?.pod.metadata.name };
  });

  const counts = tally(nodes);
  const conclude = (): Verdict => {
    if (failed.length > 0) {
      return { phase: 'blocked', blockedBy: 'halt', message: `the update failed on ${abridge(failed, MAX_NAMED)}` };
    }
    // The Go manager sets no observedGeneration, but both publish the manifest before they do anything else.
    if (configMap?.metadata.annotations?.[HASH_ANNOTATION] !== hash) {
      return progressing('the manager has not seen the latest change yet');
    }
    if (counts.total > 0) return concludeFrom(counts, 'node', demands);
    return { phase: 'finished', message: 'no node runs this static pod' };
  };
  return { name, namespace, mode, hash, maxUnavailable, ...conclude(), paused, counts, nodes };
}
