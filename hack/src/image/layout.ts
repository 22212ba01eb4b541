import { readFileSync } from 'node:fs';
import path from 'node:path';
import { readBuildInfo } from '../build/build-info.ts';
import { NOTICES_FILE } from '../build/notices.ts';
import { ALLOCATOR_ENV } from './allocator.ts';
import { librariesOf } from './libraries.ts';
import type { Entry, ImageConfig } from './oci.ts';

export const NODE = '/usr/local/bin/node';
const PROGRAMS = ['yurt-manager', 'yurt-ota'];
const USER = 65532;

export interface ProgramFile {
  readonly path: string;
  readonly content: string;
  readonly mode: number;
}

export function imageConfig(root: string): ImageConfig {
  const { version, gitCommit } = readBuildInfo(root);
  return {
    // Numeric, so that the kubelet can verify runAsNonRoot.
    User: `${USER}:${USER}`,
    Entrypoint: ['/usr/local/bin/yurt-manager'],
    Env: Object.entries({ PATH: '/usr/local/bin', ...ALLOCATOR_ENV }).map(([name, value]) => `${name}=${value}`),
    WorkingDir: '/',
    Labels: {
      'org.opencontainers.image.title': 'yurt-manager',
      'org.opencontainers.image.licenses': 'Apache-2.0',
      'org.opencontainers.image.version': version,
      'org.opencontainers.image.revision': gitCommit,
    },
  };
}

/** The Node that runs this script, and what it needs. It is a layer of its own, which releases share. */
export function runtimeFiles(): Entry[] {
  return [
    { path: NODE, content: readFileSync(process.execPath), mode: 0o755 },
    ...librariesOf(process.execPath),
    { path: '/etc/passwd', content: `root:x:0:0::/:/sbin/nologin\nnonroot:x:${USER}:${USER}::/:/sbin/nologin\n` },
    { path: '/etc/group', content: `root:x:0:\nnonroot:x:${USER}:\n` },
    { path: '/etc/nsswitch.conf', content: 'hosts: files dns\n' },
    { path: '/tmp', folder: true, mode: 0o1777 },
  ];
}

/** What this project adds, from a finished build. The Dockerfile installs the same list. */
export function programFiles(root: string): ProgramFile[] {
  const read = (file: string): string => readFileSync(path.join(root, file), 'utf8');
  return [
    ...PROGRAMS.map((name) => ({
      path: `/usr/local/bin/${name}`,
      // The image has no /usr/bin/env.
      content: read(`dist/bin/${name}`).replace(/^#!.*/, `#!${NODE}`),
      mode: 0o755,
    })),
    ...['LICENSE', NOTICES_FILE].map((file) => ({
      path: `/usr/local/share/doc/yurt-manager/${path.basename(file)}`,
      content: read(file),
      mode: 0o644,
    })),
  ];
}
