import { CachedNodes, NodePools, poolOf, type CachedNode, type NodePool } from '@yurt/apis';
import { ifUnchanged, ignoreNotFound, isConflict, mergePatch, Nodes, type KubeObject } from '@yurt/kube';
import { allow, attemptAll, booleanFlag, defineController, workersFlag, type Context } from '@yurt/runtime';
import { usableAttributes } from './attributes.ts';
import { Pacer } from './pacer.ts';
import { planPoolLabels, planStatus } from './status.ts';
import { planSync } from './sync.ts';
import { memberChanges, takeFormerPool } from './triggers.ts';

const syncFlag = booleanFlag({
  name: 'enable-sync-nodepool-configurations',
  default: 'true',
  help: "Copy a NodePool's labels, annotations and taints to its nodes",
});

interface State {
  /** Every hub of a pool is sent its whole status at each write. */
  readonly statuses: Pacer;
  /** Whoever undid an attribute may do so again at once. */
  readonly repairs: Pacer;
  /** What we last wrote over a cached object, which stays in the cache until the write shows. */
  readonly written: WeakMap<KubeObject, string>;
}

/** The writes to make now, and how long those that were held back must wait. */
interface Work {
  readonly writes: readonly (() => Promise<unknown>)[];
  readonly waitMs?: number;
}

export const nodePool = defineController({
  name: 'nodepool-controller',
  aliases: ['nodepool'],
  summary: "Lists each NodePool's members in its status, and gives them its labels, annotations and taints",
  workers: workersFlag('nodepool', 3),
  flags: [syncFlag],
  for: NodePools,
  watches: [memberChanges],
  rbac: [allow(Nodes, ['patch']), allow(NodePools, ['patch']), allow(NodePools, ['patch'], { subresource: 'status' })],
  state: (): State => ({ statuses: new Pacer(), repairs: new Pacer(), written: new WeakMap() }),

  async reconcile(pool, context) {
    const members = context.cache.of(CachedNodes).by(poolOf, pool.metadata.name);
    reportMoves(members, context);
    const work = [statusWork(pool, members, context), labelWork(pool, context), syncWork(pool, members, context)];
    const writing = attemptAll(
      work.flatMap(({ writes }) => writes.map((write) => () => write().catch(ignoreNotFound))),
    );
    const waits = work.flatMap(({ waitMs }) => waitMs || []);
    if (waits.length === 0) return writing;

    // A throw would put what was held back behind the failure's back-off. The next run tries the failures again.
    await writing.catch((err: unknown) =>
      context.log[isConflict(err) ? 'debug' : 'warn']({ err }, 'some writes failed; trying again'),
    );
    return { afterMs: Math.min(...waits) };
  },

  gone({ metadata: { name } }, context) {
    reportMoves(context.cache.of(CachedNodes).by(poolOf, name), context);
    context.state.statuses.forget(name);
    context.state.repairs.forget(name);
  },
});

function reportMoves(members: readonly CachedNode[], { events }: Context<State>): void {
  for (const node of members) {
    const former = takeFormerPool(node);
    if (former) events.warning(Nodes, node, 'NodePoolChanged', `Moved straight from pool ${former} to ${poolOf(node)}`);
  }
}

function statusWork(pool: NodePool, members: readonly CachedNode[], { client, state }: Context<State>): Work {
  const status = planStatus(pool, members);
  const intent = JSON.stringify(status);
  if (!status || state.written.get(pool) === intent) return { writes: [] };
  const waitMs = state.statuses.take(pool.metadata.name);
  const write = async (): Promise<void> => {
    state.written.delete(pool);
    await client.patch(NodePools, pool, mergePatch({ status }), { subresource: 'status' });
    state.written.set(pool, intent);
  };
  return { writes: waitMs ? [] : [write], waitMs };
}

function labelWork(pool: NodePool, { client }: Context<State>): Work {
  const labels = planPoolLabels(pool);
  return { writes: labels ? [() => client.patch(NodePools, pool, mergePatch({ metadata: { labels } }))] : [] };
}

function syncWork(pool: NodePool, members: readonly CachedNode[], context: Context<State>): Work {
  const { client, events, flags, state } = context;
  if (!flags.get(syncFlag)) return { writes: [] };
  const { attributes, rejected } = usableAttributes(pool.spec ?? {});
  if (rejected.length > 0) {
    const message = `Not given to the members, because invalid or managed elsewhere: ${rejected.join(', ')}`;
    events.warnOnce(NodePools, pool, 'AttributesIgnored', message);
  }

  const intent = JSON.stringify(attributes);
  const syncs = planSync(attributes, members).filter(({ node }) => state.written.get(node) !== intent);
  const waitMs = syncs.some(({ isRepair }) => isRepair) ? state.repairs.take(pool.metadata.name) : 0;
  const writes = syncs
    .filter(({ isRepair }) => !(isRepair && waitMs))
    .map(({ node, patch }) => async () => {
      await client.patch(Nodes, node, mergePatch(ifUnchanged(node, patch)));
      state.written.set(node, intent);
    });
  return { writes, waitMs };
}
