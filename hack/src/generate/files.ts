import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export interface GeneratedFile {
  /** Relative to the repository's root. */
  readonly path: string;
  readonly content: string;
}

export function outdated(root: string, files: readonly GeneratedFile[]): GeneratedFile[] {
  return files.filter((file) => {
    const target = path.join(root, file.path);
    // Git may check text out with CRLF.
    return !existsSync(target) || readFileSync(target, 'utf8').replaceAll('\r\n', '\n') !== file.content;
  });
}

export function write(root: string, file: GeneratedFile): void {
  const target = path.join(root, file.path);
  mkdirSync(path.dirname(target), { recursive: true });
  writeFileSync(target, file.content);
}
