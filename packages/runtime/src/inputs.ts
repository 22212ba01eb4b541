import { viewOf, type Cache, type Informer, type Source, type Store } from '@yurt/informer';
import { resourceName, type KubeObject } from '@yurt/kube';

export interface CacheReader {
  of<T extends KubeObject>(source: Source<T>): Store<T>;
}

/** A source that some code reads from the cache. */
export interface Input {
  readonly source: Source;
  /** While its CRD is missing, it reads as empty instead of holding the reader back. */
  readonly optional?: boolean;
}

/** Declares a source that is read but triggers nothing. */
export function read(source: Source, options: Pick<Input, 'optional'> = {}): Input {
  return { source, ...options };
}

/** A write was held back, because it was planned from a cache that may be missing changes. */
export class StaleCacheError extends Error {
  override readonly name = 'StaleCacheError';
  readonly resources: readonly string[];

  constructor(resources: readonly string[]) {
    super(`the cache of ${resources.join(', ')} is not current`);
    this.resources = resources;
  }
}

/** One reader's part of the shared cache: only what it declared, which is also all that its role covers. */
export class Inputs implements CacheReader {
  readonly #cache: Cache;
  readonly #inputs: readonly Input[];
  readonly #informers = new Map<Source, Informer<KubeObject>>();

  constructor(cache: Cache, inputs: readonly Input[]) {
    this.#cache = cache;
    this.#inputs = inputs;
    for (const { source } of inputs) this.#informers.set(source, cache.informer(source));
  }

  of<T extends KubeObject>(source: Source<T>): Store<T> {
    return this.informer(source).store;
  }

  informer<T extends KubeObject>(source: Source<T>): Informer<T> {
    const informer = this.#informers.get(source);
    if (!informer) throw new ReferenceError(`${nameOf(source)} is read from the cache but not declared as an input`);
    return informer as Informer<KubeObject> as unknown as Informer<T>;
  }

  /** The resources that cannot be relied on just now. */
  get unreliable(): string[] {
    const names = this.#inputs.flatMap(({ source, optional }) => {
      const { state } = this.informer(source);
      return state === 'fresh' || (optional && state === 'absent') ? [] : [nameOf(source)];
    });
    return [...new Set(names)];
  }

  get required(): Informer<KubeObject>[] {
    return this.#inputs.flatMap(({ source, optional }) => (optional ? [] : [this.informer(source)]));
  }

  /** The resources whose first list has yet to arrive. */
  get unsynced(): string[] {
    return [...this.#informers].flatMap(([source, { state }]) => (state === 'syncing' ? [nameOf(source)] : []));
  }

  /** For a reader that cannot wait long. An optional input reads as empty until its first list arrives. */
  untilSynced(signal: AbortSignal): Promise<void> {
    const isUsable = ({ source, optional }: Input): boolean => optional || this.informer(source).state !== 'syncing';
    return this.#cache.until(() => this.#inputs.every(isUsable), signal);
  }

  assertFresh(): void {
    const { unreliable } = this;
    if (unreliable.length > 0) throw new StaleCacheError(unreliable);
  }

  untilFresh(signal: AbortSignal): Promise<void> {
    return this.#cache.until(() => this.unreliable.length === 0, signal);
  }
}

function nameOf(source: Source): string {
  return resourceName(viewOf(source).resource);
}
