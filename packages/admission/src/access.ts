import { SubjectAccessReviews, type KubeClient } from '@yurt/kube';
import type { AdmissionRequest } from './webhook.ts';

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
