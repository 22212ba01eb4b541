import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pack } from 'tar-stream';

/** A file (mode 644 by default), a symbolic link or a folder (755). Root owns them all, and parents are implied. */
export type Entry =
  | { readonly path: string; readonly content: Uint8Array | string; readonly mode?: number }
  | { readonly path: string; readonly linkTo: string }
  | { readonly path: string; readonly folder: true; readonly mode?: number };

/** Depends on the entries alone: not on their order, the clock, the user or the umask. */
export function tarOf(entries: readonly Entry[]): Promise<Buffer> {
  const tar = pack();
  for (const [name, entry] of [...withParents(entries)].toSorted(([a], [b]) => (a < b ? -1 : 1))) {
    const header = { name, uid: 0, gid: 0, mtime: new Date(0) };
    if ('content' in entry) tar.entry({ ...header, mode: entry.mode ?? 0o644 }, Buffer.from(entry.content));
    else if ('linkTo' in entry) tar.entry({ ...header, type: 'symlink', linkname: entry.linkTo, mode: 0o777 });
    else tar.entry({ ...header, name: `${name}/`, type: 'directory', mode: entry.mode ?? 0o755 });
  }
  tar.finalize();
  return buffer(tar);
}

function withParents(entries: readonly Entry[]): Map<string, Entry> {
  const byName = new Map<string, Entry>();
  for (const entry of entries) {
    const name = path.posix.resolve('/', entry.path).slice(1);
    if (byName.has(name)) throw new Error(`/${name} is listed twice`);
    byName.set(name, entry);
  }
  // A map's iterator also visits what is added on the way, so this reaches every ancestor.
  for (const name of byName.keys()) {
    const parent = path.posix.dirname(name);
    if (parent !== '.' && !byName.has(parent)) byName.set(parent, { path: parent, folder: true });
  }
  return byName;
}
