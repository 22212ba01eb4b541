import { spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { killGroup, removeDir, sweep, type Leftovers } from './leftovers.ts';

const groups = new Set<number>();
const dirs = new Set<string>();
let reaper: Socket | undefined;

const owned = (): Leftovers => ({ groups: [...groups], dirs: [...dirs] });

function startReaper(): Socket {
  // In a session of its own, so that the Ctrl-C or group kill that ends us spares it.
  const child = spawn(process.execPath, [path.join(import.meta.dirname, 'reaper.ts')], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { ...process.env, NODE_OPTIONS: '' },
  });
  child.unref();
  // On an orderly exit, everything is gone by the time our own parent looks.
  process.once('exit', () => {
    sweep(owned());
    child.kill('SIGKILL');
  });
  return (child.stdin as Socket).unref();
}

function tellReaper(): void {
  reaper ??= startReaper();
  reaper.write(`${JSON.stringify(owned())}\n`);
}

/** Ties a process group to this process's life. Returns the way to end it sooner. */
export function ownGroup(leaderPid: number): () => void {
  groups.add(leaderPid);
  tellReaper();
  return () => {
    // Only once: the id may since have gone to someone else.
    if (!groups.delete(leaderPid)) return;
    killGroup(leaderPid);
    tellReaper();
  };
}

export interface TempDir {
  readonly path: string;
  remove(): void;
}

/** A private folder that goes when this process does, if it has not been removed before. */
export function tempDir(prefix = 'yurt-test'): TempDir {
  const dir = mkdtempSync(path.join(tmpdir(), `${prefix}-`));
  dirs.add(dir);
  tellReaper();
  return {
    path: dir,
    remove() {
      removeDir(dir);
      dirs.delete(dir);
      tellReaper();
    },
  };
}
