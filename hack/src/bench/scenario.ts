import type { Results } from './results.ts';
import type { Rig } from './rig.ts';

export interface Bench {
  readonly rig: Rig;
  readonly results: Results;
  readonly repeats: number;
  /** For the scenarios that take minutes each time. */
  readonly longRepeats: number;
  /** Over which steady CPU use is measured. */
  readonly windowMs: number;
}

export interface Scenario {
  /** For `--only`. Several can share one. */
  readonly name: string;
  /** The size of the fleet that it needs. */
  readonly nodes: number;
  /** Runs only when it is named. */
  readonly optional?: boolean;
  run(bench: Bench): Promise<void>;
}

export const count = (value: number): string => value.toLocaleString('en');
