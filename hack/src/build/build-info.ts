import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

export interface BuildInfo {
  readonly version: string;
  readonly gitCommit: string;
  readonly buildDate: string;
}

/** The date is the commit's, so that the same checkout always builds the same bytes. */
export function readBuildInfo(root: string): BuildInfo {
  const { version } = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8')) as { version: string };
  const [gitCommit, seconds] = lastCommit(root)?.split(' ') ?? [];
  return {
    version,
    gitCommit: gitCommit ?? 'unknown',
    buildDate: seconds ? new Date(Number(seconds) * 1000).toISOString().replace('.000Z', 'Z') : 'unknown',
  };
}

function lastCommit(root: string): string | undefined {
  // Without this, a source archive unpacked inside another repository would report that one's commit.
  if (!existsSync(path.join(root, '.git'))) return undefined;
  const git = spawnSync('git', ['log', '-1', '--no-show-signature', '--format=%H %ct'], {
    cwd: root,
    encoding: 'utf8',
  });
  return git.status === 0 ? git.stdout.trim() : undefined;
}
