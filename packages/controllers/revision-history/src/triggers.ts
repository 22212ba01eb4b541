import { CachedPods, daemonSetUidOf, type CachedPod } from '@yurt/apis';
import {
  controllerOf,
  ControllerRevisions,
  DaemonSets,
  keyOf,
  matchesSelector,
  objectKey,
  type ControllerRevision,
  type DaemonSet,
} from '@yurt/kube';
import { hashOf, TEMPLATE_GENERATION_LABEL, templateGenerationOf } from '@yurt/revisions';
import { watch, type CacheReader, type Watch } from '@yurt/runtime';
import type { PodsByHash } from './steps.ts';

/** Whether two readings of a DaemonSet ask the same of us. */
export function sameSpec({ metadata: a }: DaemonSet, { metadata: b }: DaemonSet): boolean {
  return a.uid === b.uid && a.generation === b.generation && a.deletionTimestamp === b.deletionTimestamp;
}

// Anyone can name an owner in another namespace, so the namespace is part of every group.
const group = (namespace = '', ownerUid = '', hash = ''): string => `${namespace}/${ownerUid}/${hash}`;

/** An index. */
function byOwnerAndHash(pod: CachedPod): string | undefined {
  const uid = daemonSetUidOf(pod);
  return uid && group(pod.metadata.namespace, uid, hashOf(pod));
}

/** An index, in which ownerless revisions have a group too. */
function byOwner(revision: ControllerRevision): string {
  return group(revision.metadata.namespace, controllerOf(revision)?.uid);
}

/** An index. */
function byNamespace({ metadata }: DaemonSet): string | undefined {
  return metadata.namespace;
}

export function podsOf({ metadata: { namespace, uid } }: DaemonSet, cache: CacheReader): PodsByHash {
  const pods = cache.of(CachedPods);
  return {
    count: (hash) => pods.count(byOwnerAndHash, group(namespace, uid, hash)),
    list: (hash) => pods.by(byOwnerAndHash, group(namespace, uid, hash)),
  };
}

export function revisionsFor({ metadata: { namespace, uid } }: DaemonSet, cache: CacheReader): ControllerRevision[] {
  return [uid, undefined].flatMap((owner) => cache.of(ControllerRevisions).by(byOwner, group(namespace, owner)));
}

function ownerOf(object: CachedPod | ControllerRevision, cache: CacheReader): DaemonSet | undefined {
  const owner = controllerOf<{ name: string; uid: string; controller?: boolean }>(object);
  const daemonSet = owner && cache.of(DaemonSets).get(objectKey(owner.name, object.metadata.namespace));
  return daemonSet?.metadata.uid === owner?.uid ? daemonSet : undefined;
}

function keysOfRevision(revision: ControllerRevision, cache: CacheReader): string[] {
  if (controllerOf(revision)) {
    const owner = ownerOf(revision, cache);
    return owner ? [keyOf(owner)] : [];
  }
  const { namespace = '', labels } = revision.metadata;
  const neighbours = cache.of(DaemonSets).by(byNamespace, namespace);
  return neighbours.filter(({ spec }) => matchesSelector(spec?.selector, labels)).map(keyOf);
}

const generationOf = (pod: CachedPod): string | undefined => pod.metadata.labels?.[TEMPLATE_GENERATION_LABEL];

/** A pod matters only as the last to leave a hash, or when it lacks one. So a rollout of any size is one pass. */
function keyOfPod(pod: CachedPod, cache: CacheReader): string | undefined {
  const owner = ownerOf(pod, cache);
  if (!owner) return undefined;
  const hash = hashOf(pod);
  const matters = hash
    ? podsOf(owner, cache).count(hash) === 0
    : generationOf(pod) === templateGenerationOf(owner) && cache.of(CachedPods).get(keyOf(pod)) === pod;
  return matters ? keyOf(owner) : undefined;
}

function lineageChanged(before: CachedPod, after: CachedPod): boolean {
  return [daemonSetUidOf, hashOf, generationOf].some((fact) => fact(before) !== fact(after));
}

export const watches: readonly Watch[] = [
  watch(ControllerRevisions, keysOfRevision),
  watch(CachedPods, keyOfPod, { when: lineageChanged }),
];
