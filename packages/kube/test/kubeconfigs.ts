import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { tempDir } from '@yurt/testing';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';

/** A folder for one test, and a way to put files in it. */
export function folder() {
  const dir = tempDir();
  onTestFinished(() => dir.remove());
  const write = (name: string, content: string | Buffer) => {
    const file = path.join(dir.path, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: 0o700 });
    return file;
  };
  return { dir: dir.path, write };
}

export function kubeconfigText(cluster: object, user: object) {
  return stringify({
    clusters: [{ name: 'c', cluster }],
    users: [{ name: 'u', user }],
    contexts: [{ name: 'x', context: { cluster: 'c', user: 'u', namespace: 'edge' } }],
    'current-context': 'x',
  });
}

export const plugin = (script: string) => ({
  exec: { apiVersion: 'client.authentication.k8s.io/v1', command: 'sh', args: ['-c', script] },
});
