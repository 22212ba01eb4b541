import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Entry } from './tar.ts';

/** Before 2.34, glibc opens these at run time to resolve names, so ldd does not list them. */
const RESOLVER = ['libnss_files.so.2', 'libnss_dns.so.2', 'libresolv.so.2'];

/** The loader and the shared libraries of one of this machine's programs, placed so that they need no setting. */
export function librariesOf(program: string): Entry[] {
  const listing = execFileSync('ldd', [program], { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } });
  const missing = /(\S+) => not found/.exec(listing)?.[1];
  if (missing) throw new Error(`${program} needs ${missing}, which is missing`);

  const libraries = new Map<string, string>();
  let loader: string | undefined;
  for (const [, name = '', file] of listing.matchAll(/^\t(.+?)(?: => (.+))? \(0x[\da-f]+\)$/gm)) {
    if (name.startsWith('/') && path.basename(name).startsWith('ld-')) loader = name;
    else if (file) libraries.set(name, file);
  }
  const libc = libraries.get('libc.so.6');
  if (!loader || !libc) throw new Error(`${program} is not linked against glibc`);

  // The loader searches libc's folder by default, whatever the distribution calls it.
  const folder = path.dirname(libc);
  for (const name of RESOLVER) {
    if (existsSync(path.join(folder, name))) libraries.set(name, path.join(folder, name));
  }
  return [
    { path: loader, content: readFileSync(loader), mode: 0o755 },
    ...[...libraries].map(([name, file]) => ({ path: path.join(folder, name), content: readFileSync(file) })),
  ];
}
