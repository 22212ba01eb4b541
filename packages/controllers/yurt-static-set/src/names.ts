import { STATIC_POD_HASH_ANNOTATION } from '@yurt/apis';
import { objectKey, ref, type ObjectRef, type StringMap } from '@yurt/kube';

export const HASH_ANNOTATION = STATIC_POD_HASH_ANNOTATION;

const CONFIG_MAP_PREFIX = 'yurt-static-set-';

export function hashOn({ metadata }: { readonly metadata: { readonly annotations?: StringMap } }): string | undefined {
  return metadata.annotations?.[HASH_ANNOTATION];
}

export function configMapNameOf(set: ObjectRef): string {
  return CONFIG_MAP_PREFIX + set.metadata.name;
}

export function configMapOf(set: ObjectRef): ObjectRef {
  return ref(configMapNameOf(set), set.metadata.namespace);
}

/** The key of the set that a ConfigMap is named for. */
export function setKeyOfConfigMap({ metadata: { name, namespace } }: ObjectRef): string | undefined {
  return name.startsWith(CONFIG_MAP_PREFIX) ? objectKey(name.slice(CONFIG_MAP_PREFIX.length), namespace) : undefined;
}
