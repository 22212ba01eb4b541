import { NodePools, type NodePool } from '@yurt/apis';
import { isAlreadyExists, isConflict, isNotFound, isTerminating, ref, type Draft, type Resource } from '@yurt/kube';
import { StaleCacheError } from '@yurt/runtime';
import { POOL_LABEL, SET_LABEL } from './names.ts';
import { belongsTo, claimOn } from './ownership.ts';
import { confirmSet, fenceFor, type Pass } from './pass.ts';
import { isOutdated, type Situation } from './plan.ts';
import { renderWorkload, selectsPool, type Workload } from './render/index.ts';
import { matchingTweaks } from './render/pools.ts';
import { poolOf, revisionOf, type CachedWorkload } from './workloads.ts';

const MAX_ATTEMPTS = 5;
const MAX_POOLS_IN_SELECTOR = 20;

/**
 * The writes to one set's workloads. The cache only suggests them: each is decided again on what the API server
 * holds, and says whether it was still needed.
 */
export class Writer {
  readonly #pass: Pass;
  readonly #situation: Situation;
  readonly #resource: Resource<Workload>;
  readonly #revision: string;

  constructor(pass: Pass, situation: Situation, resource: Resource<Workload>, revision: string) {
    this.#pass = { ...pass, client: pass.client.with({ fence: fenceFor(pass) }) };
    this.#situation = situation;
    this.#resource = resource;
    this.#revision = revision;
  }

  render(pool: NodePool, existing?: Workload): Draft<Workload> {
    return renderWorkload({ set: this.#pass.set, pool, revision: this.#revision, existing });
  }

  /** Those of the pools that have a workload, whether or not the cache shows it yet. */
  async findOccupied(pools: readonly string[]): Promise<Set<string | undefined>> {
    const { set, client } = this.#pass;
    const { name, namespace } = set.metadata;
    // A pool's name can be too long for a label, and one such value would spoil the whole selector.
    const isNarrow = pools.length <= MAX_POOLS_IN_SELECTOR && pools.every((pool) => pool.length <= 63);
    const labelSelector = `${SET_LABEL}=${name}` + (isNarrow ? `,${POOL_LABEL} in (${pools.join()})` : '');
    const pages = client.mapPages(this.#resource, { namespace, labelSelector }, (workload) =>
      belongsTo(set, workload) ? poolOf(workload) : undefined,
    );
    const occupied = new Set<string | undefined>();
    for await (const { items } of pages) for (const pool of items) occupied.add(pool);
    return occupied;
  }

  async create(pool: NodePool): Promise<boolean> {
    const { set, client, log, memory } = this.#pass;
    const draft = this.render(pool);
    const poolName = pool.metadata.name;
    const name = memory.nameFor(poolName, draft.metadata.generateName ?? '');
    try {
      await client.create(this.#resource, { ...draft, metadata: { ...draft.metadata, name } });
    } catch (error) {
      if (!isAlreadyExists(error)) throw error;
      const holder = await client.find(this.#resource, ref(name, set.metadata.namespace));
      if (!holder || !belongsTo(set, holder) || poolOf(holder) !== poolName) {
        memory.forgetName(poolName);
        throw error;
      }
    }
    memory.forgetName(poolName);
    log.info({ pool: poolName, workload: name }, 'created a workload');
    return true;
  }

  update(pool: NodePool, cached: CachedWorkload): Promise<boolean> {
    const { client, log } = this.#pass;
    return this.#onLive(cached, async (live) => {
      if (!isOutdated(this.#situation, pool, live)) return false;
      if (this.#situation.upToDate.has(revisionOf(live))) await this.#confirmTweaks(pool);
      await client.update(this.#resource, this.render(pool, live) as Workload);
      log.info({ pool: pool.metadata.name, workload: live.metadata.name }, 'updated a workload');
      return true;
    });
  }

  delete(pool: string, cached: CachedWorkload): Promise<boolean> {
    const { set, client, log } = this.#pass;
    return this.#onLive(cached, async (live) => {
      const livePool = await client.find(NodePools, ref(pool));
      if (livePool && selectsPool(set, livePool)) throw new StaleCacheError([NodePools.plural]);
      // For each one, so that undoing a mistaken edit saves the workloads that are left.
      await confirmSet(this.#pass);
      const { name, uid, resourceVersion } = live.metadata;
      const preconditions = { uid, resourceVersion };
      await client.delete(this.#resource, live, { preconditions, propagationPolicy: 'Background' });
      log.info({ pool, workload: name }, 'deleted a workload');
      return true;
    });
  }

  /** For a rebuild that only the pool's labels call for. */
  async #confirmTweaks(cached: NodePool): Promise<void> {
    const { set, client } = this.#pass;
    const live = await client.find(NodePools, cached);
    if (!live || matchingTweaks(set, live).join() !== matchingTweaks(set, cached).join()) {
      throw new StaleCacheError([NodePools.plural]);
    }
  }

  /** A workload's status changes often, so a conflict is met with another reading. */
  async #onLive(cached: CachedWorkload, write: (live: Workload) => Promise<boolean>): Promise<boolean> {
    const { set, client } = this.#pass;
    for (let attempt = 1; ; attempt++) {
      const live = await client.find(this.#resource, cached);
      if (live?.metadata.uid !== cached.metadata.uid || poolOf(live) !== poolOf(cached)) return false;
      if (claimOn(set, live) !== 'owned' || isTerminating(live)) return false;
      try {
        return await write(live);
      } catch (error) {
        if (isNotFound(error)) return false;
        if (!isConflict(error) || attempt === MAX_ATTEMPTS) throw error;
      }
    }
  }
}
