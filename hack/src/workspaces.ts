import { globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';

export const repositoryRoot = path.resolve(import.meta.dirname, '../..');

export interface Workspace {
  readonly name: string;
  /** Relative to the repository's root. */
  readonly folder: string;
}

export function listWorkspaces(root: string): Workspace[] {
  const { packages } = parse(readFileSync(path.join(root, 'pnpm-workspace.yaml'), 'utf8')) as { packages: string[] };
  const manifests = packages.map((pattern) => `${pattern}/package.json`);
  return globSync(manifests, { cwd: root })
    .toSorted()
    .map((manifest) => {
      const { name } = JSON.parse(readFileSync(path.join(root, manifest), 'utf8')) as { name: string };
      return { name, folder: path.dirname(manifest) };
    });
}

/** The workspace's TypeScript files below its own top folder, relative to that folder. */
export function listCode(root: string, { folder }: Workspace): string[] {
  return globSync('*/**/*.ts', { cwd: path.join(root, folder), exclude: ['node_modules', 'dist'] }).toSorted();
}
