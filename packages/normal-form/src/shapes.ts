import { parseField, type Field, type TypeTable } from './fields.ts';
import { KUBERNETES_TYPES } from './kubernetes-types.ts';

/** A `Workload` is a YurtAppSet's `spec.workload`. A `PodTemplate` is a pod's `metadata` and `spec`. */
export type Shape = 'Workload' | 'Deployment' | 'StatefulSet' | 'PodTemplate' | 'Pod';

// Nobody authors a status, so it passes through as it is.
const OBJECT = { apiVersion: 'string', kind: 'string', metadata: 'ObjectMeta!', status: 'json?' };

const OWN_TYPES: TypeTable = {
  Deployment: { ...OBJECT, spec: 'DeploymentSpec!' },
  StatefulSet: { ...OBJECT, spec: 'StatefulSetSpec!' },
  Pod: { ...OBJECT, spec: 'PodSpec!' },
  PodTemplate: { metadata: 'ObjectMeta!', spec: 'PodSpec!' },
  Workload: { workloadTemplate: 'WorkloadTemplate!', workloadTweaks: 'WorkloadTweak[]' },
  WorkloadTemplate: { deploymentTemplate: 'DeploymentTemplate?', statefulSetTemplate: 'StatefulSetTemplate?' },
  DeploymentTemplate: { metadata: 'ObjectMeta!', spec: 'DeploymentSpec!' },
  StatefulSetTemplate: { metadata: 'ObjectMeta!', spec: 'StatefulSetSpec!' },
  WorkloadTweak: { pools: 'string[]', nodepoolSelector: 'LabelSelector?', tweaks: 'Tweaks!' },
  Tweaks: { replicas: 'int32?', containerImages: 'ContainerImage[]', patches: 'Patch[]' },
  ContainerImage: { name: 'string!', targetImage: 'string!' },
  Patch: { operation: 'string!', path: 'string!', value: 'json~' },
};

const parsed = new Map<string, ReadonlyMap<string, Field>>();

/** A struct is parsed when first met, so that loading this package costs next to nothing. */
export function fieldsOf(struct: string): ReadonlyMap<string, Field> {
  let fields = parsed.get(struct);
  if (!fields) {
    const notations = OWN_TYPES[struct] ?? KUBERNETES_TYPES[struct];
    if (!notations) throw new Error(`the table of types has no ${struct}`);
    fields = new Map(Object.entries(notations).map(([name, notation]) => [name, parseField(notation)]));
    parsed.set(struct, fields);
  }
  return fields;
}
