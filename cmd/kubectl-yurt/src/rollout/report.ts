import { isNodeReady, strategyOf, type CachedPod, type UpdateStrategy } from '@yurt/apis';
import { planRollout, problemOf, type Fleet, type NodeVerdict, type RolloutPlan } from '@yurt/daemon-pod-updater';
import type { DaemonSet } from '@yurt/kube';
import { otaStateOf, type OtaState } from '@yurt/ota';
import { hashOf } from '@yurt/revisions';
import { counted } from '../output.ts';

export type Mode = UpdateStrategy | 'OnDelete' | 'RollingUpdate';

export type Progress =
  /** It runs the present template and is available. */
  | 'updated'
  /** Its pod is being replaced, or the new one is not available yet. */
  | 'updating'
  /** It still has an old pod. */
  | 'waiting'
  /** It is offline, and holds nothing up. */
  | 'deferred';

export interface NodeReport {
  readonly node: string;
  readonly state: Progress;
  readonly reason?: string;
  readonly pod?: string;
  readonly revision?: number;
}

/** What `rollout status` knows. This is also its JSON output. */
export interface RolloutReport {
  readonly name: string;
  readonly namespace?: string;
  readonly mode: Mode;
  readonly revision?: number;
  readonly maxUnavailable?: number;
  readonly phase: 'finished' | 'progressing' | 'blocked';
  readonly message: string;
  /** A mistake in the annotations that does not stop the rollout. */
  readonly warning?: string;
  readonly counts: Readonly<Record<Progress | 'total', number>>;
  readonly nodes: readonly NodeReport[];
}

const OTA_REASONS: Readonly<Record<OtaState, string>> = {
  unmanaged: 'not offered the update yet',
  current: 'not offered the update yet',
  available: 'update offered; waiting for its owner',
  downloading: 'downloading the update',
  downloaded: 'update downloaded; waiting for its owner',
  'download-failed': 'the download failed',
  'download-outdated': 'downloaded an earlier update; must download again',
  updating: 'its pod is being replaced',
};

export function modeOf(daemonSet: DaemonSet): Mode {
  return strategyOf(daemonSet) ?? (daemonSet.spec?.updateStrategy?.type === 'OnDelete' ? 'OnDelete' : 'RollingUpdate');
}

/** Puts the updater's own survey and plan into an operator's words. */
export function reportRollout(fleet: Fleet, { requireAll = false } = {}): RolloutReport {
  const { daemonSet, history } = fleet;
  const mode = modeOf(daemonSet);
  const plan = planRollout(fleet);
  const problem = problemOf(daemonSet);
  const isStuck = problem?.reason === 'InvalidUpdateStrategy' || problem?.reason === 'InvalidMaxUnavailable';
  const whyOld = isStuck ? () => 'the rollout is blocked' : waitingReasons(mode, plan);
  const numbers = new Map(history.owned.map((revision) => [hashOf(revision), revision.revision]));

  // The pod of a removed node is only waiting to be collected.
  const nodes = plan.nodes
    .filter(({ state }) => state !== 'removed')
    .map((verdict): NodeReport => {
      const { node, pod, revision } = verdict;
      const number = revision === 'current' ? history.current?.revision : pod && numbers.get(hashOf(pod));
      return { node, ...progressOf(verdict, fleet, whyOld), pod: pod?.metadata.name, revision: number };
    });
  const count = (state: Progress): number => nodes.filter((node) => node.state === state).length;
  const counts = {
    total: nodes.length + plan.vacant,
    updated: count('updated'),
    updating: count('updating') + plan.vacant,
    waiting: count('waiting'),
    deferred: count('deferred'),
  };

  const blocker = isStuck && counts.waiting > 0 ? problem.message : undefined;
  return {
    name: daemonSet.metadata.name,
    namespace: daemonSet.metadata.namespace,
    mode,
    revision: history.current?.revision,
    maxUnavailable: mode === 'AdvancedRollingUpdate' && !isStuck ? plan.allowed : undefined,
    ...(blocker ? { phase: 'blocked', message: blocker } : conclude(daemonSet, counts, plan.vacant, requireAll)),
    warning: blocker ? undefined : problem?.message,
    counts,
    nodes,
  };
}

function conclude(
  { metadata, status }: DaemonSet,
  { total, updated, updating, waiting, deferred }: RolloutReport['counts'],
  vacant: number,
  requireAll: boolean,
): Pick<RolloutReport, 'phase' | 'message'> {
  const progressing = (message: string) => ({ phase: 'progressing', message }) as const;
  const finished = (message: string) => ({ phase: 'finished', message }) as const;

  if ((status?.observedGeneration ?? 0) < (metadata.generation ?? 0)) {
    return progressing('Kubernetes has not seen the latest change yet');
  }
  if (updating + waiting > 0) {
    return progressing(`${counted(updating + waiting, 'node')} to go${vacant ? `, ${vacant} without a pod` : ''}`);
  }
  if (total === 0) return finished('no node is meant to run it');
  if (deferred === 0) return finished('every node is up to date');
  // With nobody online, nothing shows that the release works. It may be what took them offline.
  if (updated === 0) return progressing('every node is offline');
  return requireAll
    ? progressing(`${counted(deferred, 'offline node')} to go`)
    : finished(`every online node is up to date; ${counted(deferred, 'offline node')} deferred`);
}

function progressOf(
  { node, state, pod, revision }: NodeVerdict,
  fleet: Fleet,
  whyOld: (pod: CachedPod) => string,
): Pick<NodeReport, 'state' | 'reason'> {
  if (state === 'offline') {
    const link = isNodeReady(fleet.nodes.get(node)) ? 'back online, but still tainted' : 'offline';
    return { state: 'deferred', reason: revision === 'current' ? `${link}; already given the new pod` : link };
  }
  if (!pod) return { state: 'updating', reason: 'its pod is being replaced' };
  if (revision === 'undecided') return { state: 'waiting', reason: 'the new revision is not recorded yet' };
  if (revision === 'outdated') return { state: 'waiting', reason: whyOld(pod) };
  if (state === 'available') return { state: 'updated' };
  if (state === 'settling') return { state: 'updating', reason: 'the new pod works, but is not available yet' };
  const wait = pod.spec?.nodeName
    ? pod.status?.containerStatuses?.find((container) => container.state?.waiting?.reason)?.state?.waiting?.reason
    : 'not scheduled';
  return { state: 'updating', reason: `the new pod is not ready${wait ? `: ${wait}` : ''}` };
}

function waitingReasons(mode: Mode, plan: RolloutPlan): (pod: CachedPod) => string {
  switch (mode) {
    case 'OTA':
      return (pod) => OTA_REASONS[otaStateOf(pod)];
    case 'OnDelete':
      return () => 'updates when someone deletes its pod';
    case 'RollingUpdate':
      return () => 'waiting for Kubernetes to replace its pod';
    case 'AdvancedRollingUpdate': {
      if (plan.hold) return () => 'waiting for Kubernetes to see the change';
      const next = new Set(plan.deletions);
      return (pod) => (next.has(pod) ? 'next to be replaced' : 'waiting for room in the budget');
    }
  }
}
