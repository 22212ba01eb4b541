import { ApiError, isExpired, isNotFound, keyOf, pause, type KubeClient, type KubeObject } from '@yurt/kube';
import { MutableStore, type ChangeListener, type Store } from './store.ts';
import type { View } from './view.ts';

export type InformerState =
  /** The first list has not arrived. */
  | 'syncing'
  | 'fresh'
  /** The store may be missing changes. */
  | 'stale'
  /** The API server does not serve this resource, as when its CRD is not installed. The store is empty. */
  | 'absent';

export interface InformerTuning {
  /** It does not affect our memory, since each object is cut down as it arrives. */
  readonly pageSize: number;
  /** The longest watch. Its end is how a quiet connection proves that it is alive. */
  readonly watchSeconds: number;
  /** How long after that end is due a connection counts as dead. */
  readonly graceMs: number;
  readonly minBackoffMs: number;
  readonly maxBackoffMs: number;
  /** Deep-freezes cached objects, so that tests catch code that changes one. */
  readonly freeze: boolean;
}

export interface InformerObserver {
  stateChanged?(informer: InformerStatus): void;
  /** A list or watch failed and will be tried again, or a subset or listener threw. */
  failed?(informer: InformerStatus, error: unknown): void;
  listed?(informer: InformerStatus): void;
}

export interface InformerStatus {
  readonly view: View;
  readonly state: InformerState;
  readonly size: number;
  /** Time since the API server last showed that we are still hearing from it. */
  readonly ageMs: number;
  /** Why the informer is not fresh, if a request has failed since it last was. */
  readonly lastError?: unknown;
}

export interface InformerOptions extends Partial<InformerTuning> {
  readonly observer?: InformerObserver;
}

const DEFAULT_TUNING: InformerTuning = {
  pageSize: 1000,
  watchSeconds: 45,
  graceMs: 5_000,
  minBackoffMs: 200,
  maxBackoffMs: 8_000,
  freeze: false,
};

/** After a gap, a watch this short replays what was missed, and its end proves that we have caught up. */
const CATCH_UP_SECONDS = 1;
/** With '0', which means the same, the server would not page. */
const ANY_VERSION = '1';

/** Keeps a store equal to the API server's objects: list, then watch, and start over when history runs out. */
export class Informer<T extends KubeObject> implements InformerStatus {
  readonly view: View<T>;
  readonly #client: KubeClient;
  readonly #tuning: InformerTuning;
  readonly #observer: InformerObserver;
  readonly #listeners = new Set<ChangeListener<T>>();
  readonly #store = new MutableStore<T>((before, after) => this.#notify(before, after));
  #state: InformerState = 'syncing';
  #heardAt = performance.now();
  #lastError?: unknown;
  /** Where the next watch starts. Without one, a list is due. */
  #resourceVersion?: string;
  /** No list may be older than this. Without one, a list is read from etcd. */
  #floor?: string = ANY_VERSION;

  constructor(client: KubeClient, view: View<T>, { observer = {}, ...tuning }: InformerOptions = {}) {
    this.view = view;
    this.#client = client;
    this.#tuning = { ...DEFAULT_TUNING, ...tuning };
    this.#observer = observer;
  }

  get store(): Store<T> {
    return this.#store;
  }

  get size(): number {
    return this.#store.size;
  }

  get ageMs(): number {
    return performance.now() - this.#heardAt;
  }

  get lastError(): unknown {
    return this.#lastError;
  }

  get state(): InformerState {
    // Asks the clock too: in a process that was frozen, the watch's own deadline has yet to fire.
    const overdue = this.ageMs > this.#tuning.watchSeconds * 1000 + this.#tuning.graceMs;
    return this.#state === 'fresh' && overdue ? 'stale' : this.#state;
  }

  /** The listener runs in the same step as the store changes. Returns the way to stop listening. */
  onChange(listener: ChangeListener<T>): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Runs until the signal aborts, through any failure. */
  async run(signal: AbortSignal): Promise<void> {
    const client = this.#client.with({ signal });
    const { minBackoffMs, maxBackoffMs } = this.#tuning;
    let setbacks = 0;
    do {
      try {
        if (this.#resourceVersion === undefined) await this.#list(client);
        setbacks = (await this.#watch(client, setbacks > 0)) ? 0 : setbacks + 1;
      } catch (error) {
        if (signal.aborted) break;
        setbacks++;
        this.#recover(error);
      }
      if (setbacks > 0) {
        const ceilingMs = Math.min(maxBackoffMs, minBackoffMs * 2 ** (setbacks - 1));
        await pause(ceilingMs * (0.5 + Math.random() / 2), signal);
      }
    } while (!signal.aborted);
    if (this.#state === 'fresh') this.#state = 'stale';
  }

  async #list(client: KubeClient): Promise<void> {
    const snapshot = new Map<string, T>();
    let resourceVersion: string | undefined;
    const notOlderThan = this.view.listFromWatchCache ? this.#floor : undefined;
    const options = { ...this.view, pageSize: this.#tuning.pageSize, notOlderThan };
    for await (const page of client.mapPages(this.view.resource, options, (item) => this.#listed(item))) {
      for (const object of page.items) if (object) snapshot.set(keyOf(object), object);
      resourceVersion = page.resourceVersion;
    }
    this.#store.replace(snapshot);
    this.#resourceVersion = resourceVersion;
    this.#observer.listed?.(this);
    this.#caughtUp();
  }

  /** Keeping what has not changed is why a relist neither doubles memory nor wakes controllers. */
  #listed(item: KubeObject): T | undefined {
    const known = this.#store.get(keyOf(item));
    const { uid, resourceVersion } = item.metadata;
    return known?.metadata.resourceVersion === resourceVersion && known.metadata.uid === uid
      ? known
      : this.#cutDown(item);
  }

  /** Says whether the watch ran for its full time. */
  async #watch(client: KubeClient, afterSetback: boolean): Promise<boolean> {
    const { watchSeconds, graceMs } = this.#tuning;
    // The spread keeps informers that started together from reconnecting together.
    const timeoutSeconds = afterSetback ? CATCH_UP_SECONDS : Math.ceil(watchSeconds * (1 - Math.random() / 3));
    const options = { ...this.view, resourceVersion: this.#resourceVersion, timeoutSeconds, graceMs };
    const startedAt = performance.now();

    for await (const event of client.watch(this.view.resource, options)) {
      if (event.type === 'DELETED') {
        this.#store.delete(keyOf(event.object));
      } else if (event.type !== 'BOOKMARK') {
        const object = this.#cutDown(event.object);
        if (object) this.#store.put(object);
        else this.#store.delete(keyOf(event.object));
      }
      this.#resourceVersion = event.object.metadata.resourceVersion;
      // An overdue cache stays so: what arrives now is old news, and more of it may follow.
      if (this.state === 'fresh') this.#heardAt = performance.now();
    }

    // A watch that ended early was cut off, and one that ended late sat in a buffer. Neither proves anything.
    const overshootMs = performance.now() - startedAt - timeoutSeconds * 1000;
    const ranInFull = overshootMs > -100 && overshootMs < graceMs;
    if (ranInFull) {
      this.#caughtUp();
    } else if (this.#state === 'fresh') {
      this.#state = 'stale';
      this.#observer.stateChanged?.(this);
    }
    return ranInFull;
  }

  #caughtUp(): void {
    const wasFresh = this.state === 'fresh';
    this.#heardAt = performance.now();
    this.#lastError = undefined;
    this.#state = 'fresh';
    if (!wasFresh) this.#observer.stateChanged?.(this);
  }

  #recover(error: unknown): void {
    const before = this.#state;
    const wasListing = this.#resourceVersion === undefined;
    // A list that failed is tried again from etcd, which can always answer.
    this.#floor = wasListing || isAheadOfServer(error) ? undefined : this.#resourceVersion;
    if (isExpired(error) || isNotFound(error) || isAheadOfServer(error)) this.#resourceVersion = undefined;

    this.#lastError = error;
    if (wasListing && isNotFound(error)) {
      this.#state = 'absent';
      this.#store.replace(new Map());
    } else {
      if (before !== 'syncing') this.#state = 'stale';
      this.#observer.failed?.(this, error);
    }
    if (this.#state !== before) this.#observer.stateChanged?.(this);
  }

  /** An object that the subset cannot handle is left out, so that it does not stop the others. */
  #cutDown(item: KubeObject): T | undefined {
    try {
      const object = this.view.subset(item);
      return this.#tuning.freeze ? deepFreeze(object) : object;
    } catch (cause) {
      this.#observer.failed?.(this, new Error(`${keyOf(item)} cannot be cached`, { cause }));
      return undefined;
    }
  }

  #notify(before: T | undefined, after: T | undefined): void {
    for (const listener of this.#listeners) {
      try {
        listener(before, after);
      } catch (error) {
        this.#observer.failed?.(this, error);
      }
    }
  }
}

/** As after etcd is restored from a backup. */
function isAheadOfServer(error: unknown): boolean {
  return error instanceof ApiError && error.causes.some(({ reason }) => reason === 'ResourceVersionTooLarge');
}

function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
