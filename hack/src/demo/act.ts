import type { Screen } from './screen.ts';
import type { Stage } from './stage.ts';

/** Runs when the cluster is kept, to leave something to play with. */
export type Encore = () => Promise<void>;

/** One scene of the demo. It checks what it claims, and leaves every node online for the next. */
export interface Act {
  readonly title: string;
  /** Commands to suggest when the cluster is kept. */
  readonly thingsToTry: readonly string[];
  play(stage: Stage, screen: Screen): Promise<Encore | void>;
}
