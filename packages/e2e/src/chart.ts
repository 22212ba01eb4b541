import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { ClusterRole, ClusterRoleBinding } from '@yurt/kube';
import { run } from '@yurt/testing';
import { parse, parseAllDocuments } from 'yaml';

export const CHART = path.resolve(import.meta.dirname, '../../../charts/yurt-manager');

export interface ChartValues {
  readonly controllers?: string;
  readonly disableIndependentWebhooks?: string;
  readonly leaderElectResourceName?: string;
  readonly leaderElectResourceLock?: string;
  readonly [name: string]: unknown;
}

export interface Manifest {
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
  readonly rules?: ClusterRole['rules'];
  readonly roleRef?: ClusterRoleBinding['roleRef'];
  readonly [field: string]: unknown;
}

/** What `helm template` gives. Throws with Helm's message if it fails. */
export async function renderChart(values: ChartValues = {}, namespace = 'kube-system'): Promise<Manifest[]> {
  const args = ['template', 'yurt-manager', CHART, `--namespace=${namespace}`, '--include-crds', '--values=-'];
  const { code, stdout, stderr } = await run('helm', args, { input: JSON.stringify(values) });
  if (code !== 0) throw new Error(`helm template failed: ${stderr.trim()}`);
  return parseAllDocuments(stdout).flatMap((document) => (document.toJS() as Manifest | null) ?? []);
}

const FLAG_OF_VALUE = {
  controllers: 'controllers',
  disableIndependentWebhooks: 'disable-independent-webhooks',
  leaderElectResourceName: 'leader-elect-resource-name',
  leaderElectResourceLock: 'leader-elect-resource-lock',
} as const;

/** The manager's flags that go with these values. An empty value leaves its flag at the default. */
export function flagsFor(values: ChartValues): string[] {
  const all = { ...(parse(readFileSync(path.join(CHART, 'values.yaml'), 'utf8')) as ChartValues), ...values };
  return Object.entries(FLAG_OF_VALUE).flatMap(([name, flag]) => {
    const value = all[name as keyof typeof FLAG_OF_VALUE];
    return value ? [`--${flag}=${value}`] : [];
  });
}
