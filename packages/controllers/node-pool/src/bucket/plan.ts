import { NodePools, POOL_NAME_LABEL, type NodeBucket, type NodePool } from '@yurt/apis';
import { compareNames, controllerOf, type OwnerReference } from '@yurt/kube';

/** Gives a bucket these nodes. Without a bucket it opens one, and without nodes it deletes it. */
export interface BucketWrite {
  readonly bucket?: NodeBucket;
  readonly nodes: readonly string[];
}

interface Slot {
  readonly bucket: NodeBucket;
  readonly nodes: string[];
  readonly hasShrunk: boolean;
}

/**
 * Creations, then updates, then deletions, after which the buckets hold each member once. A member never leaves the
 * first bucket that lists it, so it stays listed whichever of the writes succeed.
 */
export function planBuckets(
  pool: NodePool,
  buckets: readonly NodeBucket[],
  members: readonly string[],
  size: number,
): BucketWrite[] {
  const unmet = new Set(members);
  const slots = buckets
    .toSorted((a, b) => b.numNodes - a.numNodes || compareNames(a.metadata.name, b.metadata.name))
    .map((bucket): Slot => {
      const listed = namesIn(bucket);
      const nodes = listed.filter((name) => unmet.delete(name));
      return { bucket, nodes, hasShrunk: nodes.length < listed.length };
    });
  const unplaced = [...unmet].toSorted(compareNames);

  // Each bucket that is written is sent to every hub of the pool, so those that change anyway are filled first.
  for (const { nodes, hasShrunk } of slots) {
    if (hasShrunk && nodes.length > 0) nodes.push(...unplaced.splice(0, Math.max(0, size - nodes.length)));
  }

  const opened: BucketWrite[] = [];
  while (unplaced.length > 0) {
    const nodes = unplaced.splice(0, size);
    // An empty bucket is the last choice, and saves both a deletion and a creation.
    const [fullest] = slots
      .filter((slot) => slot.nodes.length + nodes.length <= size)
      .toSorted((a, b) => b.nodes.length - a.nodes.length);
    if (fullest) fullest.nodes.push(...nodes);
    else opened.push({ nodes });
  }

  const updated = slots.filter((slot) => slot.nodes.length > 0 && !isUpToDate(slot, pool));
  const deleted = slots.filter(({ nodes }) => nodes.length === 0);
  return [...opened, ...[...updated, ...deleted].map(({ bucket, nodes }) => ({ bucket, nodes }))];
}

function namesIn({ nodes }: NodeBucket): string[] {
  return nodes.map(({ name = '' }) => name);
}

function isUpToDate({ bucket, nodes, hasShrunk }: Slot, { metadata }: NodePool): boolean {
  return (
    !hasShrunk &&
    bucket.nodes.length === nodes.length &&
    bucket.numNodes === nodes.length &&
    bucket.metadata.labels?.[POOL_NAME_LABEL] === metadata.name &&
    controllerOf(bucket)?.uid === metadata.uid
  );
}

/** The pool that a bucket serves: by its label, or by its owner if it has lost that. Also an index. */
export function poolOfBucket(bucket: NodeBucket): string | undefined {
  const owner = controllerOf(bucket);
  return bucket.metadata.labels?.[POOL_NAME_LABEL] || (owner?.kind === NodePools.kind ? owner.name : undefined);
}

export function referenceTo({ metadata: { name, uid } }: NodePool): OwnerReference {
  const { apiVersion, kind } = NodePools;
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}
