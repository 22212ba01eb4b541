import { defineView } from '@yurt/informer';
import { ConfigMaps, identityOf, type KubeObject, type StringMap } from '@yurt/kube';
import { HASH_ANNOTATION, hashOn } from './names.ts';

export interface ConfigMapStamp extends KubeObject {
  readonly metadata: KubeObject['metadata'] & { readonly annotations?: StringMap };
}

/** Ours have no label to select by, so all come along. Other people's may be large, and no data is kept. */
export const ConfigMapStamps = defineView(ConfigMaps, {
  subset: (configMap): ConfigMapStamp => {
    const hash = hashOn(configMap);
    return {
      metadata: {
        ...identityOf(configMap),
        ...(hash !== undefined && { annotations: { [HASH_ANNOTATION]: hash } }),
      },
    };
  },
});
