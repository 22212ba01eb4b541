import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

export const NOTICES_FILE = 'dist/THIRD-PARTY-NOTICES.txt';

const PACKAGE_FOLDER = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//;
const LEGAL_FILE = /^(licen[cs]e|copying|notice|copyrightnotice)([.-]|$)/i;
const RULE = '='.repeat(80);

/** The licence texts of the packages that these source files, relative to the root, belong to. */
export function noticesFor(root: string, sources: readonly string[]): string {
  const folders = new Set(sources.flatMap((source) => PACKAGE_FOLDER.exec(source)?.[1] ?? []));
  const notices = new Set([...folders].map((folder) => noticeOf(path.resolve(root, folder))));
  return ['The executables contain code from these packages.\n', ...[...notices].toSorted()].join('\n');
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(path.join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json')) as Partial<Record<string, string>>;
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && LEGAL_FILE.test(entry.name))
    .map((entry) => entry.name)
    .toSorted()
    .map(read);
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, but states no licence`);
  const body = texts.join('\n\n') || 'The package names this licence and includes no text of it.';
  return `${RULE}\n${name} ${version} (${license ?? 'see below'})\n${RULE}\n\n${body}\n`;
}
