import { keyOf, type KubeObject } from '@yurt/kube';

/** Names the groups that an object belongs to. The function itself identifies the index, so define it once. */
export type Index<T> = (object: T) => string | readonly string[] | undefined;

export interface Store<T> {
  readonly size: number;
  /** By `namespace/name`, or by name for a cluster-scoped kind. */
  get(key: string): T | undefined;
  values(): Iterable<T>;
  /** One group of an index, in no set order. The index is built on first use and kept up from then on. */
  by(index: Index<T>, group: string): T[];
  /** The size of a group, without the cost of copying it. */
  count(index: Index<T>, group: string): number;
}

/** `before` is absent for a new object, and `after` for a deleted one. A new uid is a new object. */
export type ChangeListener<T> = (before: T | undefined, after: T | undefined) => void;

const MAX_INDEXES = 32;

/** The writing side of a store, which only its informer holds. */
export class MutableStore<T extends KubeObject> implements Store<T> {
  readonly #objects = new Map<string, T>();
  readonly #indexes = new Map<Index<T>, Map<string, Set<T>>>();
  readonly #notify: ChangeListener<T>;

  constructor(notify: ChangeListener<T>) {
    this.#notify = notify;
  }

  get size(): number {
    return this.#objects.size;
  }

  get(key: string): T | undefined {
    return this.#objects.get(key);
  }

  values(): Iterable<T> {
    return this.#objects.values();
  }

  by(index: Index<T>, group: string): T[] {
    return [...(this.#groups(index).get(group) ?? [])];
  }

  count(index: Index<T>, group: string): number {
    return this.#groups(index).get(group)?.size ?? 0;
  }

  #groups(index: Index<T>): Map<string, Set<T>> {
    let groups = this.#indexes.get(index);
    if (!groups) {
      if (this.#indexes.size === MAX_INDEXES) throw new RangeError('too many indexes: define each one only once');
      groups = new Map();
      for (const object of this.#objects.values()) join(groups, index, object);
      this.#indexes.set(index, groups);
    }
    return groups;
  }

  put(object: T): void {
    const key = keyOf(object);
    this.#announce(this.#swap(key, object), object);
  }

  delete(key: string): void {
    this.#announce(this.#swap(key, undefined), undefined);
  }

  /** Becomes exactly `snapshot` before anyone is told. An entry that is already in the store is no change. */
  replace(snapshot: ReadonlyMap<string, T>): void {
    const changes: [T | undefined, T | undefined][] = [];
    for (const key of this.#objects.keys()) {
      if (!snapshot.has(key)) changes.push([this.#swap(key, undefined), undefined]);
    }
    for (const [key, object] of snapshot) {
      if (this.#objects.get(key) !== object) changes.push([this.#swap(key, object), object]);
    }
    for (const [before, after] of changes) this.#announce(before, after);
  }

  #swap(key: string, after: T | undefined): T | undefined {
    const before = this.#objects.get(key);
    if (after) this.#objects.set(key, after);
    else this.#objects.delete(key);
    for (const [index, groups] of this.#indexes) {
      if (after) join(groups, index, after);
      if (before && before !== after) leave(groups, index, before);
    }
    return before;
  }

  #announce(before: T | undefined, after: T | undefined): void {
    if (before && after && before.metadata.uid !== after.metadata.uid) {
      this.#notify(before, undefined);
      this.#notify(undefined, after);
    } else if (before ?? after) {
      this.#notify(before, after);
    }
  }
}

function groupsOf<T>(index: Index<T>, object: T): readonly string[] {
  const groups = index(object) ?? [];
  return typeof groups === 'string' ? [groups] : groups;
}

function join<T>(groups: Map<string, Set<T>>, index: Index<T>, object: T): void {
  for (const group of groupsOf(index, object)) {
    const members = groups.get(group);
    if (members) members.add(object);
    else groups.set(group, new Set([object]));
  }
}

function leave<T>(groups: Map<string, Set<T>>, index: Index<T>, object: T): void {
  for (const group of groupsOf(index, object)) {
    const members = groups.get(group);
    if (members?.delete(object) && members.size === 0) groups.delete(group);
  }
}
