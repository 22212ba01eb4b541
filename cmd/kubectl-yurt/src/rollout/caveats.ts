import { ROLLOUT_ANNOTATIONS, strategyOf } from '@yurt/apis';
import { problemsOf, type RolloutPlan } from '@yurt/daemon-pod-updater';
import type { DaemonSet } from '@yurt/kube';
import type { Sighting } from './observe.ts';

const MAX_MISTAKES = 5;

/** The annotations that keep every node from being updated. */
export function blockersOf(daemonSet: DaemonSet): string[] {
  return problemsOf(daemonSet).flatMap(({ reason, message }) => (reason?.startsWith('Invalid') ? message : []));
}

/** The first few malformed windows among those that govern these nodes. */
export function windowMistakesOf(nodes: RolloutPlan['nodes']): string[] {
  const mistakes = nodes.flatMap(({ window }) =>
    window?.mistake ? `${ROLLOUT_ANNOTATIONS.window} of ${window.source} is malformed: ${window.mistake}` : [],
  );
  return [...new Set(mistakes)].slice(0, MAX_MISTAKES);
}

/** Where we may know less than the manager does. */
export function notesOf({ daemonSet, gaps = {} }: Sighting, { nodes }: RolloutPlan): string[] {
  const strategy = strategyOf(daemonSet);
  const poolsMatter = strategy === 'AdvancedRollingUpdate' && nodes.some(({ pool }) => pool !== undefined);
  return [
    strategy &&
      gaps.leases &&
      'you may not read the Leases in kube-node-lease, so a node shown as updated may still await a heartbeat',
    poolsMatter && gaps.pools === 'denied' && 'you may not read NodePools, so their windows are left out',
    poolsMatter && gaps.pools === 'absent' && 'the NodePool CRD is not installed, so no pool has a window',
  ].filter((note) => typeof note === 'string');
}
