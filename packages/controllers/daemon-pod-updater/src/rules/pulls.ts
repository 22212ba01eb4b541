import type { CachedPod, PrePull } from '@yurt/apis';
import type { Progress } from './progress.ts';
import type { Outdated } from './room.ts';

const FIRST_RETRY_MS = 10_000;
const LAST_RETRY_MS = 10 * 60_000;

/** It waits as long as it has been trying, so the pauses double with no count to keep. */
export function retryAtOf({ phase, startedAt, endedAt = startedAt }: PrePull): number {
  if (phase !== 'failed') return Infinity;
  return endedAt + Math.min(LAST_RETRY_MS, Math.max(FIRST_RETRY_MS, endedAt - startedAt));
}

/** The pods on whose nodes a download starts now. A halt lets only retries through, since they are what can end it. */
export function choosePulls(
  candidates: readonly Outdated[],
  { nodes, maxPulls, isHalted, now }: { nodes: readonly Progress[]; maxPulls: number; isHalted: boolean; now: number },
): CachedPod[] {
  const inFlight = nodes.filter(
    ({ state, pull }) => state !== 'offline' && (pull?.phase === 'pulling' || pull?.phase === 'retrying'),
  );
  const fresh = isHalted ? [] : candidates.filter(({ pull }) => !pull);
  const retries = candidates.filter(({ pull }) => pull && now >= retryAtOf(pull));
  return [...fresh, ...retries].slice(0, Math.max(0, maxPulls - inFlight.length)).map(({ pod }) => pod);
}
