import { isExpired, whenAborted, type KubeClient, type ObjectRef } from '@yurt/kube';
import type { Format, LockObject } from './formats.ts';
import type { CallOptions, LeaderRecord, Lock, LockState, LockSubject } from './lock.ts';

const WATCH_SECONDS = 300;

/** A lock in one API object. Its `resourceVersion` is the compare-and-swap. */
export class ObjectLock implements Lock {
  readonly #client: KubeClient;
  readonly #format: Format;
  readonly #ref: ObjectRef;
  #seen?: LockObject;

  constructor(client: KubeClient, format: Format, ref: ObjectRef) {
    this.#client = client;
    this.#format = format;
    this.#ref = ref;
  }

  async read(options: CallOptions): Promise<LockState | undefined> {
    const object = await this.#client.with(options).find(this.#format.resource, this.#ref);
    // An object that cannot be decoded must not become the base of a write.
    const state = object && this.#format.decode(object);
    this.#seen = object;
    return state;
  }

  async write(record: LeaderRecord, options: CallOptions): Promise<void> {
    const client = this.#client.with(options);
    const format = this.#format;
    this.#seen = await (this.#seen
      ? client.update(format.resource, format.encode(this.#seen, record))
      : client.create(format.resource, format.encode(this.#ref, record)));
  }

  async watch(onChange: (state: LockState | undefined) => void, signal: AbortSignal): Promise<void> {
    // Servers on an older etcd refuse a watch that has no version to start from. The next read finds a new object.
    if (!this.#seen) return whenAborted(signal);
    const { name, namespace } = this.#ref.metadata;
    const events = this.#client.with({ signal }).watch(this.#format.resource, {
      namespace,
      fieldSelector: `metadata.name=${name}`,
      resourceVersion: this.#seen.metadata.resourceVersion,
      timeoutSeconds: WATCH_SECONDS,
    });
    try {
      for await (const { type, object } of events) {
        if (type !== 'BOOKMARK') onChange(type === 'DELETED' ? undefined : this.#format.decode(object));
      }
    } catch (error) {
      // An abandoned lock is often older than the server's history. That is no fault, and polling covers it.
      if (!isExpired(error)) throw error;
    }
  }

  subjects(): LockSubject[] {
    return this.#seen ? [{ resource: this.#format.resource, metadata: this.#seen.metadata }] : [];
  }
}
