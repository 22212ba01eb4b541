import path from 'node:path';
import type { ClusterRole, ClusterRoleBinding } from '@yurt/kube';
import { run, type ControlPlane } from '@yurt/testing';
import { parseAllDocuments } from 'yaml';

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
  readonly spec?: { readonly template?: { readonly spec?: { readonly containers: readonly { args?: string[] }[] } } };
  readonly [field: string]: unknown;
}

/** What `helm template` gives, which leaves out the CRDs. Throws with Helm's message if it fails. */
export async function renderChart(values: ChartValues = {}, namespace = 'kube-system'): Promise<Manifest[]> {
  const args = ['template', 'yurt-manager', CHART, `--namespace=${namespace}`, '--values=-'];
  const { code, stdout, stderr } = await run('helm', args, { input: JSON.stringify(values) });
  if (code !== 0) throw new Error(`helm template failed: ${stderr.trim()}`);
  return parseAllDocuments(stdout).flatMap((document) => (document.toJS() as Manifest | null) ?? []);
}

/** The flags that the rendered Deployment gives to the manager. */
export function managerArgs(manifests: readonly Manifest[]): readonly string[] {
  const deployment = manifests.find(({ kind }) => kind === 'Deployment');
  const args = deployment?.spec?.template?.spec?.containers[0]?.args;
  if (!args) throw new Error('the chart has no Deployment with arguments');
  return args;
}

/** Runs Helm as the admin on a release in kube-system, and gives what it printed. Throws if it fails. */
export async function helm(plane: ControlPlane, ...args: string[]): Promise<string> {
  const home = path.join(plane.dir, 'helm');
  const env = { KUBECONFIG: plane.kubeconfig, KUBECACHEDIR: home, HELM_CACHE_HOME: home, HELM_CONFIG_HOME: home };
  const { code, stdout, stderr } = await run('helm', [...args, '--namespace=kube-system'], { env });
  if (code !== 0) throw new Error(`helm ${args.join(' ')} failed: ${stderr.trim()}`);
  return stdout;
}
