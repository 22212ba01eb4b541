import { MAX_UNAVAILABLE_ANNOTATION } from '@yurt/apis';
import type { DaemonSet } from '@yurt/kube';

export interface Amount {
  readonly amount: number;
  readonly unit: 'nodes' | 'percent';
}

/** How many ready nodes may be without a working pod. */
export interface Budget extends Amount {
  /** Why the annotation was not taken at its word. */
  readonly caveat?: 'zero' | 'invalid';
}

const DEFAULT: Budget = { amount: 10, unit: 'percent' };
const MAX_INT32 = 2 ** 31 - 1;

export function budgetOf({ metadata }: DaemonSet): Budget {
  const text = metadata.annotations?.[MAX_UNAVAILABLE_ANNOTATION];
  if (text === undefined) return DEFAULT;
  const [, digits, percent] = /^([+-]?\d+)(%?)$/.exec(text) ?? [];
  const amount = Number(digits);
  if (amount === 0) return { ...DEFAULT, caveat: 'zero' };
  if (amount > 0 && amount <= MAX_INT32) return { amount, unit: percent ? 'percent' : 'nodes' };
  return { amount: 0, unit: 'nodes', caveat: 'invalid' };
}

export function nodesAllowed({ amount, unit }: Amount, fleetSize: number): number {
  return unit === 'percent' ? Math.ceil((amount * fleetSize) / 100) : amount;
}
