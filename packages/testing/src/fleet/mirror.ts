import { isExpired, pause, type KubeClient, type KubeObject, type Resource } from '@yurt/kube';

export interface MirrorOptions<T> {
  readonly namespace?: string;
  readonly signal: AbortSignal;
  /** `object` is undefined after a deletion. */
  readonly onChange: (object: T | undefined, before: T | undefined) => void;
  readonly onError: (error: unknown) => void;
}

/** The fleet's view of one resource, by uid. It is not the product's informer, because that is tested against it. */
export class Mirror<T extends KubeObject> {
  readonly #objects = new Map<string, T>();
  readonly #client: KubeClient;
  readonly #resource: Resource<T>;
  readonly #options: MirrorOptions<T>;

  constructor(client: KubeClient, resource: Resource<T>, options: MirrorOptions<T>) {
    this.#client = client;
    this.#resource = resource;
    this.#options = options;
  }

  get(uid: string): T | undefined {
    return this.#objects.get(uid);
  }

  /** Takes in the result of a write, so that nothing is decided on what it replaced. */
  refresh(object: T): void {
    if (this.#objects.has(object.metadata.uid)) this.#put(object);
  }

  async run(): Promise<void> {
    const { namespace, signal, onError } = this.#options;
    let resourceVersion: string | undefined;
    while (!signal.aborted) {
      try {
        resourceVersion ??= await this.#list();
        for await (const event of this.#client.watch(this.#resource, { namespace, resourceVersion })) {
          if (event.type === 'DELETED') this.#remove(event.object.metadata.uid);
          else if (event.type !== 'BOOKMARK') this.#put(event.object);
          resourceVersion = event.object.metadata.resourceVersion;
        }
      } catch (error) {
        if (isExpired(error)) resourceVersion = undefined;
        else onError(error);
        await pause(250, signal);
      }
    }
  }

  async #list(): Promise<string | undefined> {
    const missing = new Set(this.#objects.keys());
    let resourceVersion: string | undefined;
    for await (const page of this.#client.listPages(this.#resource, { namespace: this.#options.namespace })) {
      for (const object of page.items) {
        missing.delete(object.metadata.uid);
        this.#put(object);
      }
      resourceVersion = page.resourceVersion;
    }
    for (const uid of missing) this.#remove(uid);
    return resourceVersion;
  }

  #put(whole: T): void {
    const before = this.#objects.get(whole.metadata.uid);
    // Resource versions are etcd's revisions here, so they can be ordered.
    if (before && Number(before.metadata.resourceVersion) >= Number(whole.metadata.resourceVersion)) return;
    const object = { ...whole, metadata: { ...whole.metadata, managedFields: undefined } };
    this.#objects.set(object.metadata.uid, object);
    this.#options.onChange(object, before);
  }

  #remove(uid: string): void {
    const before = this.#objects.get(uid);
    if (this.#objects.delete(uid)) this.#options.onChange(undefined, before);
  }
}
