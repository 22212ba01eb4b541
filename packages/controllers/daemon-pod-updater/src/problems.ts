import { MAX_UNAVAILABLE_ANNOTATION, parseUpdateStrategy, strategyOf, UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import type { DaemonSet } from '@yurt/kube';
import { budgetOf } from './budget.ts';
import { policyOf } from './policy.ts';

export interface Problem {
  /** Of the Warning event. Without one, the problem is only logged. */
  readonly reason?: string;
  readonly message: string;
}

const MAX_QUOTED = 64;

/**
 * Everything that keeps a DaemonSet's annotations from doing what their author meant. A malformed window is not among
 * them: it stops only the nodes that it governs, which the plan knows.
 */
export function problemsOf(daemonSet: DaemonSet): Problem[] {
  const requested = daemonSet.metadata.annotations?.[UPDATE_STRATEGY_ANNOTATION];
  if (requested === undefined) return [];
  if (daemonSet.spec?.updateStrategy?.type !== 'OnDelete') {
    // Kubernetes rolls this one out, so nothing is stuck.
    return [{ message: `${UPDATE_STRATEGY_ANNOTATION} has no effect unless spec.updateStrategy.type is OnDelete` }];
  }
  const ofStrategy = {
    reason: 'InvalidUpdateStrategy',
    message: `${quote(UPDATE_STRATEGY_ANNOTATION, requested)}, so no pod is updated: use "AdvancedRollingUpdate" or "OTA"`,
  };
  return [
    ...(parseUpdateStrategy(requested) ? [] : [ofStrategy]),
    ...(strategyOf(daemonSet) === 'OTA' ? [] : budgetProblems(daemonSet)),
    ...policyOf(daemonSet).mistakes.map(({ annotation, text, advice }) => ({
      reason: 'InvalidRolloutPolicy',
      message: `${quote(annotation, text)}, so no pod is updated: ${advice}`,
    })),
  ];
}

/** The first of them. */
export function problemOf(daemonSet: DaemonSet): Problem | undefined {
  return problemsOf(daemonSet)[0];
}

/** Says what an annotation holds, on one short line. */
export function quote(annotation: string, text = ''): string {
  return `${annotation} is ${JSON.stringify(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}...` : text)}`;
}

function budgetProblems(daemonSet: DaemonSet): Problem[] {
  const quoted = quote(MAX_UNAVAILABLE_ANNOTATION, daemonSet.metadata.annotations?.[MAX_UNAVAILABLE_ANNOTATION]);
  switch (budgetOf(daemonSet).caveat) {
    case 'invalid':
      return [
        {
          reason: 'InvalidMaxUnavailable',
          message: `${quoted}, so no pod is updated: use a positive whole number or percentage, such as "2" or "10%"`,
        },
      ];
    case 'zero':
      return [
        {
          reason: 'ZeroMaxUnavailable',
          message: `${quoted}, which does not pause the rollout: it means the default, 10%`,
        },
      ];
    case undefined:
      return [];
  }
}
