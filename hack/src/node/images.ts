import { readFileSync } from 'node:fs';
import { findExecutable } from '@yurt/testing';
import type { Entry, Image } from '../image/oci.ts';

const APPLETS = ['cat', 'sh', 'sleep', 'tr', 'true'];

/** Both programs are linked statically. */
const program = (name: string): Entry => ({
  path: `/bin/${name}`,
  content: readFileSync(findExecutable(name)),
  mode: 0o755,
});

export function pauseImage(): Image {
  return {
    name: 'pause:1',
    config: { Entrypoint: ['/bin/catatonit', '-P'], User: '65535:65535' },
    layers: [[program('catatonit')]],
  };
}

/** A shell that idles until SIGTERM, with its version in `/version`. */
export function agentImage(version: string): Image {
  const applets = APPLETS.map((name) => ({ path: `/bin/${name}`, linkTo: 'busybox' }));
  return {
    name: `agent:${version}`,
    config: { Cmd: ['sh', '-c', 'trap exit TERM; sleep 3600 & wait'], Env: ['PATH=/bin'] },
    layers: [[program('busybox'), ...applets], [{ path: '/version', content: version }]],
  };
}
