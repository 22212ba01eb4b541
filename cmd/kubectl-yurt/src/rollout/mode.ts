import { strategyOf, type UpdateStrategy } from '@yurt/apis';
import type { DaemonSet } from '@yurt/kube';
import { CliError } from '../errors.ts';

export type Mode = UpdateStrategy | 'OnDelete' | 'RollingUpdate';

export function modeOf(daemonSet: DaemonSet): Mode {
  return strategyOf(daemonSet) ?? (daemonSet.spec?.updateStrategy?.type === 'OnDelete' ? 'OnDelete' : 'RollingUpdate');
}

export function requireManaged(daemonSet: DaemonSet): void {
  if (strategyOf(daemonSet)) return;
  throw new CliError(
    `daemonset "${daemonSet.metadata.name}" is not rolled out by yurt-manager: that takes the update strategy OnDelete ` +
      'and the annotation apps.openyurt.io/update-strategy set to AdvancedRollingUpdate or OTA',
  );
}
