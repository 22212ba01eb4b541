import { CachedNodes, type CachedNode, NodeLeases, type NodeLease } from '@yurt/apis';
import { Nodes, type PatchBody, type Taint } from '@yurt/kube';
import { attemptAll, StaleCacheError, type Environment, type LoopContext, type Requeue } from '@yurt/runtime';
import type { NodeHealth } from './health.ts';
import { readLeases } from './leases.ts';
import { PodMarker } from './marker.ts';
import { LifecycleMetrics } from './metrics.ts';
import { NodeWriter } from './node-writer.ts';
import { isEvicting, outageKeyOf, planCorrection, planExpiry, planNoExecute } from './plan.ts';
import { Roster } from './roster.ts';
import { settingsOf, type Settings } from './settings.ts';
import { Zones } from './zones.ts';

type Context = LoopContext<unknown>;

const WRITES_AT_ONCE = 8;

const withTaints = (taints: Taint[] | undefined): PatchBody | undefined => taints && { spec: { taints } };

/** Passes over the nodes, and between passes serves the zones' queues. A pass reads heartbeats; they wake nothing. */
export class Monitor {
  readonly nodes: NodeWriter;
  readonly marker: PodMarker;
  readonly #settings: Settings;
  readonly #roster: Roster;
  readonly #zones: Zones;
  readonly #metrics: LifecycleMetrics;
  #passDueAt = -Infinity;

  constructor({ cache, flags, registry }: Environment) {
    this.nodes = new NodeWriter(cache.of(CachedNodes));
    this.marker = new PodMarker(this.nodes);
    this.#settings = settingsOf(flags);
    this.#roster = new Roster(this.#settings);
    this.#zones = new Zones(this.#settings);
    this.#metrics = new LifecycleMetrics(registry);
  }

  async run(context: Context): Promise<Requeue> {
    if (performance.now() >= this.#passDueAt) {
      const stopTimer = this.#metrics.passSeconds.startTimer();
      await this.#pass(context);
      stopTimer();
      this.#passDueAt = performance.now() + this.#settings.periodMs;
    }
    await this.#serveQueues(context);
    let dueAt = this.#passDueAt;
    for (const zone of this.#zones.values()) dueAt = Math.min(dueAt, zone.dueAt);
    return { afterMs: Math.max(0, Math.ceil(dueAt - performance.now())) };
  }

  async #pass(context: Context): Promise<void> {
    const { overdue, troubled } = this.#survey(context);
    // Before this pass's writes, so that a silent node is queued once the zone's state has taken in its neighbours.
    this.#zones.queue(troubled);
    this.marker.catchUp(
      troubled.map(({ node }) => node),
      context,
    );
    const expired = await this.#confirm(overdue, context);
    const failed = await this.#forEach(expired, context, (health) => this.#expire(health, context));
    this.#takeCensus(failed, context);

    const correction = (node: CachedNode): PatchBody | undefined =>
      withTaints(planCorrection(node, this.#zones.isAllDown, Date.now()));
    await this.#forEach(
      troubled.filter(({ node }) => correction(node)),
      context,
      async ({ name }) => {
        const node = await this.nodes.patch(context.client, name, correction);
        if (node) context.log.info({ node: name }, `${isEvicting(node) ? 'swapped' : 'lifted'} the NoExecute taint`);
      },
    );
  }

  /** The only step that touches every node. Gives those past half their grace, and those not ready or tainted. */
  #survey({ cache, events, blindMs }: Context): { overdue: NodeHealth[]; troubled: NodeHealth[] } {
    const nodes = cache.of(CachedNodes);
    const leases = cache.of(NodeLeases);
    const now = this.#roster.now(blindMs());
    const overdue: NodeHealth[] = [];
    const troubled: NodeHealth[] = [];
    const remove = ({ name, node }: NodeHealth): void => {
      this.#roster.delete(name);
      events.normal(Nodes, node, 'RemovingNode', `Node ${name} is no longer monitored`);
    };

    for (const cached of nodes.values()) {
      const node = this.nodes.latest(cached);
      const { name, uid } = node.metadata;
      let health = this.#roster.get(name);
      if (health?.node.metadata.uid !== uid) {
        if (health) remove(health);
        health = this.#roster.add(node, now, Date.now());
        events.normal(Nodes, node, 'RegisteredNode', `Node ${name} is now monitored`);
      }
      health.seeNode(node, now);
      health.seeLease(leases.get(health.leaseKey), now);
      if (health.graceUsed(now, this.#settings) > 0.5) overdue.push(health);
      if (health.readiness !== 'True' || health.isEvicting) troubled.push(health);
    }
    if (this.#roster.size > nodes.size) {
      for (const health of this.#roster.values()) if (!nodes.get(health.name)) remove(health);
    }
    return { overdue, troubled };
  }

  /** Gives the nodes that have expired, as far as the API server itself can tell. */
  async #confirm(overdue: readonly NodeHealth[], context: Context): Promise<NodeHealth[]> {
    const { client, log, blindMs } = context;
    const [first] = overdue;
    if (!first) return [];
    const now = (): number => this.#roster.now(blindMs());
    const found = (lease: NodeLease): void => this.#roster.get(lease.metadata.name)?.seeLease(lease, now(), 'live');
    const suspects = overdue.filter((health) => this.#hasExpired(health, context));
    try {
      // Watches stay open and quiet while etcd is down or the API server hangs, and then no kubelet can renew.
      // One read in each pass, from halfway through a grace period, finds that out before anyone is blamed.
      const startedAt = performance.now();
      await readLeases(client, [first.name], found);
      const tookMs = Math.round(performance.now() - startedAt);
      if (tookMs > this.#roster.toleratedGapMs) throw new Error(`reading a Lease took ${tookMs} ms`);

      const names = suspects.filter((health) => health !== first).map(({ name }) => name);
      await readLeases(client, names, found);
      return suspects;
    } catch (err) {
      context.signal.throwIfAborted();
      log.warn({ err }, 'cannot tell whether nodes are silent; every node gets a fresh grace period');
      this.#roster.forgiveAll(now());
      return [];
    }
  }

  #hasExpired(health: NodeHealth, { cache, blindMs }: Context): boolean {
    const now = this.#roster.now(blindMs());
    health.seeLease(cache.of(NodeLeases).get(health.leaseKey), now);
    return health.graceUsed(now, this.#settings) > 1;
  }

  async #expire(health: NodeHealth, context: Context): Promise<void> {
    const { client, events, log, blindMs } = context;
    const { name, readiness } = health;
    const plan = (node: CachedNode): PatchBody | undefined => {
      if (node.metadata.uid !== health.node.metadata.uid) return undefined;
      health.seeNode(node, this.#roster.now(blindMs()));
      const conditions = this.#hasExpired(health, context) ? planExpiry(node, Date.now()) : undefined;
      return conditions && { status: { conditions } };
    };
    const node = await this.nodes.patch(client, name, plan, 'status');
    if (!node) return;

    health.seeNode(node, this.#roster.now(blindMs()));
    log.info({ node: name }, 'the node has gone silent');
    if (readiness === 'True') events.normal(Nodes, node, 'NodeNotReady', `Node ${name} has stopped reporting`);
    if (readiness === undefined && !health.isEvicting) this.#zones.of(health.zoneKey).waiting.add(name);
    this.marker.markExpired(node, context);
  }

  #takeCensus(leftOut: ReadonlySet<string>, { log, blindMs }: Context): void {
    const wasAllDown = this.#zones.isAllDown;
    const changed = this.#zones.census(this.#roster.values(), performance.now(), leftOut);
    for (const { key, state, size, notReady, rate } of changed) {
      log.info({ zone: key.replace(':\0:', '/'), state, size, notReady, rate }, 'the state of a zone has changed');
    }
    for (const zone of this.#zones.values()) this.#metrics.report(zone);

    if (this.#zones.isAllDown === wasAllDown) return;
    if (!wasAllDown) return log.warn('no node is ready; evictions stop');
    log.info('a node is ready again; evictions resume');
    this.#roster.forgiveAll(this.#roster.now(blindMs()));
  }

  async #serveQueues(context: Context): Promise<void> {
    const turns = [...this.#zones.values()].flatMap((zone) => {
      const name = zone.take(performance.now());
      return name === undefined ? [] : [{ name, zone }];
    });
    const plan = (node: CachedNode): PatchBody | undefined => {
      const key = outageKeyOf(node);
      return key ? withTaints(planNoExecute(node, key, Date.now())) : undefined;
    };
    const failed = await this.#forEach(turns, context, async ({ name, zone }) => {
      if (!(await this.nodes.patch(context.client, name, plan))) return;
      this.#metrics.evictions.inc({ zone: zone.key });
      context.log.info({ node: name }, 'tainted the node NoExecute');
    });
    for (const { name, zone } of turns) if (failed.has(name)) zone.waiting.add(name);
  }

  /** Updates some nodes at a time, and gives the names of those for which it failed. */
  async #forEach<T extends { readonly name: string }>(
    nodes: readonly T[],
    { stopping, log }: Context,
    update: (node: T) => Promise<void>,
  ): Promise<ReadonlySet<string>> {
    const failed = new Set<string>();
    const updates = nodes.map((node) => async () => {
      if (stopping.aborted) return;
      const stopTimer = this.#metrics.nodeSeconds.startTimer();
      await update(node).catch((err: unknown) => {
        failed.add(node.name);
        const level = stopping.aborted || err instanceof StaleCacheError ? 'debug' : 'error';
        log[level]({ err, node: node.name }, 'cannot update a node; trying again');
      });
      stopTimer();
    });
    if (updates.length > 0) await attemptAll(updates, WRITES_AT_ONCE);
    return failed;
  }
}
