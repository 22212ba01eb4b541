import type { FieldError, WebhookContext } from '@yurt/admission';
import { ApiError, defineResource, type KubeClient, type KubeObject, type PodTemplate } from '@yurt/kube';

/** Unlike a pod, one of these needs no service account and meets no limit range or Pod Security level. */
export const PodTemplates = defineResource<KubeObject & { readonly template: PodTemplate }>({
  apiVersion: 'v1',
  kind: 'PodTemplate',
  plural: 'podtemplates',
  namespaced: true,
});

/** What the API server finds wrong with a template, by a dry run. Throws if it gives no verdict. */
export async function templateErrors(
  template: PodTemplate,
  namespace: string | undefined,
  { client, log, warn }: WebhookContext,
): Promise<FieldError[]> {
  try {
    const metadata = { generateName: 'yurt-static-set-', namespace };
    await client.create(PodTemplates, { metadata, template }, { dryRun: true });
    return [];
  } catch (error) {
    if (!(error instanceof ApiError) || ![400, 403, 422].includes(error.status)) throw error;
    const errors = error.causes.filter((cause): cause is FieldError => cause.field?.startsWith('template.') === true);
    if (errors.length > 0) return errors.filter((cause) => !forbidsPrivilege(cause));
    if (error.status === 403 && !(await mayCreateTemplates(client, namespace))) throw error;
    // Quotas and policies have their say after validation, and do not bind a pod that the kubelet reads from a file.
    // Only a mutating webhook can refuse earlier, which we cannot tell apart.
    // The policy spoke to us, and its words are not for every user.
    log.info({ err: error, namespace }, 'a policy refused the dry run of a template');
    warn('the template may not have been checked, because a policy or quota refused its dry run');
    return [];
  }
}

/** The API server's `--allow-privileged` is policy too. */
function forbidsPrivilege({ field, reason }: FieldError): boolean {
  return reason === 'FieldValueForbidden' && field.endsWith('.securityContext.privileged');
}

async function mayCreateTemplates(client: KubeClient, namespace: string | undefined): Promise<boolean> {
  const { status } = await client.request<{ status: { allowed: boolean } }>({
    operation: { verb: 'create', resource: 'selfsubjectaccessreviews.authorization.k8s.io' },
    method: 'POST',
    path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
    body: JSON.stringify({
      spec: { resourceAttributes: { verb: 'create', resource: PodTemplates.plural, namespace } },
    }),
  });
  return status.allowed;
}
