import { conditionOf, toTime, type Patch } from '@yurt/kube';
import { PRE_PULLED } from './names.ts';
import { conditionsPatch, tokenOf, versionMessage } from './pod-conditions.ts';
import type { CachedPod } from './pods.ts';

/** The name of the controller that answers. */
export const IMAGE_PREHEAT_CONTROLLER = 'image-preheat-controller';

/** The reasons of the condition by which the updater asks for a download, and the preheat controller answers. */
const PRE_PULL_REASONS = {
  pulling: 'Pulling',
  retrying: 'Retrying',
  failed: 'PullFailed',
  done: 'Pulled',
} as const;

export interface PrePull {
  readonly phase: keyof typeof PRE_PULL_REASONS;
  /** When it was first asked for. */
  readonly startedAt: number;
  /** When the last attempt ended. */
  readonly endedAt?: number;
}

const PHASES = new Map<string | undefined, PrePull['phase']>(
  Object.entries(PRE_PULL_REASONS).map(([phase, reason]) => [reason, phase as PrePull['phase']]),
);

/** How the download of this version's images stands on a pod's node, if one was asked for. */
export function prePullOf(pod: CachedPod, version: string | undefined): PrePull | undefined {
  const condition = conditionOf(pod, PRE_PULLED);
  const phase = PHASES.get(condition?.reason);
  const startedAt = Date.parse(condition?.lastTransitionTime ?? '');
  if (!phase || Number.isNaN(startedAt) || tokenOf(pod, PRE_PULLED) !== version) return undefined;
  return { phase, startedAt, endedAt: Date.parse(condition?.lastProbeTime ?? '') || undefined };
}

/** Whether an answer is awaited. */
export function isPulling(pull: PrePull | undefined): boolean {
  return pull?.phase === 'pulling' || pull?.phase === 'retrying';
}

/** A patch for `pods/status` that records how the download of this version's images stands. */
export function setPrePull(pod: CachedPod, version: string, { phase, startedAt, endedAt }: PrePull): Patch {
  return conditionsPatch(pod, [
    {
      type: PRE_PULLED,
      status: phase === 'done' ? 'True' : 'False',
      reason: PRE_PULL_REASONS[phase],
      message: versionMessage(version),
      lastTransitionTime: toTime(startedAt),
      lastProbeTime: endedAt === undefined ? null : toTime(endedAt),
    },
  ]);
}
