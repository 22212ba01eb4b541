import { ConfigMaps, ignoreNotFound, mergePatch, ref, type KubeClient, type ObjectRef } from '@yurt/kube';
import { allow, type Environment, type Permission } from '@yurt/runtime';
import { CachedServices } from './services.ts';

/** Neither part can hold a dot, and a ConfigMap's key cannot hold a slash. */
export const entryOf = ({ metadata }: ObjectRef): string => `${metadata.namespace}.${metadata.name}`;

export function allowLedger(name: string): Permission[] {
  return [allow(ConfigMaps, ['create']), allow(ConfigMaps, ['get', 'patch'], { names: [name] })];
}

/**
 * What the hubs were last told, kept in a ConfigMap that only the leader writes. It cannot be kept on the objects
 * concerned: slices come and go, mirrored ones have their annotations overwritten, and Services belong to their users.
 */
export class Ledger {
  readonly #configMap: ObjectRef;
  readonly #cache: Environment['cache'];
  /** With no ConfigMap yet, the previous manager is taken to have signalled what the Services said at the start. */
  #entries = new Map<string, string>();
  readonly #unfinished = new Set<string>();
  /** For each entry, those that its next run has to write. */
  readonly #unsaved = new Map<string, readonly string[]>();
  /** Set if the load could not write. The next run takes that over, so that one key retries it and not all. */
  #unsavedAtLoad?: readonly string[];
  #loading?: Promise<void>;

  constructor(name: string, { cache, namespace }: Environment) {
    this.#configMap = ref(name, namespace);
    this.#cache = cache;
    for (const service of cache.of(CachedServices).values()) this.#set(entryOf(service), service.topology);
  }

  /** Whether the hubs have yet to be told this value. An absent entry is an empty one. */
  async isBehind(client: KubeClient, entry: string, value: string): Promise<boolean> {
    await (this.#loading ??= this.#load(client).catch((error: unknown) => {
      this.#loading = undefined;
      throw error;
    }));
    return this.#unfinished.has(entry) || (this.#entries.get(entry) ?? '') !== value;
  }

  /** Runs `signal` if the hubs are behind, and then records the value. After a failure to record, only that is redone. */
  async catchUp(client: KubeClient, entry: string, value: string, signal?: () => Promise<void>): Promise<void> {
    if (await this.isBehind(client, entry, value)) {
      // After a failure halfway, even a return to the old value has to be signalled.
      this.#unfinished.add(entry);
      await signal?.();
      this.#set(entry, value);
      this.#unfinished.delete(entry);
      if (!this.#unsaved.has(entry)) this.#unsaved.set(entry, [entry]);
    }
    if (this.#unsavedAtLoad) this.#unsaved.set(entry, [entry, ...this.#unsavedAtLoad]);
    this.#unsavedAtLoad = undefined;

    const unsaved = this.#unsaved.get(entry);
    if (unsaved) await this.#save(client, unsaved);
    this.#unsaved.delete(entry);
  }

  #set(entry: string, value: string): void {
    if (value) this.#entries.set(entry, value);
    else this.#entries.delete(entry);
  }

  async #load(client: KubeClient): Promise<void> {
    const stored = await client.find(ConfigMaps, this.#configMap);
    if (!stored) return this.#create(client).catch(() => void (this.#unsavedAtLoad = []));
    this.#entries = new Map(Object.entries(stored.data ?? {}));
    const services = this.#cache.of(CachedServices);
    const orphans = [...this.#entries.keys()].filter(
      (entry) => entry.includes('.') && !services.get(entry.replace('.', '/')),
    );
    for (const entry of orphans) this.#entries.delete(entry);
    if (orphans.length > 0) await this.#save(client, orphans).catch(() => (this.#unsavedAtLoad = orphans));
  }

  async #save(client: KubeClient, entries: readonly string[]): Promise<void> {
    const data = Object.fromEntries(entries.map((entry) => [entry, this.#entries.get(entry) ?? null]));
    const saved = await client.patch(ConfigMaps, this.#configMap, mergePatch({ data })).catch(ignoreNotFound);
    if (!saved) await this.#create(client);
  }

  async #create(client: KubeClient): Promise<void> {
    await client.create(ConfigMaps, { ...this.#configMap, data: Object.fromEntries(this.#entries) });
  }
}
