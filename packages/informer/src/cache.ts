import { onAbort, resourceName, whenAborted, type KubeClient, type KubeObject } from '@yurt/kube';
import { Informer, type InformerOptions, type InformerStatus } from './informer.ts';
import { viewOf, type Source } from './view.ts';

/** One informer, and so one watch, for each resource and scope, however many readers it has. */
export class Cache {
  readonly #client: KubeClient;
  readonly #options: InformerOptions;
  readonly #informers = new Map<string, Pick<Informer<KubeObject>, 'run'> & InformerStatus>();
  readonly #waiters = new Set<() => void>();
  #started = false;

  constructor(client: KubeClient, options: InformerOptions = {}) {
    const { observer = {} } = options;
    this.#client = client;
    this.#options = {
      ...options,
      observer: {
        failed: (informer, error) => {
          observer.failed?.(informer, error);
          for (const check of this.#waiters) check();
        },
        listed: (informer) => observer.listed?.(informer),
        stateChanged: (informer) => {
          observer.stateChanged?.(informer);
          for (const check of this.#waiters) check();
        },
      },
    };
  }

  get informers(): readonly InformerStatus[] {
    return [...this.#informers.values()];
  }

  /** The shared informer for a source. Ask for each one before `run`: only those are watched. */
  informer<T extends KubeObject>(source: Source<T>): Informer<T> {
    const view = viewOf(source);
    const { resource, namespace, labelSelector, fieldSelector } = view;
    const key = JSON.stringify([resource.apiVersion, resource.plural, namespace, labelSelector, fieldSelector]);
    const existing = this.#informers.get(key);
    if (existing) {
      if (existing.view.subset === view.subset) return existing as Informer<T>;
      throw new Error(`${resourceName(resource)} would be cached in two forms: share one view of it`);
    }
    if (this.#started) throw new Error(`${resourceName(resource)} was not asked for before the cache started`);
    const informer = new Informer(this.#client, view, this.#options);
    this.#informers.set(key, informer);
    return informer;
  }

  async run(signal: AbortSignal): Promise<void> {
    this.#started = true;
    await Promise.all([whenAborted(signal), ...[...this.#informers.values()].map((informer) => informer.run(signal))]);
  }

  /** Waits for a condition on the informers' states and errors. Rejects with the signal's reason. */
  until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      if (condition()) return resolve();
      const check = (): void => {
        if (!condition()) return;
        this.#waiters.delete(check);
        forgetSignal();
        resolve();
      };
      this.#waiters.add(check);
      const forgetSignal = onAbort(signal, () => {
        this.#waiters.delete(check);
        reject(signal.reason);
      });
    });
  }
}
