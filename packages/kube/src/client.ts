import { setMaxListeners } from 'node:events';
import { ApiError, ignoreNotFound } from './errors.ts';
import { Exchange, type ApiRequest, type ClientOptions } from './exchange.ts';
import { isRecord, objectKey, type Draft, type KubeObject, type ObjectRef } from './objects.ts';
import type { Patch } from './patches.ts';
import { NeedsJsonError, type Message } from './protobuf/codecs.ts';
import { pathOf, resourceName, type Location, type Resource } from './resource.ts';
import type { Transport } from './transport.ts';

export interface Scope {
  /** All namespaces when absent. */
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
}

export interface ListOptions extends Scope {
  readonly pageSize?: number;
  /** Any state from this resource version on will do, so the server may answer from its watch cache instead of etcd. */
  readonly notOlderThan?: string;
}

export interface MapOptions extends ListOptions {
  /** The only fields that are needed. Where the server has protobuf for the kind, the others are never decoded. */
  readonly protobuf?: Message<KubeObject>;
}

export interface Page<T> {
  readonly items: readonly T[];
  /** The same on every page: the point from which to watch. */
  readonly resourceVersion: string;
}

export interface WatchOptions extends Scope {
  readonly resourceVersion?: string;
  /** The server ends the watch after this long. */
  readonly timeoutSeconds?: number;
  /** How much longer to wait before taking the connection for dead. */
  readonly graceMs?: number;
  /** Events may be this late, so that a busy watch wakes the process less often. */
  readonly batchMs?: number;
}

export type WatchEvent<T> =
  | { readonly type: 'ADDED' | 'MODIFIED' | 'DELETED'; readonly object: T }
  | { readonly type: 'BOOKMARK'; readonly object: { readonly metadata: { readonly resourceVersion: string } } };

export interface WriteOptions {
  readonly subresource?: string;
  readonly dryRun?: boolean;
  /** Replaces `JSON.stringify`, for objects whose exact bytes matter. */
  readonly serialize?: (body: object) => string;
}

export interface PatchOptions extends WriteOptions {
  /** For server-side apply: take over fields that others manage. */
  readonly force?: boolean;
}

export interface DeleteOptions {
  readonly preconditions?: { readonly uid?: string; readonly resourceVersion?: string };
  readonly propagationPolicy?: 'Background' | 'Foreground' | 'Orphan';
  readonly gracePeriodSeconds?: number;
  readonly dryRun?: readonly ['All'];
}

const EVENT_TYPES: ReadonlySet<unknown> = new Set(['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK']);

/** Objects pass through as plain JSON, so fields newer than our types are never lost. */
export class KubeClient {
  readonly #transport: Transport;
  readonly #options: ClientOptions;

  constructor(transport: Transport, options: ClientOptions = {}) {
    this.#transport = transport;
    this.#options = options;
    // Each request in flight listens to the signal; many at once are no leak.
    if (options.signal) setMaxListeners(0, options.signal);
  }

  /** A client on the same connections with some options replaced. A fence adds to the one already there. */
  with(options: ClientOptions): KubeClient {
    const fences = [this.#options.fence, options.fence].filter((fence) => fence !== undefined);
    const fence = fences.length > 1 ? () => fences.forEach((check) => check()) : fences[0];
    return new KubeClient(this.#transport, { ...this.#options, ...options, fence });
  }

  async get<T extends KubeObject>(resource: Resource<T>, { metadata }: ObjectRef): Promise<T> {
    return this.request({ method: 'GET', ...target('get', resource, metadata) });
  }

  /** Like `get`, with undefined for an object that does not exist. */
  find<T extends KubeObject>(resource: Resource<T>, object: ObjectRef): Promise<T | undefined> {
    return this.get(resource, object).catch(ignoreNotFound);
  }

  /** One consistent snapshot, a page at a time. It is whole only if the iteration ends without an error. */
  listPages<T extends KubeObject>(resource: Resource<T>, options: ListOptions = {}): AsyncGenerator<Page<T>> {
    return this.mapPages(resource, options, (item) => item);
  }

  /** Like `listPages`, but keeps only what `map` makes of each object as it arrives. */
  async *mapPages<T extends KubeObject, Kept>(
    resource: Resource<T>,
    options: MapOptions,
    map: (item: T) => Kept,
  ): AsyncGenerator<Page<Kept>> {
    const { namespace, labelSelector, fieldSelector, notOlderThan, pageSize = 500 } = options;
    const start = notOlderThan && { resourceVersion: notOlderThan, resourceVersionMatch: 'NotOlderThan' };
    let { protobuf } = options;
    let next: string | undefined;
    do {
      const request: ApiRequest = {
        method: 'GET',
        ...target('list', resource, { namespace }),
        query: { labelSelector, fieldSelector, limit: pageSize, ...(next ? { continue: next } : start) },
        unpaced: next !== undefined,
      };
      const { items, metadata } = await this.#page(resource, request, map, protobuf).catch((error: unknown) => {
        if (!(error instanceof NeedsJsonError)) throw error;
        protobuf = undefined;
        return this.#page(resource, request, map);
      });
      yield { items, resourceVersion: metadata.resourceVersion };
      next = metadata.continue;
    } while (next);
  }

  async list<T extends KubeObject>(resource: Resource<T>, options?: ListOptions): Promise<T[]> {
    const all: T[] = [];
    for await (const { items } of this.listPages(resource, options)) for (const item of items) all.push(item);
    return all;
  }

  /** Ends when the server ends it. An error inside the stream, such as a 410, is thrown as an `ApiError`. */
  async *watch<T extends KubeObject>(resource: Resource<T>, options: WatchOptions = {}): AsyncGenerator<WatchEvent<T>> {
    const { namespace, labelSelector, fieldSelector, resourceVersion, timeoutSeconds = 60, graceMs = 10_000 } = options;
    const where = target('watch', resource, { namespace });
    const exchange = new Exchange(this.#transport, this.#options, {
      method: 'GET',
      ...where,
      query: { watch: true, allowWatchBookmarks: true, labelSelector, fieldSelector, resourceVersion, timeoutSeconds },
      timeoutMs: timeoutSeconds * 1000 + graceMs,
      unpaced: true,
      batchMs: options.batchMs,
    });
    for await (const event of exchange.jsonLines()) {
      const { type, object } = isRecord(event) ? event : { type: undefined, object: undefined };
      if (type === 'ERROR' && isRecord(object)) throw new ApiError(where.operation, Number(object.code), object);
      if (!EVENT_TYPES.has(type) || !hasMetadata(object)) {
        throw this.#transport.failure(where.operation, 'the stream holds something other than watch events');
      }
      yield event as WatchEvent<T>;
    }
  }

  async create<T extends KubeObject>(
    resource: Resource<T>,
    object: Draft<NoInfer<T>>,
    options: Omit<WriteOptions, 'subresource'> = {},
  ): Promise<T> {
    const where = target('create', resource, { namespace: object.metadata.namespace });
    return this.#write({ method: 'POST', ...where }, typed(resource, object), options);
  }

  /** Posts to a subresource that has a type of its own, such as a pod's `binding` or an account's `token`. */
  async createSubresource<Result>(
    resource: Resource,
    of: ObjectRef,
    subresource: string,
    body: object,
  ): Promise<Result> {
    return this.#write({ method: 'POST', ...target('create', resource, { ...of.metadata, subresource }) }, body, {});
  }

  /** Replaces the object, unless it has changed since the `resourceVersion` that it carries. */
  async update<T extends KubeObject>(
    resource: Resource<T>,
    object: NoInfer<T>,
    options: WriteOptions = {},
  ): Promise<T> {
    const where = target('update', resource, { ...object.metadata, subresource: options.subresource });
    return this.#write({ method: 'PUT', ...where }, typed(resource, object), options);
  }

  async patch<T extends KubeObject>(
    resource: Resource<T>,
    { metadata }: ObjectRef,
    { contentType, body }: Patch,
    options: PatchOptions = {},
  ): Promise<T> {
    const where = target('patch', resource, { ...metadata, subresource: options.subresource });
    return this.#write({ method: 'PATCH', ...where, contentType }, body, options);
  }

  async delete(resource: Resource, { metadata }: ObjectRef, options: DeleteOptions = {}): Promise<void> {
    const body = JSON.stringify({ apiVersion: 'v1', kind: 'DeleteOptions', ...options });
    await this.request({ method: 'DELETE', ...target('delete', resource, metadata), body });
  }

  /** Any JSON request, for paths that are not resources. The caller vouches for the type. */
  async request<Result>(request: ApiRequest): Promise<Result> {
    return (await new Exchange(this.#transport, this.#options, request).json()) as Result;
  }

  async #page<T extends KubeObject, Kept>(
    { apiVersion, kind }: Resource<T>,
    request: ApiRequest,
    map: (item: T) => Kept,
    protobuf?: Message<KubeObject>,
  ): Promise<{ readonly items: Kept[]; readonly metadata: ListMeta }> {
    const malformed = (): Error => this.#transport.failure(request.operation, 'the body is not a list');
    const items: Kept[] = [];
    const metadata = await new Exchange(this.#transport, this.#options, request).list((item) => {
      if (!hasMetadata(item)) throw malformed();
      // The server leaves the type off the items of built-in lists, but not off watched or single objects.
      items.push(map(Object.assign(item, { apiVersion, kind }) as unknown as T));
    }, protobuf);
    if (!isListMeta(metadata)) throw malformed();
    return { items, metadata };
  }

  #write<Result>(request: ApiRequest, body: object, options: PatchOptions): Promise<Result> {
    const { dryRun, force, serialize = JSON.stringify } = options;
    const query = { fieldManager: this.#options.fieldManager, dryRun: dryRun ? 'All' : undefined, force };
    return this.request({ ...request, query, body: serialize(body) });
  }
}

interface ListMeta {
  readonly resourceVersion: string;
  readonly continue?: string;
}

function hasMetadata(value: unknown): value is Record<string, unknown> & { metadata: Record<string, unknown> } {
  return isRecord(value) && isRecord(value.metadata);
}

function isListMeta(value: unknown): value is ListMeta {
  return isRecord(value) && Boolean(value.resourceVersion);
}

function typed({ apiVersion, kind }: Resource, object: object): object {
  return { ...object, apiVersion, kind };
}

function target(verb: string, resource: Resource, location: Location): Pick<ApiRequest, 'operation' | 'path'> {
  const { name, namespace, subresource } = location;
  return {
    path: pathOf(resource, location),
    operation: {
      verb,
      resource: resourceName(resource) + (subresource ? `/${subresource}` : ''),
      key: name === undefined ? undefined : objectKey(name, namespace),
    },
  };
}
