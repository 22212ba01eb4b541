import { isDeepStrictEqual } from 'node:util';
import { PREVIOUS_ATTRIBUTES_ANNOTATION, recordedAttributes, type CachedNode, type PoolAttributes } from '@yurt/apis';
import type { PatchBody, StringMap, Taint } from '@yurt/kube';
import { isReservedAnnotation, isReservedLabel, isReservedTaint, normalize } from './attributes.ts';

export interface NodeSync {
  readonly node: CachedNode;
  /** A merge patch. It may replace the taints, so it holds only for the node as it was read. */
  readonly patch: PatchBody;
  /** The node had these attributes already, and somebody changed one. */
  readonly isRepair: boolean;
}

/** The writes that give each member the `wanted` attributes, and take away those that it had from a pool before. */
export function planSync(wanted: PoolAttributes, members: readonly CachedNode[]): NodeSync[] {
  const record = JSON.stringify(wanted);
  return members.flatMap((node) => {
    const { metadata, spec } = node;
    const isVerbatim = metadata.annotations?.[PREVIOUS_ATTRIBUTES_ANNOTATION] === record;
    const recorded = isVerbatim ? wanted : recordedAttributes(metadata.annotations);
    const isRepair = isVerbatim || (recorded !== undefined && isDeepStrictEqual(normalize(recorded), wanted));
    const outdated = isRepair ? undefined : recorded;

    const labels = mapChanges(metadata.labels, outdated?.labels, wanted.labels, isReservedLabel);
    const annotations = mapChanges(
      metadata.annotations,
      outdated?.annotations,
      wanted.annotations,
      isReservedAnnotation,
    );
    if (!isRepair) annotations.push([PREVIOUS_ATTRIBUTES_ANNOTATION, record]);
    const taints = changedTaints(spec?.taints, outdated?.taints, wanted.taints);
    if (labels.length === 0 && annotations.length === 0 && !taints) return [];

    const patch = {
      metadata: { labels: Object.fromEntries(labels), annotations: Object.fromEntries(annotations) },
      ...(taints && { spec: { taints } }),
    };
    return [{ node, patch, isRepair }];
  });
}

type Change = [key: string, value: string | null];

function mapChanges(
  current: StringMap = {},
  outdated: StringMap = {},
  wanted: StringMap = {},
  isReserved: (key: string) => boolean,
): Change[] {
  const removals = Object.keys(outdated)
    .filter((key) => Object.hasOwn(current, key) && !Object.hasOwn(wanted, key) && !isReserved(key))
    .map((key): Change => [key, null]);
  const settings = Object.entries(wanted).flatMap(([key, value = '']): Change[] =>
    current[key] === value ? [] : [[key, value]],
  );
  return [...removals, ...settings];
}

/** A node's own taint wins over the pool's with the same key and effect. */
function changedTaints(
  current: readonly Taint[] = [],
  outdated: readonly Taint[] = [],
  wanted: readonly Taint[] = [],
): Taint[] | undefined {
  const isAmong = (taints: readonly Taint[], { key, effect }: Taint): boolean =>
    taints.some((taint) => taint.key === key && taint.effect === effect);
  const taints = current.filter((taint) => isReservedTaint(taint.key) || !isAmong(outdated, taint));
  for (const taint of wanted) if (!isAmong(taints, taint)) taints.push(taint);
  return isDeepStrictEqual(taints, current) ? undefined : taints;
}
