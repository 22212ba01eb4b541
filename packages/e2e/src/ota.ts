import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import { startChild, type Child, type ControlPlane } from '@yurt/testing';
import { executable } from './manager.ts';

export interface OtaOptions {
  /** Another address for the same cluster, such as a fault proxy's. */
  readonly server?: string;
  readonly args?: readonly string[];
}

export interface OtaProcess {
  readonly child: Child;
  /** The owner's page. */
  readonly url: string;
}

/** Starts the built yurt-ota under a node's own credentials on a free loopback port. It ends with the control plane. */
export async function startOta(plane: ControlPlane, node: string, options: OtaOptions = {}): Promise<OtaProcess> {
  const { server, args = [] } = options;
  const kubeconfig = await plane.kubeconfigFor({ user: `system:node:${node}`, groups: ['system:nodes'] }, { server });
  const device = mkdtempSync(path.join(plane.dir, 'device-'));
  const child = startChild(executable('yurt-ota'), [
    `--kubeconfig=${kubeconfig}`,
    `--node-name=${node}`,
    '--serve-port=0',
    `--state-dir=${path.join(device, 'state')}`,
    `--manifest-dir=${path.join(device, 'manifests')}`,
    ...args,
  ]);
  plane.beforeStop(() => child.kill());
  const { address } = JSON.parse(await child.waitForLine('serving the OTA API')) as { address: string };
  return { child, url: `http://${address}/` };
}
