import type { Deployment, StatefulSet } from '@yurt/kube';
import type { WorkloadKind } from '@yurt/yurt-app-set';
import { counted } from '../output.ts';
import type { Workload } from './sources.ts';

/** Why Kubernetes has not finished with a workload. */
export interface Lag {
  readonly reason: string;
  /** Kubernetes has stopped expecting progress. */
  readonly failed?: boolean;
}

/** Nothing once it is rolled out. */
export function lagOf(kind: WorkloadKind, workload: Workload): Lag | undefined {
  if ((workload.status?.observedGeneration ?? 0) < (workload.metadata.generation ?? 0)) {
    return { reason: 'Kubernetes has not seen the change yet' };
  }
  return kind === 'Deployment' ? deploymentLag(workload as Deployment) : statefulSetLag(workload as StatefulSet);
}

function deploymentLag({ spec, status }: Deployment): Lag | undefined {
  const shortfall = shortfallOf(spec?.replicas ?? 1, spec?.replicas ?? 1, status);
  if (!shortfall) return undefined;
  if (spec?.paused) return { reason: `paused: ${shortfall}` };
  const conditions = status?.conditions ?? [];
  const refusal = conditions.find(({ type, status }) => type === 'ReplicaFailure' && status === 'True')?.message;
  const reason = refusal ? `${shortfall}: ${refusal}` : shortfall;
  const isLate = conditions.some((condition) => condition.reason === 'ProgressDeadlineExceeded');
  return isLate ? { reason: `past its progress deadline: ${reason}`, failed: true } : { reason };
}

function statefulSetLag({ spec, status }: StatefulSet): Lag | undefined {
  const { replicas = 1, updateStrategy } = spec ?? {};
  const toUpdate = replicas - (updateStrategy?.rollingUpdate?.partition ?? 0);
  const shortfall = shortfallOf(replicas, toUpdate, status);
  if (!shortfall) return undefined;
  const awaitsUser = updateStrategy?.type === 'OnDelete' && (status?.updatedReplicas ?? 0) < toUpdate;
  return { reason: awaitsUser ? `${shortfall}; the others wait to be deleted (OnDelete)` : shortfall };
}

function shortfallOf(wanted: number, toUpdate: number, status: Workload['status']): string | undefined {
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = status ?? {};
  if (updatedReplicas < toUpdate) return `${updatedReplicas} of ${counted(toUpdate, 'replica')} updated`;
  if (replicas > wanted) return `${counted(replicas - wanted, 'old replica')} still to stop`;
  return availableReplicas < wanted ? `${availableReplicas} of ${counted(wanted, 'replica')} available` : undefined;
}
