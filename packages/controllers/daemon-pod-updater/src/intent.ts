import { MAX_UNAVAILABLE_ANNOTATION, UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import type { DaemonSet } from '@yurt/kube';

const ANNOTATIONS = [UPDATE_STRATEGY_ANNOTATION, MAX_UNAVAILABLE_ANNOTATION];

/** Whether two readings of a DaemonSet ask the same of us. */
export function sameIntent({ metadata: a }: DaemonSet, { metadata: b }: DaemonSet): boolean {
  return (
    a.uid === b.uid &&
    a.generation === b.generation &&
    a.deletionTimestamp === b.deletionTimestamp &&
    ANNOTATIONS.every((name) => a.annotations?.[name] === b.annotations?.[name])
  );
}
