import type { AdmissionRequest } from '@yurt/admission';
import { defineResource, type KubeClient, type Stored } from '@yurt/kube';

type SubjectAccessReview = Stored<{ spec: object; status?: { allowed?: boolean } }>;

export const SubjectAccessReviews = defineResource<SubjectAccessReview>({
  apiVersion: 'authorization.k8s.io/v1',
  kind: 'SubjectAccessReview',
  plural: 'subjectaccessreviews',
  namespaced: false,
});

/** Well within the time for a verdict, after which the request would be admitted unchecked. */
const REVIEW_TIMEOUT_MS = 4000;

/** Whether the user may do anything to any resource, as under the role `cluster-admin`. */
export async function isClusterAdministrator(
  { username, ...identity }: AdmissionRequest<unknown>['user'],
  client: KubeClient,
): Promise<boolean> {
  const spec = { user: username, ...identity, resourceAttributes: { group: '*', resource: '*', verb: '*' } };
  const { status } = await client
    .with({ timeoutMs: REVIEW_TIMEOUT_MS })
    .create(SubjectAccessReviews, { metadata: {}, spec });
  return status?.allowed === true;
}
