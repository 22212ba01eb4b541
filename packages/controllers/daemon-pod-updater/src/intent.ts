import { MAX_UNAVAILABLE_ANNOTATION, ROLLOUT_ANNOTATIONS, UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { annotationPath, sameSpecTests, type DaemonSet, type JsonPatchOperation } from '@yurt/kube';

const ANNOTATIONS = [UPDATE_STRATEGY_ANNOTATION, MAX_UNAVAILABLE_ANNOTATION, ...Object.values(ROLLOUT_ANNOTATIONS)];

/** Whether two readings of a DaemonSet ask the same of us, and agree on how far its rollout has come. */
export function sameIntent({ metadata: a }: DaemonSet, { metadata: b }: DaemonSet): boolean {
  return (
    a.uid === b.uid &&
    a.generation === b.generation &&
    a.deletionTimestamp === b.deletionTimestamp &&
    ANNOTATIONS.every((name) => a.annotations?.[name] === b.annotations?.[name])
  );
}

/** The same check, for the API server to make. A resource version would not do: a rollout's status never rests. */
export function intentTests(daemonSet: DaemonSet): JsonPatchOperation[] {
  const { annotations } = daemonSet.metadata;
  return [
    ...sameSpecTests(daemonSet),
    // Null matches a missing field.
    ...ANNOTATIONS.map(
      (name) => ({ op: 'test', path: annotationPath(name), value: annotations?.[name] ?? null }) as const,
    ),
  ];
}
