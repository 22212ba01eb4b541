import type { YurtStaticSet } from '@yurt/apis';
import { hasExactNumbers, subdomainProblem } from '@yurt/kube';
import { MalformedError } from '@yurt/normal-form';
import { configMapNameOf } from './names.ts';
import { templateOf } from './template.ts';

/** Why a stored set must not be acted on. It may have been admitted by the Go manager, or by no webhook at all. */
export function problemOf(set: YurtStaticSet): string | undefined {
  const { staticPodManifest = '', upgradeStrategy: { type, maxUnavailable = 0 } = {} } = set.spec ?? {};
  if (!isConfigMapKey(staticPodManifest)) return 'spec.staticPodManifest is not a valid ConfigMap key';
  if (type && !isStrategyType(type)) return 'spec.upgradeStrategy.type is unknown';
  if (!isAmount(maxUnavailable)) {
    return 'spec.upgradeStrategy.maxUnavailable is neither a count nor a percentage';
  }
  const ofName = subdomainProblem(configMapNameOf(set));
  return ofName ? `the name of its ConfigMap ${ofName}` : templateProblem(set);
}

export function isConfigMapKey(key: string): boolean {
  return /^(?!\.$|\.\.)[-\w.]{1,253}$/.test(key);
}

export function isStrategyType(type: string): boolean {
  return /^(OTA|AdvancedRollingUpdate)$/i.test(type);
}

export function isAmount(amount: number | string): boolean {
  return typeof amount === 'number' ? amount >= 0 : /^\d+%$/.test(amount);
}

function templateProblem(set: YurtStaticSet): string | undefined {
  try {
    const template = templateOf(set);
    if (!hasExactNumbers(template)) return 'spec.template has a number that is too large';
    // The normal form has no empty lists.
    return template.spec?.containers ? undefined : 'spec.template has no container';
  } catch (error) {
    if (error instanceof MalformedError) return `spec.template is malformed: ${error.message}`;
    throw error;
  }
}
