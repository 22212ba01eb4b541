import { rmSync } from 'node:fs';

/** What must not outlive the process that made it. */
export interface Leftovers {
  readonly groups: readonly number[];
  readonly dirs: readonly string[];
}

/** SIGKILL also ends a stopped process, which would never act on SIGTERM. */
export function killGroup(leaderPid: number): void {
  try {
    process.kill(-leaderPid, 'SIGKILL');
  } catch {
    // Every member has already exited.
  }
}

// A process that was just killed may still be finishing a write.
export function removeDir(dir: string): void {
  rmSync(dir, { recursive: true, force: true, maxRetries: 10, retryDelay: 50 });
}

export function sweep({ groups, dirs }: Leftovers): void {
  groups.forEach(killGroup);
  dirs.forEach(removeDir);
}
