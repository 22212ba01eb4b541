import { formatDuration } from '@yurt/kube';

export interface Timing {
  /** How long others wait, after the last change that they saw, before they take the lock. */
  readonly leaseDurationMs: number;
  /** How long the leader goes on after sending its last successful renewal. */
  readonly renewDeadlineMs: number;
  /** The pause between renewals, and the shortest between a standby's polls. */
  readonly retryPeriodMs: number;
}

export const DEFAULT_TIMING: Timing = { leaseDurationMs: 15_000, renewDeadlineMs: 10_000, retryPeriodMs: 2000 };

/** A standby's pause is longer than the retry period by up to this many periods. */
export const JITTER = 1.2;

/** Others may not see a renewal for up to a second, which would use up the whole of a one-second lease. */
const MIN_LEASE_MS = 2000;
const MAX_LEASE_SECONDS = 2 ** 31 - 1;

/** The lease duration as the record holds it, which is all that other candidates know. */
export function leaseSeconds({ leaseDurationMs }: Timing): number {
  return Math.floor(leaseDurationMs / 1000);
}

export function requestTimeoutMs({ renewDeadlineMs }: Timing): number {
  return Math.max(renewDeadlineMs / 2, 1000);
}

/** Why these settings are unsafe; empty when they are fine. */
export function timingProblems(timing: Timing): string[] {
  const { leaseDurationMs, renewDeadlineMs, retryPeriodMs } = timing;
  const lease = `the lease duration (${formatDuration(leaseDurationMs)})`;
  const deadline = `the renew deadline (${formatDuration(renewDeadlineMs)})`;
  const retry = `the retry period (${formatDuration(retryPeriodMs)})`;
  const seconds = leaseSeconds(timing);
  const rounding = leaseDurationMs > renewDeadlineMs ? ', rounded down to whole seconds,' : '';

  const rules: [holds: boolean, problem: string][] = [
    [leaseDurationMs >= MIN_LEASE_MS, `${lease} must be at least ${formatDuration(MIN_LEASE_MS)}`],
    [!(seconds > MAX_LEASE_SECONDS), `${lease} must be at most ${MAX_LEASE_SECONDS} seconds`],
    [seconds * 1000 > renewDeadlineMs, `${lease}${rounding} must be longer than ${deadline}`],
    [renewDeadlineMs > JITTER * retryPeriodMs, `${deadline} must be longer than ${JITTER} times ${retry}`],
    [retryPeriodMs > 0, `${retry} must be positive`],
  ];
  return rules.filter(([holds]) => !holds).map(([, problem]) => problem);
}
