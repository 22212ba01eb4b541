import {
  CustomResourceDefinitions,
  MutatingWebhookConfigurations,
  Secrets,
  ValidatingWebhookConfigurations,
} from '@yurt/kube';
import { allow, type Permission } from '@yurt/runtime';

/** The two webhook configurations, by the kind of entry that each holds. */
export const CONFIGURATION_NAMES = {
  mutating: 'yurt-manager-mutating-webhook-configuration',
  validating: 'yurt-manager-validating-webhook-configuration',
} as const;

/** Holds every entry of a configuration as a JSON array, so that one that was dropped can be put back. */
export const TEMPLATE_ANNOTATION = 'yurt-manager-template';

export const DEFAULT_SECRET_NAME = 'yurt-manager-webhook-certs';
export const DEFAULT_SERVICE_NAME = 'yurt-manager-webhook-service';

export interface UpkeepPermissions {
  readonly cluster: readonly Permission[];
  /** In the working namespace. */
  readonly namespace: readonly Permission[];
}

/** What keeping certificates and configurations takes. Lists and watches select one name, so names can narrow them. */
export function upkeepPermissions({
  secretName = DEFAULT_SECRET_NAME,
  convertedCrds = [],
}: { readonly secretName?: string; readonly convertedCrds?: readonly string[] } = {}): UpkeepPermissions {
  const verbs = ['get', 'list', 'watch', 'patch'] as const;
  return {
    cluster: [
      allow(MutatingWebhookConfigurations, verbs, { names: [CONFIGURATION_NAMES.mutating] }),
      allow(ValidatingWebhookConfigurations, verbs, { names: [CONFIGURATION_NAMES.validating] }),
      ...(convertedCrds.length > 0 ? [allow(CustomResourceDefinitions, verbs, { names: convertedCrds })] : []),
    ],
    // Not patch, which OpenYurt's role for this Secret lacks.
    namespace: [allow(Secrets, ['get', 'update'], { names: [secretName] })],
  };
}
