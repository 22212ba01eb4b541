import { isNodeReady, type CachedPod } from '@yurt/apis';
import type { Fleet, NodeStanding, RolloutPlan } from '@yurt/daemon-pod-updater';
import { formatDuration } from '@yurt/kube';
import { otaStateOf, type OtaState } from '@yurt/ota';
import { counted, formatMoment } from '../output.ts';
import { modeOf, type Mode } from './mode.ts';

// No reason holds an age or a heartbeat's time, so a watch has nothing to print until something happens.

const OTA_REASONS: Readonly<Record<OtaState, string>> = {
  unmanaged: 'not offered the update yet',
  current: 'not offered the update yet',
  held: 'not offered the update yet',
  available: 'update offered; waiting for its owner',
  downloading: 'downloading the update',
  downloaded: 'update downloaded; waiting for its owner',
  'download-failed': 'the download failed',
  'download-outdated': 'downloaded an earlier update; must download again',
  updating: 'its pod is being replaced',
};

const UNMANAGED_REASONS: Partial<Record<Mode, string>> = {
  OnDelete: 'updates when someone deletes its pod',
  RollingUpdate: 'waiting for Kubernetes to replace its pod',
};

/** Gives why a node is not updated. `stop` is what holds every old pod in place, if anything does. */
export function reasonFinder(
  fleet: Fleet,
  plan: RolloutPlan,
  stop?: string,
): (node: NodeStanding) => string | undefined {
  const unmanaged = UNMANAGED_REASONS[modeOf(fleet.daemonSet)];
  const whyOld = unmanaged ? () => unmanaged : waitingReasons(plan);
  return (node) => {
    const { state, pod, revision } = node;
    if (node.failure && !unmanaged) return whyFailed(node, plan) + (node.isAccepted ? ' (accepted)' : '');
    if (state === 'offline') {
      const link = isNodeReady(fleet.nodes.get(node.node)) ? 'back online, but still tainted' : 'offline';
      return revision === 'current' ? `${link}; already given the new pod` : link;
    }
    if (!pod) return 'its pod is being replaced';
    if (revision === 'undecided') return 'the new revision is not recorded yet';
    if (node.standing === 'pulling' && !unmanaged) return 'pulling the new images';
    if (revision === 'outdated') return stop ?? whyOld(node, pod);
    if (state === 'available') return node.awaitsHeartbeat ? 'the new pod works; awaiting a heartbeat' : undefined;
    return state === 'settling'
      ? 'the new pod works, but is not available yet'
      : `the new pod is not ready${troubleOf(pod)}`;
  };
}

function troubleOf(pod: CachedPod | undefined): string {
  if (pod && !pod.spec?.nodeName) return ': not scheduled';
  const reason = pod?.status?.containerStatuses?.map(({ state }) => state?.waiting?.reason).find(Boolean);
  return reason ? `: ${reason}` : '';
}

export function whyFailed({ failure, state, pod }: NodeStanding, { policy }: RolloutPlan): string {
  if (failure?.cause === 'pull') return 'the new images could not be pulled';
  if (failure?.cause === 'deadline') {
    return `no new pod was available within ${formatDuration(policy.progressDeadlineMs)}${troubleOf(pod)}`;
  }
  return state === 'offline'
    ? 'went offline during its update'
    : 'went offline during its update; back, but its pod is not available yet';
}

function waitingReasons(plan: RolloutPlan): (node: NodeStanding, pod: CachedPod) => string {
  const { rooms, policy } = plan;
  const next = new Set(plan.deletions);
  const nextPulls = new Set(plan.pulls);
  const shut = whyShut(plan);
  return ({ standing, wave, window, pool, pull }, pod) => {
    if (standing === 'later-wave') return `in wave ${wave + 1}; ${shut}`;
    if (standing === 'awaiting-owner') return OTA_REASONS[otaStateOf(pod)];
    if (standing === 'outside-window' && window) {
      return window.mistake
        ? `the window of ${window.source} is malformed`
        : `the window of ${window.source} opens ${formatMoment(window.opensAt)}`;
    }
    if (plan.hold) return 'waiting for Kubernetes to see the change';
    if (next.has(pod)) return 'next to be replaced';
    if (policy.prePull && pull?.phase !== 'done') {
      return nextPulls.has(pod) ? 'next to pull the new images' : `waiting to pull, ${policy.maxPulls} at a time`;
    }
    const own = pool === undefined ? undefined : rooms.pools.get(pool);
    return own && (own.used >= own.allowed || plan.deletions.length + rooms.fleet.used < rooms.fleet.allowed)
      ? `waiting for room in its pool's budget of ${own.allowed}`
      : 'waiting for room in the budget';
  };
}

/** Why the next wave does not open. */
export function whyShut({ waves: { open, wait }, nodes, vacant }: RolloutPlan): string {
  if (!wait) return `wave ${open + 1} is about to open`;
  if (wait.kind === 'soaking') return `wave ${open} soaks until ${formatMoment(wait.until)}`;
  const members = nodes.filter(({ wave }) => wave === open - 1);
  if (wait.kind === 'unfinished') {
    const isDone = members.every(({ standing }) => standing === 'updated');
    return isDone && vacant > 0 ? `${counted(vacant, 'node')} without a pod` : `wave ${open} is not finished`;
  }
  if (members.length === 0) return 'wave 1 matches no node';
  return members.some(({ failure }) => failure) ? 'no canary has taken the release' : 'every canary is offline';
}
