import type { YurtAppSet } from '@yurt/apis';
import type { DeploymentSpec, StatefulSetSpec, TemplateMetadata } from '@yurt/kube';

export type WorkloadKind = 'Deployment' | 'StatefulSet';
export type SetSpec = NonNullable<YurtAppSet['spec']>;
export type PoolSelector = NonNullable<SetSpec['nodepoolSelector']>;
export type TweakEntry = NonNullable<SetSpec['workload']['workloadTweaks']>[number];

export type WorkloadSpec = DeploymentSpec | StatefulSetSpec;

/** Server-side apply converts sets that lack required fields. */
interface PartialSet {
  readonly spec?: Partial<SetSpec>;
}

/** It is stored unchecked, so what Kubernetes requires may be missing. */
export interface Template {
  readonly metadata?: TemplateMetadata;
  readonly spec?: Partial<WorkloadSpec>;
}

/** With a capital W, as clients of the Go manager know it. */
export const TEMPLATE_FIELD = 'spec.workload.WorkloadTemplate';
export const TWEAKS_FIELD = 'spec.workload.workloadTweaks';

/** Undefined unless the set has exactly one template. */
export function kindOf({ spec }: PartialSet): WorkloadKind | undefined {
  const { deploymentTemplate, statefulSetTemplate } = spec?.workload?.workloadTemplate ?? {};
  if (deploymentTemplate) return statefulSetTemplate ? undefined : 'Deployment';
  return statefulSetTemplate ? 'StatefulSet' : undefined;
}

export function templateOf({ spec }: PartialSet): Template | undefined {
  const { deploymentTemplate, statefulSetTemplate } = spec?.workload?.workloadTemplate ?? {};
  return deploymentTemplate ?? statefulSetTemplate;
}

export function tweaksOf({ spec }: PartialSet): readonly TweakEntry[] {
  return spec?.workload?.workloadTweaks ?? [];
}
