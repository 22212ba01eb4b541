import { CachedNodes, type CachedNode } from '@yurt/apis';
import type { Store } from '@yurt/informer';
import {
  ifUnchanged,
  ignoreNotFound,
  isConflict,
  Nodes,
  ref,
  strategicPatch,
  type KubeClient,
  type Node,
  type PatchBody,
} from '@yurt/kube';

const MAX_ATTEMPTS = 5;

/** Patches nodes, and remembers the API server's answers until the cache has caught up with them. */
export class NodeWriter {
  readonly #store: Store<CachedNode>;
  readonly #newer = new WeakMap<CachedNode, CachedNode>();

  constructor(store: Store<CachedNode>) {
    this.#store = store;
  }

  latest(cached: CachedNode): CachedNode {
    return this.#newer.get(cached) ?? cached;
  }

  get(name: string): CachedNode | undefined {
    const cached = this.#store.get(name);
    return cached && this.latest(cached);
  }

  readLive(client: KubeClient, name: string): Promise<CachedNode | undefined> {
    return this.#remember(name, client.get(Nodes, ref(name)));
  }

  /** Writes what `plan` gives unless the node changes first, and then plans again. Gives the node if it wrote. */
  async patch(
    client: KubeClient,
    name: string,
    plan: (node: CachedNode) => PatchBody | undefined,
    subresource?: 'status',
  ): Promise<CachedNode | undefined> {
    let node = this.get(name);
    for (let attempt = 1; node; attempt++) {
      const body = plan(node);
      if (!body) break;
      try {
        // Conditions merge by type. Taints have no merge key, so their list is replaced.
        const patch = strategicPatch(ifUnchanged(node, body));
        return await this.#remember(name, client.patch(Nodes, node, patch, { subresource }));
      } catch (error) {
        if (!isConflict(error) || attempt === MAX_ATTEMPTS) throw error;
        node = await this.readLive(client, name);
      }
    }
    return undefined;
  }

  async #remember(name: string, request: Promise<Node>): Promise<CachedNode | undefined> {
    // Only what was cached before the request is sure to be no newer than the answer.
    const cached = this.#store.get(name);
    const answer = await request.catch(ignoreNotFound);
    const node = answer && CachedNodes.subset(answer);
    if (cached && node) this.#newer.set(cached, node);
    return node;
  }
}
