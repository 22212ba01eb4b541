import { formatDuration } from '@yurt/kube';
import type { ElectionOptions, Flag, FlagValues } from '@yurt/runtime';
import { electionFlags, generalFlags, LOCK_TYPES } from './flags.ts';

export type ElectionSettings = Omit<ElectionOptions, 'client' | 'identity'>;

const { enabled, name, namespace, lockType, leaseDuration, renewDeadline, retryPeriod } = electionFlags;

/** A candidate's pauses are stretched by up to this many retry periods. */
const JITTER = 1.2;

const periodOf = (flags: FlagValues, flag: Flag<number>): number => flags.get(flag) || flag.parse([flag.default]);

const lockTypeOf = (flags: FlagValues): ElectionSettings['type'] | undefined =>
  LOCK_TYPES.find((type) => type === (flags.get(lockType) || lockType.default));

/** What is wrong with the election flags taken together. A value that is bad by itself is not reported again. */
export function electionProblems(flags: FlagValues): string[] {
  if (!flags.areValid(enabled) || !flags.get(enabled)) return [];
  const problems: string[] = [];
  if (!lockTypeOf(flags)) {
    problems.push(`--${lockType.name}: ${JSON.stringify(flags.get(lockType))} is not one of ${LOCK_TYPES.join(', ')}`);
  }
  if (!flags.areValid(leaseDuration, renewDeadline, retryPeriod)) return problems;

  const ms = (flag: Flag<number>): number => periodOf(flags, flag);
  const shown = (flag: Flag<number>): string => `--${flag.name} (${formatDuration(ms(flag))})`;
  // The lock records whole seconds, and that is how long the other replicas wait.
  if (Math.floor(ms(leaseDuration) / 1000) * 1000 <= ms(renewDeadline)) {
    problems.push(`${shown(renewDeadline)} must be below the whole seconds of ${shown(leaseDuration)}`);
  }
  if (ms(renewDeadline) <= JITTER * ms(retryPeriod)) {
    problems.push(`${shown(renewDeadline)} must be above ${JITTER} times ${shown(retryPeriod)}`);
  }
  if (ms(retryPeriod) < 0) problems.push(`${shown(retryPeriod)} must not be negative`);
  return problems;
}

/** For flags without problems. Undefined when there is to be no election. */
export function electionSettings(flags: FlagValues): ElectionSettings | undefined {
  const type = lockTypeOf(flags);
  if (!flags.get(enabled) || !type) return undefined;
  return {
    type,
    name: flags.get(name),
    namespace: flags.get(namespace) || flags.get(generalFlags.namespace),
    leaseDurationMs: periodOf(flags, leaseDuration),
    renewDeadlineMs: periodOf(flags, renewDeadline),
    retryPeriodMs: periodOf(flags, retryPeriod),
  };
}
