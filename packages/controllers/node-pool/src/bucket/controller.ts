import { CachedNodes, NodeBuckets, NodePools, poolOf, type CachedNode } from '@yurt/apis';
import { isTerminating } from '@yurt/kube';
import { allow, attemptAll, defineController, integerFlag, watch, workersFlag } from '@yurt/runtime';
import { Pacer } from '../pool/pacer.ts';
import { planBuckets, poolOfBucket } from './plan.ts';
import { BucketWriter } from './writer.ts';

const sizeFlag = integerFlag({
  name: 'max-nodes-per-bucket',
  default: '100',
  help: 'Size of a NodeBucket',
  check: (value) => (value > 0 ? undefined : `${value} is not above 0`),
});

export const nodeBucket = defineController({
  name: 'node-bucket-controller',
  aliases: ['nodebucket'],
  summary: "Lists each NodePool's members in NodeBuckets of bounded size",
  workers: workersFlag('node-bucket', 3),
  flags: [sizeFlag],
  for: NodePools,
  // Buckets depend on nothing in a pool but its name and uid.
  when: () => false,
  watches: [
    watch<CachedNode>(CachedNodes, poolOf, { when: (before, after) => poolOf(before) !== poolOf(after) }),
    watch(NodeBuckets, poolOfBucket),
  ],
  rbac: [
    allow(NodeBuckets, ['get', 'create', 'patch', 'delete']),
    // Some clusters ask this of whoever sets `blockOwnerDeletion`.
    allow(NodePools, ['update'], { subresource: 'finalizers' }),
  ],
  state: () => ({ writer: new BucketWriter(), pacer: new Pacer() }),

  async reconcile(pool, { cache, client, flags, state: { writer, pacer } }) {
    if (isTerminating(pool)) return;
    const { name } = pool.metadata;
    const lagMs = writer.waitMs(name, cache.of(NodeBuckets));
    if (lagMs !== undefined) return { afterMs: lagMs };

    const buckets = cache
      .of(NodeBuckets)
      .by(poolOfBucket, name)
      .filter((bucket) => !isTerminating(bucket));
    const members = cache
      .of(CachedNodes)
      .by(poolOf, name)
      .map(({ metadata }) => metadata.name);
    const writes = planBuckets(pool, buckets, members, flags.get(sizeFlag));
    if (writes.length === 0) return;
    const restMs = pacer.take(name);
    if (restMs > 0) return { afterMs: restMs };

    await attemptAll(
      writes.map((write) => () => writer.write(client, pool, write)),
      1,
    );
    // The writes wake the pool as they show. This is for one that never does.
    const afterMs = writer.waitMs(name, cache.of(NodeBuckets));
    return afterMs === undefined ? undefined : { afterMs };
  },

  gone({ metadata: { name } }, { state: { writer, pacer } }) {
    writer.forget(name);
    pacer.forget(name);
  },
});
