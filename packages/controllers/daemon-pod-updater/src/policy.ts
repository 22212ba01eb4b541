import { ROLLOUT_ANNOTATIONS as NAMES } from '@yurt/apis';
import { messageOf, parseDuration, parseSelector, type DaemonSet, type LabelSelector } from '@yurt/kube';
import type { Amount } from './budget.ts';

export interface Wave {
  readonly text: string;
  readonly selector: LabelSelector;
}

/** What a DaemonSet's annotations ask of its rollouts. Windows are apart, because nodes and pools have them too. */
export interface Policy {
  readonly paused: boolean;
  readonly maxFailures?: Amount;
  readonly progressDeadlineMs: number;
  readonly soakMs: number;
  readonly rollsBack: boolean;
  /** The nodes that match none form one more. */
  readonly waves: readonly Wave[];
  readonly maxUnavailablePerPool?: Amount;
  readonly prePull: boolean;
  readonly maxPulls: number;
  readonly ignoresWindows: boolean;
  /** With any of these, the rollout stands still. */
  readonly mistakes: readonly Mistake[];
}

export interface Mistake {
  readonly annotation: string;
  readonly text: string;
  /** What is wrong, with a valid example. */
  readonly advice: string;
}

/** Throws if the text is not valid. */
type Parser<T> = (text: string) => T;

const MAX_WAVES = 32;

export function policyOf({ metadata: { annotations = {} } }: DaemonSet): Policy {
  const mistakes: Mistake[] = [];
  const read = <T>(annotation: string, parse: Parser<T>, example: string): T | undefined => {
    const text = annotations[annotation];
    try {
      return text === undefined ? undefined : parse(text.trim());
    } catch (error) {
      mistakes.push({ annotation, text: text ?? '', advice: `${messageOf(error)}; for example, "${example}"` });
      return undefined;
    }
  };
  return {
    paused: read(NAMES.paused, choice('true', 'false'), 'true') ?? false,
    maxFailures: read(NAMES.maxFailures, amount(0), '5%'),
    progressDeadlineMs: read(NAMES.progressDeadline, duration(1), '10m') ?? 600_000,
    soakMs: read(NAMES.soak, duration(0), '5m') ?? 300_000,
    rollsBack: read(NAMES.onFailure, choice('rollback', 'halt'), 'rollback') ?? false,
    waves: read(NAMES.waves, waves, 'canary=true; region in (eu,us)') ?? [],
    maxUnavailablePerPool: read(NAMES.maxUnavailablePerPool, amount(1), '1'),
    prePull: read(NAMES.prePull, choice('true', 'false'), 'true') ?? false,
    maxPulls: read(NAMES.maxPulls, count, '10') ?? 10,
    ignoresWindows: read(NAMES.ignoreWindows, choice('true', 'false'), 'true') ?? false,
    mistakes,
  };
}

function choice(yes: string, no: string): Parser<boolean> {
  return (text) => {
    if (![yes, no].includes(text.toLowerCase())) throw new RangeError(`it takes ${yes} or ${no}`);
    return text.toLowerCase() === yes;
  };
}

function amount(least: number): Parser<Amount> {
  return (text) => {
    const [, digits, percent] = /^(\d{1,9})\s*(%?)$/.exec(text) ?? [];
    if (!(Number(digits) >= least)) throw new RangeError(`it takes a whole number or percentage of at least ${least}`);
    return { amount: Number(digits), unit: percent ? 'percent' : 'nodes' };
  };
}

function count(text: string): number {
  if (!/^\d{1,9}$/.test(text) || Number(text) < 1) throw new RangeError('it takes a whole number of at least 1');
  return Number(text);
}

function duration(leastMs: number): Parser<number> {
  return (text) => {
    const ms = parseDuration(text);
    if (ms !== undefined && ms >= leastMs) return ms;
    throw new RangeError(`it takes a${leastMs > 0 ? ' positive' : ''} duration with a unit`);
  };
}

function waves(text: string): Wave[] {
  // An empty selector would match every node, and so make one wave of the whole fleet.
  const texts = text.split(';').flatMap((part) => part.trim() || []);
  if (texts.length === 0 || texts.length > MAX_WAVES)
    throw new RangeError(`it takes 1 to ${MAX_WAVES} label selectors`);
  return texts.map((each) => ({ text: each, selector: parseSelector(each) }));
}
