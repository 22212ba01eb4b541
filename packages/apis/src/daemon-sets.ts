import type { DaemonSet } from '@yurt/kube';
import { UPDATE_STRATEGY_ANNOTATION } from './names.ts';

export type UpdateStrategy = 'AdvancedRollingUpdate' | 'OTA';

const STRATEGIES: ReadonlyMap<string, UpdateStrategy> = new Map([
  ['advancedrollingupdate', 'AdvancedRollingUpdate'],
  // Its name up to OpenYurt 1.6. Later releases ignore it, which strands those DaemonSets.
  ['auto', 'AdvancedRollingUpdate'],
  ['ota', 'OTA'],
]);

/** Reads the annotation's value: any letter case, not trimmed. */
export function parseUpdateStrategy(text: string): UpdateStrategy | undefined {
  return STRATEGIES.get(text.toLowerCase());
}

/** How we update a DaemonSet's pods, or undefined if they are not ours to update. */
export function strategyOf({ metadata, spec }: DaemonSet): UpdateStrategy | undefined {
  if (spec?.updateStrategy?.type !== 'OnDelete') return undefined;
  return parseUpdateStrategy(metadata.annotations?.[UPDATE_STRATEGY_ANNOTATION] ?? '');
}
