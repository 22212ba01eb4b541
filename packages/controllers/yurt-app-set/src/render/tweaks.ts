import { RenderError } from './errors.ts';
import { applyPatch, PatchError } from './patch.ts';
import { TWEAKS_FIELD, type TweakEntry, type WorkloadSpec } from './template.ts';

type Container = NonNullable<WorkloadSpec['template']['spec']>['containers'][number];

export interface NumberedTweaks {
  /** The entry's place in `workloadTweaks`. */
  readonly index: number;
  readonly tweaks: TweakEntry['tweaks'];
}

export function withReplicasAndImages(spec: WorkloadSpec, entries: readonly NumberedTweaks[]): WorkloadSpec {
  const replicas = entries.findLast(({ tweaks }) => tweaks.replicas !== undefined)?.tweaks.replicas ?? spec.replicas;
  const images = new Map(
    entries.flatMap(({ tweaks }) => tweaks.containerImages ?? []).map(({ name, targetImage }) => [name, targetImage]),
  );
  const retarget = (container: Container): Container => ({
    ...container,
    image: images.get(container.name) ?? container.image,
  });
  const pod = spec.template.spec;
  const containers = pod?.containers.map(retarget) ?? [];
  const initContainers = pod?.initContainers?.map(retarget);
  return { ...spec, replicas, template: { ...spec.template, spec: { ...pod, containers, initContainers } } };
}

/** Changes `workload`, which may come out in any shape. */
export function applyPatches(workload: object, entries: readonly NumberedTweaks[], poolName: string): void {
  for (const { index, tweaks } of entries) {
    for (const [position, patch] of (tweaks.patches ?? []).entries()) {
      try {
        applyPatch(workload, patch, poolName);
      } catch (cause) {
        if (!(cause instanceof PatchError)) throw cause;
        const field = `${TWEAKS_FIELD}[${index}].tweaks.patches[${position}]`;
        throw new RenderError(field, `cannot be applied: ${cause.message}`, { cause });
      }
    }
  }
}
