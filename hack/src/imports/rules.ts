import path from 'node:path';
import type { Workspace } from '../workspaces.ts';

/** Lowest first. A workspace imports from the layers before its own. */
const LAYERS = [
  ['packages/kube'],
  ['packages/informer', 'packages/workqueue', 'packages/leader-election', 'packages/normal-form'],
  ['packages/runtime', 'packages/admission', 'packages/revisions', 'packages/apis'],
  ['packages/node-registry'],
  ['packages/controllers/*'],
  ['cmd/*'],
  ['packages/testing'],
  ['packages/e2e'],
  ['hack'],
];

const ALLOWED_SIBLINGS: Partial<Record<string, readonly string[]>> = {
  'packages/admission': ['packages/runtime', 'packages/apis'],
};

export interface Import {
  readonly importer: Workspace;
  /** Relative to the importer's folder. */
  readonly file: string;
  readonly specifier: string;
}

export function layerOf({ folder }: Workspace): number | undefined {
  const layer = LAYERS.findIndex((patterns) => patterns.some((pattern) => path.matchesGlob(folder, pattern)));
  return layer < 0 ? undefined : layer;
}

/** Why the import is not allowed, if it is not. */
export function objectionTo(
  { importer, file, specifier }: Import,
  workspaces: readonly Workspace[],
): string | undefined {
  const inSource = file.startsWith('src/');
  if (specifier.startsWith('.')) {
    const target = path.join(path.dirname(file), specifier);
    if (target.startsWith('..')) return 'a relative import must stay in its workspace';
    return inSource && !target.startsWith('src/') ? 'source must not import from outside src/' : undefined;
  }

  const names = (name: string): boolean => specifier === name || specifier.startsWith(`${name}/`);
  if (names('tsyringe') && !importer.folder.startsWith('cmd/')) return 'only cmd/ may use the container';

  const target = workspaces.find(({ name }) => names(name));
  if (!target || target === importer) return undefined;
  const [from, to] = [layerOf(importer), layerOf(target)];
  if (from === undefined || to === undefined || to < from) return undefined;
  if (target.folder === 'packages/testing') return inSource ? 'shipped source must not import the harness' : undefined;
  if (to > from) return `${target.folder} is in a higher layer`;
  return ALLOWED_SIBLINGS[importer.folder]?.includes(target.folder)
    ? undefined
    : `${target.folder} is in the same layer`;
}
