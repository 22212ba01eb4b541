import { isDeepStrictEqual } from 'node:util';
import { NodePools, YurtAppSets, type NodePool, type YurtAppSet } from '@yurt/apis';
import type { Source } from '@yurt/informer';
import { ControllerRevisions, keyOf, objectKey, type KubeObject } from '@yurt/kube';
import { watch, type CacheReader, type Watch } from '@yurt/runtime';
import type { Claimable } from './ownership.ts';
import { selectsPool } from './render/index.ts';
import { setNamesOf, WORKLOAD_SOURCES, type CachedWorkload } from './workloads.ts';

/** An index, and the keys that a change wakes. */
function setKeysOf(object: Claimable): string[] {
  return setNamesOf(object).map((name) => objectKey(name, object.metadata.namespace));
}

/** The cached objects that carry the set's label, or name it as their controller. */
export function relatedTo<T extends KubeObject & Claimable>(
  set: YurtAppSet,
  source: Source<T>,
  cache: CacheReader,
): T[] {
  return cache.of(source).by(setKeysOf, keyOf(set));
}

function setsSelecting(pool: NodePool, cache: CacheReader): string[] {
  return [...cache.of(YurtAppSets).values()].filter((set) => selectsPool(set, pool)).map(keyOf);
}

function subsetChanged(before: CachedWorkload, after: CachedWorkload): boolean {
  const { resourceVersion } = after.metadata;
  return !isDeepStrictEqual({ ...before, metadata: { ...before.metadata, resourceVersion } }, after);
}

/** A condition quotes the server's errors. If writing it woke us, one that differs each time would defeat the back-off. */
export function changedBeyondStatus(before: YurtAppSet, after: YurtAppSet): boolean {
  // The generation stands for the spec.
  const essence = ({ metadata }: YurtAppSet): object => ({ ...metadata, resourceVersion: '', managedFields: [] });
  return !isDeepStrictEqual(essence(before), essence(after));
}

export const watches: readonly Watch[] = [
  watch(NodePools, setsSelecting, { when: (a, b) => !isDeepStrictEqual(a.metadata.labels, b.metadata.labels) }),
  watch(ControllerRevisions, setKeysOf),
  ...Object.values(WORKLOAD_SOURCES).map(({ view }) => watch(view, setKeysOf, { when: subsetChanged })),
];
