import { boundNodeOf, CachedPods, isNodeReady, type CachedNode, type CachedPod } from '@yurt/apis';
import {
  conditionOf,
  ifUnchanged,
  ignoreNotFound,
  isConflict,
  keyOf,
  Pods,
  strategicPatch,
  toTime,
  type KubeClient,
} from '@yurt/kube';
import { attemptAll, StaleCacheError, type Context, type LoopContext } from '@yurt/runtime';
import PQueue from 'p-queue';
import type { NodeWriter } from './node-writer.ts';
import { bearsMark, distrustsNewPods, losesItsPods, needsMark } from './plan.ts';

const NODES_AT_ONCE = 8;

interface Mark {
  readonly before: CachedPod;
  readonly at: string;
}

/**
 * Marks the pods of lost nodes as not ready. It works beside the passes, because the pods of a large outage take
 * minutes at the rate limit. No precondition on a pod can cover its node, so the node is read again after the
 * writes, and the marks are taken back if it has recovered.
 */
export class PodMarker {
  readonly #nodes: NodeWriter;
  readonly #queue = new PQueue({ concurrency: NODES_AT_ONCE });
  readonly #scheduled = new Set<string>();
  /** Cached pods that a write of ours has replaced. */
  readonly #outdated = new WeakSet<CachedPod>();
  /** By node and pod uid, the marks that may have landed after their node recovered. */
  readonly #unchecked = new Map<string, Map<string, Mark>>();

  constructor(nodes: NodeWriter) {
    this.#nodes = nodes;
  }

  /** For a node that we have just declared `Unknown`. */
  markExpired(node: CachedNode, context: LoopContext<unknown>): void {
    if (this.#hasWork(node, context)) this.#schedule(node.metadata.name, context, { isConfirmed: true });
  }

  /** Finishes whatever was left undone on these nodes, by us or by an earlier leader. */
  catchUp(nodes: readonly CachedNode[], context: LoopContext<unknown>): void {
    const unfinished = nodes.filter((node) => this.#hasWork(node, context)).map(({ metadata }) => metadata.name);
    for (const name of [...unfinished, ...this.#unchecked.keys()])
      this.#schedule(name, context, { isConfirmed: false });
  }

  /** For a pod that has turned up on a node which says that it is not ready. The next pass checks the mark. */
  async markNewcomer(key: string, context: Context<unknown>): Promise<void> {
    const pod = context.cache.of(CachedPods).get(key);
    if (pod) await this.#mark(pod, distrustsNewPods, context);
  }

  #hasWork(node: CachedNode, context: Context<unknown>): boolean {
    const { name } = node.metadata;
    return !this.#scheduled.has(name) && losesItsPods(node) && this.#unmarkedOn(name, context).length > 0;
  }

  #unmarkedOn(name: string, { cache }: Context<unknown>): CachedPod[] {
    const pods = cache.of(CachedPods).by(boundNodeOf, name);
    return pods.filter((pod) => needsMark(pod) && !this.#outdated.has(pod));
  }

  #schedule(name: string, context: LoopContext<unknown>, { isConfirmed }: { isConfirmed: boolean }): void {
    if (this.#scheduled.has(name)) return;
    this.#scheduled.add(name);
    const work = async (): Promise<void> => {
      try {
        if (!context.stopping.aborted) await this.#settle(name, isConfirmed, context);
      } catch (err) {
        const level = context.signal.aborted || err instanceof StaleCacheError ? 'debug' : 'error';
        context.log[level]({ err, node: name }, 'cannot update the pods of a node; trying again in the next pass');
      } finally {
        this.#scheduled.delete(name);
      }
    };
    context.inBackground(this.#queue.add(work));
  }

  async #settle(name: string, isConfirmed: boolean, context: LoopContext<unknown>): Promise<void> {
    // Ready pods on an Unknown node are also what a recovery looks like while the cache of nodes lags.
    if (!isConfirmed) await this.#checkNode(name, context);
    const marks = this.#unmarkedOn(name, context).map((pod) => async () => {
      if (!context.stopping.aborted) await this.#mark(pod, losesItsPods, context);
    });
    try {
      await attemptAll(marks, 1);
    } finally {
      if (this.#unchecked.has(name)) await this.#checkNode(name, context);
    }
  }

  async #mark(listed: CachedPod, applies: (node: CachedNode) => boolean, context: Context<unknown>): Promise<void> {
    const { cache, client, events } = context;
    // Both may have changed while earlier writes waited for the rate limit.
    const pod = cache.of(CachedPods).get(keyOf(listed));
    const node = pod && this.#nodes.get(boundNodeOf(pod) ?? '');
    if (!pod || !node || !applies(node) || !needsMark(pod) || this.#outdated.has(pod)) return;

    const { name } = node.metadata;
    const at = toTime(Date.now());
    try {
      if (!(await setReady(client, pod, { status: 'False', lastTransitionTime: at }))) return;
      this.#outdated.add(pod);
      events.warning(Pods, pod, 'NodeNotReady', `Node ${name} is not ready`);
    } catch (error) {
      // Someone has newer word of the pod. The next pass looks at it again.
      if (!isConflict(error)) throw error;
    } finally {
      // Whatever the outcome, since a write that went unanswered may have landed.
      const marks = this.#unchecked.get(name) ?? new Map<string, Mark>();
      this.#unchecked.set(name, marks.set(pod.metadata.uid, { before: pod, at }));
    }
  }

  /** Reads the node from the API server, and takes back the unchecked marks if it is ready. */
  async #checkNode(name: string, { client, log }: Context<unknown>): Promise<void> {
    const marks = this.#unchecked.get(name);
    const checks = [...(marks ?? [])];
    const hasRecovered = isNodeReady(await this.#nodes.readLive(client, name));
    await attemptAll(
      checks.map(([uid, { before, at }]) => async () => {
        const pod = hasRecovered ? await client.find(Pods, before) : undefined;
        if (pod && bearsMark(pod, before, at)) {
          const { status, lastTransitionTime } = conditionOf(before, 'Ready') ?? {};
          await setReady(client, pod, { status, lastTransitionTime });
          log.info({ node: name, pod: keyOf(pod) }, 'the node recovered while its pod was marked; took the mark back');
        }
        marks?.delete(uid);
      }),
    );
    if (marks?.size === 0) this.#unchecked.delete(name);
  }
}

/** Conditions merge by type and field, so the reason, the message and the other conditions stay. */
function setReady(client: KubeClient, pod: CachedPod, fields: object): Promise<CachedPod | undefined> {
  const patch = strategicPatch(ifUnchanged(pod, { status: { conditions: [{ type: 'Ready', ...fields }] } }));
  return client.patch(Pods, pod, patch, { subresource: 'status' }).catch(ignoreNotFound);
}
