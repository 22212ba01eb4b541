import type { FieldError } from '@yurt/admission';
import { ApiError, Deployments, StatefulSets, type Draft, type KubeClient, type Resource } from '@yurt/kube';
import type { Workload, WorkloadKind } from '../render/index.ts';

export const RESOURCES: Readonly<Record<WorkloadKind, Resource<Workload>>> = {
  Deployment: Deployments,
  StatefulSet: StatefulSets,
};

export type Outcome =
  | { readonly kind: 'valid' }
  | { readonly kind: 'invalid'; readonly errors: readonly FieldError[] }
  /** Turned down for the state of the cluster, such as a quota, a policy or a terminating namespace. */
  | { readonly kind: 'blocked'; readonly detail: string };

/** These say that the API server cannot serve us, and nothing about the workload. */
const OUTAGES: ReadonlySet<number> = new Set([401, 408, 429]);

/** Has the API server judge a workload without storing it. Throws if it gives no judgement. */
export async function dryRun(client: KubeClient, kind: WorkloadKind, workload: Draft<Workload>): Promise<Outcome> {
  try {
    await client.create(RESOURCES[kind], workload, { dryRun: true });
    return { kind: 'valid' };
  } catch (error) {
    if (!(error instanceof ApiError) || error.status >= 500 || OUTAGES.has(error.status)) throw error;
    // An admission policy also answers 422, but names no field.
    const errors = (error.status === 422 ? error.causes : []).flatMap(({ field, reason, message = '' }): FieldError[] =>
      field ? [{ field, reason: reason === 'FieldValueRequired' ? reason : 'FieldValueInvalid', message }] : [],
    );
    return errors.length > 0 ? { kind: 'invalid', errors } : { kind: 'blocked', detail: error.detail };
  }
}
