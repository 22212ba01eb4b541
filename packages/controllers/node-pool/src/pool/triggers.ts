import { isDeepStrictEqual } from 'node:util';
import { CachedNodes, isNodeReady, poolOf, type CachedNode } from '@yurt/apis';
import { watch } from '@yurt/runtime';

/** Only the watch sees a node go straight from pool to pool, so it leaves a note on the cached node for the next run. */
const formerPools = new WeakMap<CachedNode, string>();

export const memberChanges = watch<CachedNode>(CachedNodes, poolOf, {
  when(before, after) {
    const [from, to] = [poolOf(before), poolOf(after)];
    const former = from === to ? formerPools.get(before) : from;
    if (former && to) formerPools.set(after, former);
    return mattersToPool(before, after);
  },
});

/** The pool that this node came straight from. Each move is told once. */
export function takeFormerPool(node: CachedNode): string | undefined {
  const former = formerPools.get(node);
  formerPools.delete(node);
  return former;
}

function mattersToPool(before: CachedNode, after: CachedNode): boolean {
  return (
    isNodeReady(before) !== isNodeReady(after) ||
    !isDeepStrictEqual(before.metadata.labels, after.metadata.labels) ||
    !isDeepStrictEqual(before.metadata.annotations, after.metadata.annotations) ||
    !isDeepStrictEqual(before.spec?.taints, after.spec?.taints)
  );
}
