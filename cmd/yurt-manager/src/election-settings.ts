import { LOCK_TYPES, timingProblems, type LockType, type Timing } from '@yurt/leader-election';
import type { ElectionOptions, Flag, FlagValues } from '@yurt/runtime';
import { electionFlags, generalFlags } from './flags.ts';

export type ElectionSettings = Omit<ElectionOptions, 'client' | 'identity'>;

const { enabled, name, namespace, lockType, leaseDuration, renewDeadline, retryPeriod } = electionFlags;

/** What is wrong with the election flags taken together. A value that is bad by itself is not reported again. */
export function electionProblems(flags: FlagValues): string[] {
  if (!flags.areValid(enabled) || !flags.get(enabled)) return [];
  const problems: string[] = [];
  if (!lockTypeOf(flags)) {
    problems.push(`--${lockType.name}: ${JSON.stringify(flags.get(lockType))} is not one of ${LOCK_TYPES.join(', ')}`);
  }
  const periods = [leaseDuration, renewDeadline, retryPeriod];
  if (flags.areValid(...periods)) {
    const culprits = periods.filter((flag) => flags.isGiven(flag)).map((flag) => `--${flag.name}`);
    problems.push(...timingProblems(timingOf(flags)).map((problem) => `${culprits.join(', ')}: ${problem}`));
  }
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
    ...timingOf(flags),
  };
}

function lockTypeOf(flags: FlagValues): LockType | undefined {
  return LOCK_TYPES.find((type) => type === (flags.get(lockType) || lockType.default));
}

function timingOf(flags: FlagValues): Timing {
  const ms = (flag: Flag<number>): number => flags.get(flag) || flag.parse([flag.default]);
  return { leaseDurationMs: ms(leaseDuration), renewDeadlineMs: ms(renewDeadline), retryPeriodMs: ms(retryPeriod) };
}
