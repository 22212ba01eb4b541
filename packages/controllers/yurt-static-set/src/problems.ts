import type { YurtStaticSet } from '@yurt/apis';
import { hasExactNumbers, subdomainProblem } from '@yurt/kube';
import { MalformedError } from '@yurt/normal-form';
import { configMapNameOf } from './names.ts';
import { templateOf } from './template.ts';

/** Why a stored set must not be acted on. It may have been admitted by the Go manager, or by no webhook at all. */
export function problemOf(set: YurtStaticSet): string | undefined {
  const { staticPodManifest = '', upgradeStrategy: { type, maxUnavailable = 0 } = {} } = set.spec ?? {};
  if (!/^(?!\.$|\.\.)[-\w.]{1,253}$/.test(staticPodManifest))
    return 'spec.staticPodManifest is not a valid ConfigMap key';
  if (type && !/^(OTA|AdvancedRollingUpdate)$/i.test(type)) return 'spec.upgradeStrategy.type is unknown';
  if (typeof maxUnavailable === 'number' ? maxUnavailable < 0 : !/^\d+%$/.test(maxUnavailable)) {
    return 'spec.upgradeStrategy.maxUnavailable is neither a count nor a percentage';
  }
  const ofName = subdomainProblem(configMapNameOf(set));
  return ofName ? `the name of its ConfigMap ${ofName}` : templateProblem(set);
}

function templateProblem(set: YurtStaticSet): string | undefined {
  try {
    const template = templateOf(set);
    if (!hasExactNumbers(template)) return 'spec.template has a number that is too large';
    return template.spec?.containers?.length ? undefined : 'spec.template has no container';
  } catch (error) {
    if (error instanceof MalformedError) return `spec.template is malformed: ${error.message}`;
    throw error;
  }
}
