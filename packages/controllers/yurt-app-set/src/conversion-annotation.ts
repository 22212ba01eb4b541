import { shapes } from '@yurt/admission';
import type { YurtAppSet } from '@yurt/apis';
import { annotationsProblem, type ObjectMeta } from '@yurt/kube';
import type { SetSpec, TweakEntry } from './render/template.ts';

/** Only on the v1alpha1 form of a set: what that has no field for. */
export const CARRIED_ANNOTATION = 'yurt-manager/v1beta1-fields';
const TOO_LARGE = 'too large';

export interface Carried extends Pick<SetSpec, 'pools' | 'nodepoolSelector'> {
  readonly workloadTweaks?: readonly TweakEntry[];
  /** The template's, as shown for the pools that no tweak scales. */
  readonly replicas: number;
  readonly counts?: Pick<NonNullable<YurtAppSet['status']>, 'totalWorkloads' | 'readyWorkloads' | 'updatedWorkloads'>;
}

const { int32, listOf, object, read, string, stringMap } = shapes;
const operation: shapes.Check = (value) => value === 'add' || value === 'remove' || value === 'replace';
// Only types are checked: what the schema requires is missing from the pruned objects of server-side apply.
const requirement = object({ key: string, operator: string, values: listOf(string) });
const nodepoolSelector = object({ matchLabels: stringMap, matchExpressions: listOf(requirement) });
const poolChoice = { pools: listOf(string), nodepoolSelector };
const tweaks = object({
  replicas: int32,
  containerImages: listOf(object({ name: string, targetImage: string })),
  patches: listOf(object({ operation, path: string, value: () => true })),
});
const counts = object({ totalWorkloads: int32, readyWorkloads: int32, updatedWorkloads: int32 });
const isCarried = object(
  { ...poolChoice, workloadTweaks: listOf(object({ ...poolChoice, tweaks })), replicas: int32, counts },
  ['replicas'],
);

/** The API server limits the annotations that a conversion gives, and one failure would fail a whole list. */
export function carrying(metadata: ObjectMeta, carried: Carried): ObjectMeta {
  const marker = { [CARRIED_ANNOTATION]: TOO_LARGE };
  const choices = [
    { ...metadata.annotations, [CARRIED_ANNOTATION]: JSON.stringify(carried) },
    { ...metadata.annotations, ...marker },
  ];
  return { ...metadata, annotations: choices.find((annotations) => !annotationsProblem(annotations)) ?? marker };
}

/** Throws rather than let a write go through that would lose the fields. */
export function takeCarried({ annotations = {}, ...metadata }: ObjectMeta): { metadata: ObjectMeta; carried: Carried } {
  const { [CARRIED_ANNOTATION]: text, ...others } = annotations;
  if (text === TOO_LARGE) throw new RangeError('its v1beta1 fields do not fit into an annotation; write it as v1beta1');
  const carried = text === undefined ? { replicas: 0 } : (read(text, isCarried) as Carried | undefined);
  if (!carried) throw new RangeError(`its annotation ${CARRIED_ANNOTATION} is damaged; write it as v1beta1`);
  return { metadata: Object.keys(others).length > 0 ? { ...metadata, annotations: others } : metadata, carried };
}
