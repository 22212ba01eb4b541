import type { Controller } from '@yurt/runtime';

/** A cluster needs exactly one node lifecycle controller, and we cannot see whether Kubernetes' own is running. */
export function describeSetUp(enabled: readonly Pick<Controller, 'name'>[]): string {
  return enabled.some(({ name }) => name === 'node-life-cycle-controller')
    ? 'node lifecycle is ours: assuming that kube-controller-manager runs with --controllers=-nodelifecycle,*'
    : 'node lifecycle is left to kube-controller-manager: assuming that its node-lifecycle-controller is on';
}
