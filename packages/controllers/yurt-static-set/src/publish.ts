import { YurtStaticSets, type YurtStaticSet } from '@yurt/apis';
import {
  ConfigMaps,
  ifUnchanged,
  ignoreNotFound,
  isTerminating,
  keyOf,
  mergePatch,
  type ConfigMap,
  type KubeObject,
  type ObjectRef,
} from '@yurt/kube';
import type { Context } from '@yurt/runtime';
import { planData } from './config-map.ts';
import { chooseHash, type HashChoice } from './hash.ts';
import { configMapNameOf, configMapOf, HASH_ANNOTATION, hashOn } from './names.ts';
import type { Pass } from './pass.ts';
import { RECORD_ANNOTATION } from './record.ts';
import { ConfigMapStamps } from './views.ts';

/** Gives the set's hash once the record and the ConfigMap agree with it, or nothing while the cache must catch up. */
export async function publish(pass: Pass): Promise<string | undefined> {
  const { set, pods, memory, cache, client } = pass;
  const cached = cache.of(ConfigMapStamps).get(keyOf(configMapOf(set)));
  if (memory.published?.basis === basisOf(set, cached)) return memory.published.hash;

  const found = await client.find(ConfigMaps, configMapOf(set));
  if (!(await isCurrent(pass))) return undefined;
  const choice = chooseHash(set, found, pods);
  if (choice.record) {
    await storeRecord(pass, choice);
    return undefined;
  }
  const stored = await writeConfigMap(pass, choice.hash, found);
  memory.published = { hash: choice.hash, basis: basisOf(set, stored) };
  return choice.hash;
}

/** Whether the API server has the spec and the record that the cache shows. */
export async function isCurrent({ set, client }: Pass): Promise<boolean> {
  const live = await client.find(YurtStaticSets, set);
  if (live?.metadata.uid !== set.metadata.uid || isTerminating(live)) return false;
  return live.metadata.generation === set.metadata.generation && recordOn(live) === recordOn(set);
}

/** Deletes the ConfigMap of a set that is gone or going. One without a hash is somebody else's. */
export async function withdraw(set: ObjectRef, { cache, client }: Pick<Context, 'cache' | 'client'>): Promise<void> {
  const configMap = cache.of(ConfigMapStamps).get(keyOf(configMapOf(set)));
  if (!configMap || hashOn(configMap) === undefined) return;
  const live = await client.find(YurtStaticSets, set);
  if (live && !isTerminating(live)) return;
  const { uid, resourceVersion } = configMap.metadata;
  await client.delete(ConfigMaps, configMap, { preconditions: { uid, resourceVersion } }).catch(ignoreNotFound);
}

async function storeRecord({ set, client, events }: Pass, { hash, record, diverged }: HashChoice): Promise<void> {
  const metadata = { annotations: { [RECORD_ANNOTATION]: record } };
  const stored = await client.patch(YurtStaticSets, set, mergePatch(ifUnchanged(set, { metadata })));
  if (recordOn(stored) !== record) throw new Error(`admission did not keep the annotation ${RECORD_ANNOTATION}`);
  if (!diverged) return;
  const message = `The manifest in ConfigMap ${configMapNameOf(set)} differs from the template. It is kept, with hash ${hash}, until the template changes`;
  events.warning(YurtStaticSets, set, 'ManifestDiffers', message);
}

async function writeConfigMap(
  { set, client }: Pass,
  hash: string,
  found: ConfigMap | undefined,
): Promise<KubeObject | undefined> {
  const data = planData(set, hash, found);
  if (!data) return found;
  const annotations = { ...found?.metadata.annotations, [HASH_ANNOTATION]: hash };
  if (!found) return client.create(ConfigMaps, { metadata: { ...configMapOf(set).metadata, annotations }, data });
  return client.update(ConfigMaps, {
    ...found,
    metadata: { ...found.metadata, annotations },
    data,
    binaryData: undefined,
  });
}

function recordOn(set: YurtStaticSet): string | undefined {
  return set.metadata.annotations?.[RECORD_ANNOTATION];
}

function basisOf(set: YurtStaticSet, configMap: KubeObject | undefined): string {
  return JSON.stringify([recordOn(set), configMap?.metadata.resourceVersion]);
}
