import type { Screen } from './screen.ts';
import type { Stage } from './stage.ts';

/** One scene of the demo. It checks what it claims, and leaves every node online for the next. */
export interface Act {
  readonly title: string;
  /** Commands to suggest when the cluster is kept. */
  readonly thingsToTry: readonly string[];
  play(stage: Stage, screen: Screen): Promise<void>;
}
