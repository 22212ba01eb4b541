import type { CachedPod, YurtStaticSet } from '@yurt/apis';
import type { ConfigMap } from '@yurt/kube';
import { manifestMatches } from './manifest.ts';
import { hashOn } from './names.ts';
import { formatRecord, isUpstreamHash, parseRecord, RECORD_ANNOTATION } from './record.ts';
import { mirrorPodsOf } from './survey.ts';
import { ownHashOf } from './template.ts';

export interface HashChoice {
  readonly hash: string;
  /** To be stored on the set before the hash is used. */
  readonly record?: string;
  /** The hash came with a manifest that is not the template's. */
  readonly diverged?: boolean;
}

/** The hash that stands for the set's template: the Go manager's for as long as the template is the one it left. */
export function chooseHash(
  set: YurtStaticSet,
  configMap: ConfigMap | undefined,
  pods: readonly CachedPod[],
): HashChoice {
  const own = ownHashOf(set);
  const record = parseRecord(set.metadata.annotations?.[RECORD_ANNOTATION] ?? '');
  const inherit = (hash: string): HashChoice => ({ hash, record: formatRecord({ inherited: hash, template: own }) });

  const found = configMap && hashOn(configMap);
  if (isUpstreamHash(found) && found !== record?.inherited) {
    if (Object.values(configMap?.data ?? {}).some((text) => manifestMatches(set, text))) return inherit(found);
    if (!record) return { ...inherit(found), diverged: true };
  }
  if (record?.inherited && record.template === own) return { hash: record.inherited };
  const running = record || found ? undefined : settledHashOf(set, pods);
  return isUpstreamHash(running) ? inherit(running) : { hash: own };
}

/** The one hash that the pods have, if the status says that the last rollout was complete. */
function settledHashOf(set: YurtStaticSet, pods: readonly CachedPod[]): string | undefined {
  if (!set.status || set.status.upgradedNumber !== set.status.totalNumber) return undefined;
  const hashes = new Set(mirrorPodsOf(set, pods).flatMap((pod) => hashOn(pod) ?? []));
  return hashes.size === 1 ? [...hashes][0] : undefined;
}
