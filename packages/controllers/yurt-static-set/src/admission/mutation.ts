import { isDeepStrictEqual } from 'node:util';
import type { YurtStaticSet } from '@yurt/apis';
import { isRecord } from '@yurt/kube';
import { normalize, sameContent } from '@yurt/normal-form';
import { EMPTY_RECORD, parseRecord, RECORD_ANNOTATION } from '../record.ts';
import { withTemplateDefaults } from './template-defaults.ts';

type Spec = NonNullable<YurtStaticSet['spec']>;

const ROLLING = 'AdvancedRollingUpdate';

export interface Mutation {
  readonly set: YurtStaticSet;
  /** Paths within the template. */
  readonly unknownFields: readonly string[];
}

export function leavesSpec(set: YurtStaticSet, stored: YurtStaticSet | undefined): boolean {
  return stored !== undefined && isDeepStrictEqual(set.spec, stored.spec);
}

/** The set as it is to be stored. Throws a `MalformedError` if its template is not a pod's. */
export function mutate(set: YurtStaticSet, stored?: YurtStaticSet): Mutation {
  const spec = set.spec ?? {};
  // The schema is checked only after mutation, and will refuse a spec that is no object.
  if (leavesSpec(set, stored) || !isRecord(set.spec ?? {})) {
    return { set: withRecord(set, stored, false), unknownFields: [] };
  }
  const { value: normal, unknownFields } = normalize('PodTemplate', spec.template ?? {});
  const filled = withTemplateDefaults(normal, set);
  const before = stored?.spec?.template;
  const unchanged = before !== undefined && [normal, filled].some((form) => sameContent('PodTemplate', form, before));
  const mutated = {
    ...spec,
    template: unchanged ? before : filled,
    upgradeStrategy: withStrategyDefaults(spec.upgradeStrategy ?? {}),
    revisionHistoryLimit: spec.revisionHistoryLimit ?? 10,
  };
  return { set: withRecord({ ...set, spec: mutated }, stored, !unchanged), unknownFields };
}

function withStrategyDefaults(strategy: NonNullable<Spec['upgradeStrategy']>): Spec['upgradeStrategy'] {
  const { type, maxUnavailable } = strategy;
  if (!isRecord(strategy) || (type && type !== ROLLING)) return strategy;
  return { type: ROLLING, maxUnavailable: maxUnavailable ?? '10%' };
}

/**
 * A record that names a hash comes from the controller or from a backup, and stands. Otherwise the stored one is kept,
 * since replacing a set with its manifest would lose it and restart the pods.
 */
function withRecord(set: YurtStaticSet, stored: YurtStaticSet | undefined, isNewTemplate: boolean): YurtStaticSet {
  const given = recordOn(set);
  if (given && parseRecord(given)?.inherited) return set;
  const record = recordOn(stored) ?? (isNewTemplate ? EMPTY_RECORD : undefined);
  if (!record) return set;
  const annotations = { ...set.metadata.annotations, [RECORD_ANNOTATION]: record };
  return { ...set, metadata: { ...set.metadata, annotations } };
}

function recordOn(set: YurtStaticSet | undefined): string | undefined {
  const text = set?.metadata.annotations?.[RECORD_ANNOTATION];
  return text && parseRecord(text) ? text : undefined;
}
