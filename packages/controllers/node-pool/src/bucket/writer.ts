import { randomInt } from 'node:crypto';
import { NodeBuckets, POOL_NAME_LABEL, type NodeBucket, type NodePool } from '@yurt/apis';
import type { Store } from '@yurt/informer';
import { ApiError, ifUnchanged, isNotFound, mergePatch, ref, TransportError, type KubeClient } from '@yurt/kube';
import { Expectations } from '@yurt/workqueue';
import { referenceTo, type BucketWrite } from './plan.ts';

/** Longer than a watch can lag before its cache counts as stale. */
const PATIENCE_MS = 60_000;
const SUFFIX_LENGTH = 6;

/** Writes buckets, and remembers each write until the cache shows it. A plan made sooner would place nodes twice. */
export class BucketWriter {
  /** Ids are `name@resourceVersion` of the bucket before the write, with no version for a creation. */
  readonly #expectations = new Expectations({ ttlMs: PATIENCE_MS });

  /** How much longer to wait for the cache at most. Undefined once it shows all writes for this pool. */
  waitMs(pool: string, cached: Store<NodeBucket>): number | undefined {
    return this.#expectations.pending(pool, (id) => {
      const [name = ''] = id.split('@');
      return idOf(name, cached.get(name)) !== id;
    }).expiresInMs;
  }

  async write(client: KubeClient, pool: NodePool, write: BucketWrite): Promise<void> {
    const owner = pool.metadata.name;
    const name = write.bucket?.metadata.name ?? `${owner}-${randomSuffix()}`;
    const id = idOf(name, write.bucket);
    this.#expectations.expect(owner, id);
    try {
      await send(client, pool, name, write);
    } catch (error) {
      // The cache will show that the bucket is gone.
      if (write.bucket && isNotFound(error)) return;
      const mayHaveLanded =
        isInconclusive(error) &&
        (await client.find(NodeBuckets, ref(name)).then(
          (live) => idOf(name, live) !== id,
          () => true,
        ));
      if (!mayHaveLanded) this.#expectations.cancel(owner, id);
      throw error;
    }
  }

  forget(pool: string): void {
    this.#expectations.forget(pool);
  }
}

function send(client: KubeClient, pool: NodePool, name: string, { bucket, nodes }: BucketWrite): Promise<unknown> {
  const metadata = { name, labels: { [POOL_NAME_LABEL]: pool.metadata.name }, ownerReferences: [referenceTo(pool)] };
  const content = { metadata, numNodes: nodes.length, nodes: nodes.map((node) => ({ name: node })) };
  if (!bucket) return client.create(NodeBuckets, content);
  if (nodes.length > 0) return client.patch(NodeBuckets, bucket, mergePatch(ifUnchanged(bucket, content)));
  const { uid, resourceVersion } = bucket.metadata;
  return client.delete(NodeBuckets, bucket, { preconditions: { uid, resourceVersion } });
}

function idOf(name: string, bucket: NodeBucket | undefined): string {
  return `${name}@${bucket?.metadata.resourceVersion ?? ''}`;
}

function isInconclusive(error: unknown): boolean {
  return error instanceof TransportError || (error instanceof ApiError && error.status >= 500);
}

/** A clash is retried like any failure, with a new suffix. */
function randomSuffix(): string {
  return randomInt(36 ** SUFFIX_LENGTH)
    .toString(36)
    .padStart(SUFFIX_LENGTH, '0');
}
