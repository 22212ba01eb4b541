import { YurtAppSets, type YurtAppSet } from '@yurt/apis';
import {
  ifUnchanged,
  ignoreNotFound,
  isTerminating,
  keyOf,
  mergePatch,
  type KubeObject,
  type Resource,
} from '@yurt/kube';
import { StaleCacheError, type Context } from '@yurt/runtime';
import type { Memory } from './memory.ts';
import { correctedOwners, type Claimable } from './ownership.ts';

/** What the steps of one reconciliation share. */
export interface Pass extends Context<unknown> {
  readonly set: YurtAppSet;
  readonly memory: Memory;
}

/** Throws unless the set still asks what its cached copy does. An older spec would roll its pods back. */
export async function confirmSet({ set, client }: Pass): Promise<void> {
  assertSame(set, await client.find(YurtAppSets, set));
}

/** Throws once the cache shows another spec, so that an undo stops a long pass. It costs no request. */
export function fenceFor({ set, cache }: Pass): () => void {
  return () => assertSame(set, cache.of(YurtAppSets).get(keyOf(set)));
}

function assertSame(planned: YurtAppSet, latest: YurtAppSet | undefined): void {
  const { uid, generation } = planned.metadata;
  if (latest?.metadata.uid !== uid || latest.metadata.generation !== generation || isTerminating(latest)) {
    throw new StaleCacheError([YurtAppSets.plural]);
  }
}

/** Adopts or releases an object, as it was read. */
export async function correctOwners<T extends KubeObject>(
  { set, client, log }: Pass,
  resource: Resource<T>,
  object: KubeObject & Claimable,
): Promise<T | undefined> {
  const ownerReferences = correctedOwners(set, object);
  const patch = mergePatch(ifUnchanged(object, { metadata: { ownerReferences } }));
  const patched = await client.patch(resource, object, patch).catch(ignoreNotFound);
  const isAdopted = ownerReferences?.some(({ uid }) => uid === set.metadata.uid);
  if (patched) log.info({ kind: resource.kind, name: object.metadata.name }, isAdopted ? 'adopted' : 'released');
  return patched;
}

export function warn({ set, events }: Pass, reason: string, message: string): void {
  events.warning(YurtAppSets, set, reason, message);
}
