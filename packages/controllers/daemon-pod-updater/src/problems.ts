import { MAX_UNAVAILABLE_ANNOTATION, parseUpdateStrategy, strategyOf, UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import type { DaemonSet } from '@yurt/kube';
import { budgetOf } from './budget.ts';

export interface Problem {
  /** Of the Warning event. Without one, the problem is only logged. */
  readonly reason?: string;
  readonly message: string;
}

const MAX_QUOTED = 64;

/** What keeps a DaemonSet's annotations from doing what their author meant, if anything. */
export function problemOf(daemonSet: DaemonSet): Problem | undefined {
  const { annotations = {} } = daemonSet.metadata;
  const quote = (name: string): string => {
    const text = annotations[name] ?? '';
    return `${name} is ${JSON.stringify(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}...` : text)}`;
  };

  const requested = annotations[UPDATE_STRATEGY_ANNOTATION];
  if (requested === undefined) return undefined;
  if (daemonSet.spec?.updateStrategy?.type !== 'OnDelete') {
    // Kubernetes rolls this one out, so nothing is stuck.
    return { message: `${UPDATE_STRATEGY_ANNOTATION} has no effect unless spec.updateStrategy.type is OnDelete` };
  }
  if (!parseUpdateStrategy(requested)) {
    return {
      reason: 'InvalidUpdateStrategy',
      message: `${quote(UPDATE_STRATEGY_ANNOTATION)}, so no pod is updated: use "AdvancedRollingUpdate" or "OTA"`,
    };
  }
  if (strategyOf(daemonSet) === 'OTA') return undefined;

  switch (budgetOf(daemonSet).caveat) {
    case 'invalid':
      return {
        reason: 'InvalidMaxUnavailable',
        message: `${quote(MAX_UNAVAILABLE_ANNOTATION)}, so no pod is updated: use a positive whole number or percentage, such as "2" or "10%"`,
      };
    case 'zero':
      return {
        reason: 'ZeroMaxUnavailable',
        message: `${quote(MAX_UNAVAILABLE_ANNOTATION)}, which does not pause the rollout: it means the default, 10%`,
      };
    case undefined:
      return undefined;
  }
}
