import { randomUUID } from 'node:crypto';
import { chmod, mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, sleep } from '@yurt/kube';
import { isSameMaterial, ITEMS, materialOf, type Material } from './material.ts';
import type { CertificateStore } from './store.ts';

/** A lock is held for six small writes. One this old was left by a process that died. */
const STALE_LOCK_MS = 10_000;
const LOCK_RETRY_MS = 25;

/** Several processes may share the directory. One that needs no change may be read-only. */
export function directoryStore(directory: string): CertificateStore {
  const explain = (cause: unknown): never => {
    throw new Error(`cannot keep certificates in ${directory}: ${messageOf(cause)}`, { cause });
  };
  return async (signal) => {
    const material = await prepare(directory)
      .then(() => readItems(directory))
      .catch(explain);
    return {
      material,
      replace: (next) =>
        withLock(directory, signal, async () => {
          if (!isSameMaterial(await readItems(directory), material)) return false;
          for (const item of ITEMS) await writeItem(path.join(directory, item), next[item]);
          return true;
        }).catch(explain),
    };
  };
}

async function prepare(directory: string): Promise<void> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  // The default is under /tmp, where anyone could have made it first and put a CA of their own in it.
  const { uid } = await stat(directory);
  if (uid !== 0 && uid !== process.getuid?.()) throw new Error(`it belongs to another user (${uid})`);
}

async function readItems(directory: string): Promise<Material> {
  const texts = new Map<string, string>();
  for (const item of ITEMS) {
    const file = path.join(directory, item);
    const status = await stat(file).catch(ignoring('ENOENT'));
    if (!status) continue;
    // OpenYurt leaves its keys open to everyone.
    if (status.mode & 0o077) await chmod(file, 0o600).catch(ignoring('EROFS', 'EPERM'));
    texts.set(item, await readFile(file, 'utf8'));
  }
  return materialOf((item) => texts.get(item));
}

async function writeItem(file: string, text: string): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  try {
    await writeFile(draft, text, { mode: 0o600, flag: 'wx' });
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

async function withLock<T>(directory: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const lock = path.join(directory, '.lock');
  const release = (): Promise<void> => rm(lock, { recursive: true, force: true });
  while (!(await mkdir(lock).then(() => true, ignoring('EEXIST')))) {
    const held = await stat(lock).catch(ignoring('ENOENT'));
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_LOCK_MS) await release();
    else await sleep(LOCK_RETRY_MS, signal);
  }
  return work().finally(release);
}

function ignoring(...codes: string[]): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (!codes.includes(error.code ?? '')) throw error;
  };
}
