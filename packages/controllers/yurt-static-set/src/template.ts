import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { CachedPod, YurtStaticSet } from '@yurt/apis';
import { canonicalJson, isRecord, type PodTemplate } from '@yurt/kube';
import { MalformedError, normalize } from '@yurt/normal-form';

/** In normal form. Throws a `MalformedError` if it is not a pod template. */
export function templateOf(set: YurtStaticSet): PodTemplate {
  return normalize<PodTemplate>('PodTemplate', set.spec?.template ?? {}).value;
}

export function ownHashOf(set: YurtStaticSet): string {
  return createHash('sha256')
    .update(canonicalJson(templateOf(set)))
    .digest('hex')
    .slice(0, 12);
}

/** Whether a whole pod has each top-level field of the template. The kubelet and the API server add others. */
export function runsTemplate(set: YurtStaticSet, pod: CachedPod): boolean {
  try {
    const { metadata, spec } = templateOf(set);
    const { name: _, ...metadataButName } = metadata ?? {};
    const running = normalize('PodTemplate', { metadata: pod.metadata, spec: pod.spec }).value;
    return hasFields(running.metadata, metadataButName) && hasFields(running.spec, spec ?? {});
  } catch (error) {
    if (error instanceof MalformedError) return false;
    throw error;
  }
}

function hasFields(object: unknown, fields: object): boolean {
  return isRecord(object) && Object.entries(fields).every(([key, value]) => isDeepStrictEqual(object[key], value));
}
