import { Cache, defineView, type InformerStatus, type View } from '@yurt/informer';
import {
  ApiError,
  isTerminating,
  messageOf,
  onAbort,
  pause,
  type KubeClient,
  type KubeObject,
  type ObjectMeta,
  type Resource,
} from '@yurt/kube';
import { CliError } from '../errors.ts';
import { listView } from '../lists.ts';
import { nounOf } from '../target.ts';

export type Whole = KubeObject & { readonly metadata: ObjectMeta };

export interface Frame<T> {
  readonly seen: T;
  /** Set while changes may be missing, when no conclusion must be drawn. */
  readonly trouble?: string;
}

/** Reads from informers, once those that it cannot do without are filled. */
export interface Lens<T> {
  needs(): readonly InformerStatus[];
  read(): T;
}

/** A steady pace bounds the work and the output however busy the fleet is, and lets `minReadySeconds` run out. */
const FRAME_MS = 250;

/** Goes on through lost connections until the signal aborts. Throws if access is denied. */
export async function* follow<T>(
  client: KubeClient,
  signal: AbortSignal,
  lensOn: (cache: Cache) => Lens<T>,
): AsyncGenerator<Frame<T>> {
  const cache = new Cache(client, { maxBackoffMs: 2000 });
  const lens = lensOn(cache);
  const stopping = new AbortController();
  const forget = onAbort(signal, () => stopping.abort());
  const running = cache.run(stopping.signal);

  try {
    for (; !signal.aborted; await pause(FRAME_MS, signal)) {
      const informers = lens.needs();
      const errors = informers.map(({ lastError }) => lastError).filter((error) => error !== undefined);
      const denial = errors.find(isDenial);
      if (denial) throw denial;
      if (informers.some(({ state }) => state === 'syncing')) {
        if (errors.length === 0) continue;
        throw new CliError(messageOf(errors[0]), { cause: errors[0] });
      }
      const isFresh = informers.every(({ state }) => state === 'fresh');
      yield { seen: lens.read(), trouble: isFresh ? undefined : 'lost touch with the API server' };
    }
  } finally {
    forget();
    stopping.abort();
    await running;
  }
}

export function isDenial(error: unknown): error is ApiError {
  return error instanceof ApiError && (error.status === 401 || error.status === 403);
}

export function viewOfOne<T extends KubeObject>(resource: Resource<T>, { metadata }: T): View<T> {
  return defineView(resource, { namespace: metadata.namespace, fieldSelector: `metadata.name=${metadata.name}` });
}

/** The object as it is now. Throws if it is gone, on its way out, or another of the same name. */
export function stillThere<T extends Whole>(resource: Resource<T>, first: T, now: T | undefined): T {
  if (now && now.metadata.uid === first.metadata.uid && !isTerminating(now)) return now;
  throw new CliError(`${nounOf(resource)} "${first.metadata.name}" has been deleted`);
}

export type Views<Lists> = { readonly [Name in keyof Lists]: View<Extract<Item<Lists[Name]>, KubeObject>> };
type Item<List> = List extends readonly (infer T)[] ? T : never;

/** An object, and the lists that tell how far its rollout is. */
export type WithSet<Set, Lists> = Lists & { readonly set: Set };

/** Reads the same views once or for good. */
export function observerOf<Set extends Whole, Lists>(
  resource: Resource<Set>,
  viewsOf: (set: Set) => Views<Lists>,
): Observer<Set, WithSet<Set, Lists>> {
  const entriesOf = (set: Set): [string, View][] => Object.entries(viewsOf(set));
  return {
    async once(client, set) {
      stillThere(resource, set, set);
      const lists = await Promise.all(entriesOf(set).map(async ([name, view]) => [name, await listView(client, view)]));
      return { ...(Object.fromEntries(lists) as Lists), set };
    },
    follow: (client, first, signal) =>
      follow(client, signal, (cache) => {
        const sets = cache.informer(viewOfOne(resource, first));
        const others = entriesOf(first).map(([name, view]) => [name, cache.informer(view)] as const);
        return {
          needs: () => [sets, ...others.map(([, informer]) => informer)],
          read: () => ({
            ...(Object.fromEntries(others.map(([name, { store }]) => [name, [...store.values()]])) as Lists),
            set: stillThere(resource, first, [...sets.store.values()][0]),
          }),
        };
      }),
  };
}

export interface Observer<Owner, Seen> {
  once(client: KubeClient, owner: Owner): Promise<Seen>;
  follow(client: KubeClient, owner: Owner, signal: AbortSignal): AsyncIterable<Frame<Seen>>;
}
