import { matchesSelector, type Node, type Pod, type Taint, type Toleration } from '@yurt/kube';

const requiredTerms = (pod: Pod) =>
  pod.spec?.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;

/** The node to which the DaemonSet controller has tied this pod. */
export function pinnedNodeName(pod: Pod): string | undefined {
  const field = requiredTerms(pod)?.[0]?.matchFields?.[0];
  return field?.operator === 'In' ? field.values?.[0] : undefined;
}

/** The scheduler's filters on names, labels, taints and cordons. Resources are not counted. */
export function fits(pod: Pod, { metadata, spec }: Node): boolean {
  const cordon = spec?.unschedulable ? [{ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }] : [];
  const hasAffinity = requiredTerms(pod)?.some(
    ({ matchExpressions, matchFields }) =>
      matchesSelector({ matchExpressions }, metadata.labels) &&
      matchesSelector({ matchExpressions: matchFields }, { 'metadata.name': metadata.name }),
  );
  return (
    (hasAffinity ?? true) &&
    matchesSelector({ matchLabels: pod.spec?.nodeSelector }, metadata.labels) &&
    [...(spec?.taints ?? []), ...cordon].every(
      (taint) => taint.effect === 'PreferNoSchedule' || pod.spec?.tolerations?.some((it) => tolerates(it, taint)),
    )
  );
}

function tolerates({ key, effect, operator, value = '' }: Toleration, taint: Taint): boolean {
  return (
    (!key || key === taint.key) &&
    (!effect || effect === taint.effect) &&
    (operator === 'Exists' || value === (taint.value ?? ''))
  );
}
