import { hostname } from 'node:os';
import { run } from '@yurt/testing';

export const NODE_NAME = 'yurt-node';
export const NODE_IP = '10.200.0.1';
export const POD_RANGE = '10.244.0.0/24';
/** As `startControlPlane` has it. */
export const SERVICE_RANGE = '10.96.0.0/16';
export const API_SERVICE_IP = '10.96.0.1';

export interface Sandbox {
  /** Holds the manager's image. */
  readonly scratch: string;
  /** The root of the unpacked Debian packages. */
  readonly packages: string;
}

/** Throws outside the namespaces of hack/test-node, where a kubelet would take over the machine. */
export function sandbox(): Sandbox {
  const { YURT_NODE_SCRATCH: scratch, YURT_NODE_PACKAGES: packages } = process.env;
  if (!scratch || !packages || hostname() !== NODE_NAME) throw new Error('run these tests with hack/test-node');
  return { scratch, packages };
}

/** Runs a program and gives what it printed. Throws if it fails. */
export async function outputOf(...[command, args = [], options]: Parameters<typeof run>): Promise<string> {
  const { code, signal, stdout, stderr } = await run(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} ended with ${signal ?? code}: ${stderr.trim()}`);
  return stdout;
}
