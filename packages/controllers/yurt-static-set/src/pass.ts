import type { CachedPod, YurtStaticSet } from '@yurt/apis';
import type { Context } from '@yurt/runtime';
import type { Memory } from './memory.ts';

/** What each step of one run over a set works with. */
export interface Pass extends Omit<Context, 'state'> {
  readonly set: YurtStaticSet;
  /** Its mirror pods and workers, as cached when the run began. */
  readonly pods: readonly CachedPod[];
  readonly memory: Memory;
}
