import { defineResource, type KubeClient, type Stored } from '@yurt/kube';
import type { AdmissionRequest } from './webhook.ts';

type SubjectAccessReview = Stored<{ spec: object; status?: { allowed?: boolean } }>;

export const SubjectAccessReviews = defineResource<SubjectAccessReview>({
  apiVersion: 'authorization.k8s.io/v1',
  kind: 'SubjectAccessReview',
  plural: 'subjectaccessreviews',
  namespaced: false,
});

export interface Action {
  readonly verb: string;
  readonly group: string;
  readonly resource: string;
  readonly namespace?: string;
}

/** Asks the API server whether a request's user may do something. It takes the right to create the reviews. */
export async function isAllowed(
  client: KubeClient,
  { username, ...identity }: AdmissionRequest<unknown>['user'],
  resourceAttributes: Action,
): Promise<boolean> {
  const spec = { user: username, ...identity, resourceAttributes };
  const { status } = await client.create(SubjectAccessReviews, { metadata: {}, spec });
  return status?.allowed === true;
}
