import { ROLLOUT_ANNOTATIONS } from '@yurt/apis';
import {
  annotationPath,
  ApiError,
  DaemonSets,
  jsonPatch,
  keyOf,
  type DaemonSet,
  type JsonPatchOperation,
  type KubeClient,
} from '@yurt/kube';
import { StaleCacheError, type CacheReader } from '@yurt/runtime';
import { intentTests, sameIntent } from './intent.ts';
import { formatState, storedState, type RolloutState } from './rules/state.ts';

/** One guarded write to a DaemonSet. */
export interface Transition {
  readonly state: RolloutState;
  /** Replaces the pod template whole. */
  readonly template?: object;
  /** Called once, when the write is known to have happened. */
  readonly announce: () => void;
}

const STATE_PATH = annotationPath(ROLLOUT_ANNOTATIONS.state);

export function hasState({ metadata }: DaemonSet): boolean {
  return metadata.annotations?.[ROLLOUT_ANNOTATIONS.state] !== undefined;
}

export function isStored(daemonSet: DaemonSet, state: RolloutState): boolean {
  const stored = storedState(daemonSet);
  return stored !== undefined && formatState(stored) === formatState(state);
}

/** The DaemonSet as the API server has it. Throws if it asks for something else than the cached one. */
export async function readLive(cached: DaemonSet, client: KubeClient): Promise<DaemonSet> {
  const live = await client.find(DaemonSets, cached);
  if (!live || !sameIntent(live, cached)) throw new StaleCacheError([DaemonSets.plural]);
  return live;
}

/** Writes one DaemonSet's rollout state, and knows which readings that has made obsolete. */
export class StateKeeper {
  /** The reading that the last write was made from, until the cache has moved on. */
  #superseded?: DaemonSet;
  /** A write that got no clear answer. It may have happened all the same. */
  #unconfirmed?: Transition;

  /** Throws unless `cached` shows our last write. */
  async catchUp(cached: DaemonSet, client: KubeClient): Promise<void> {
    // Only the API server can tell a late cache from a write that failed or was undone.
    if (this.#isSuperseded(cached)) await readLive(cached, client);
    if (this.#unconfirmed && isStored(cached, this.#unconfirmed.state)) this.#unconfirmed.announce();
    this.#superseded = this.#unconfirmed = undefined;
  }

  /** A request can wait its turn for seconds. This stops it if a pause, a halt or a new policy came meanwhile. */
  fenceFor(planned: DaemonSet, cache: CacheReader): () => void {
    return () => {
      const latest = cache.of(DaemonSets).get(keyOf(planned));
      const holds = latest && sameIntent(latest, planned) && !this.#isSuperseded(planned);
      if (!holds) throw new StaleCacheError([DaemonSets.plural]);
    };
  }

  async store(daemonSet: DaemonSet, transition: Transition, client: KubeClient): Promise<void> {
    const { state, template, announce } = transition;
    const changes: JsonPatchOperation[] = [{ op: 'add', path: STATE_PATH, value: formatState(state) }];
    if (template) changes.push({ op: 'replace', path: '/spec/template', value: template });
    this.#unconfirmed = transition;
    await this.#write(daemonSet, changes, client);
    this.#unconfirmed = undefined;
    announce();
  }

  async erase(daemonSet: DaemonSet, client: KubeClient): Promise<void> {
    await this.#write(daemonSet, [{ op: 'remove', path: STATE_PATH }], client);
  }

  async #write(daemonSet: DaemonSet, changes: readonly JsonPatchOperation[], client: KubeClient): Promise<void> {
    this.#superseded = daemonSet;
    try {
      await client.patch(DaemonSets, daemonSet, jsonPatch([...intentTests(daemonSet), ...changes]));
    } catch (error) {
      if (!(error instanceof ApiError && [404, 422].includes(error.status))) throw error;
      // A failed test is routine, but has the same status as a refusal by admission, which is not.
      this.#unconfirmed = undefined;
      await readLive(daemonSet, client);
      throw error;
    }
  }

  #isSuperseded(reading: DaemonSet): boolean {
    return this.#superseded !== undefined && sameIntent(this.#superseded, reading);
  }
}
