import { isAllowed, type AdmissionRequest } from '@yurt/admission';
import type { KubeClient } from '@yurt/kube';

/** Well within the time for a verdict, after which the request would be admitted unchecked. */
const REVIEW_TIMEOUT_MS = 4000;

/** Whether the user may do anything to any resource, as under the role `cluster-admin`. */
export function isClusterAdministrator(user: AdmissionRequest<unknown>['user'], client: KubeClient): Promise<boolean> {
  return isAllowed(client.with({ timeoutMs: REVIEW_TIMEOUT_MS }), user, { group: '*', resource: '*', verb: '*' });
}
