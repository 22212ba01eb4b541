import path from 'node:path';
import type { ControlPlane } from './control-plane.ts';

const CRDS = path.resolve(import.meta.dirname, '../../../charts/yurt-manager/crds');

/** Applies the chart's CRDs. Until a manager serves conversion, only the stored version of each kind works. */
export async function installCrds(plane: ControlPlane): Promise<void> {
  await plane.kubectl(['apply', '--server-side', '--validate=false', `--filename=${CRDS}`]);
  await plane.kubectl(['wait', '--for=condition=Established', '--timeout=60s', `--filename=${CRDS}`]);
}
