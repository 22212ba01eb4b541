import { lstat, mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { writeAtomically } from './write-atomically.ts';

/** One name within the folder, and not a hidden one. */
const MANIFEST_NAME = /^[\w-][\w.-]*$/;

/** The kubelet's folder of static pods. */
export class Manifests {
  readonly #folder: string;
  readonly #backups: string;
  #lastWrite: Promise<unknown> = Promise.resolve();

  constructor(folder: string, stateDir: string) {
    this.#folder = folder;
    this.#backups = path.join(stateDir, 'backups');
  }

  /** Replaces `<name>.yaml`, which must exist. Calls take turns, so that a backup never holds the new content. */
  replace(name: string, content: string): Promise<void> {
    const write = this.#lastWrite.then(() => this.#replace(name, Buffer.from(content)));
    this.#lastWrite = write.catch(() => undefined);
    return write;
  }

  async #replace(name: string, content: Buffer): Promise<void> {
    if (!MANIFEST_NAME.test(name)) throw new Error(`${JSON.stringify(name)} cannot be the name of a manifest`);
    const file = path.join(this.#folder, `${name}.yaml`);
    const original = await lstat(file);
    if (!original.isFile()) throw new Error(`${file} is not a regular file`);
    const previous = await readFile(file);
    if (previous.equals(content)) return;

    await mkdir(this.#backups, { recursive: true, mode: 0o700 });
    await writeAtomically(path.join(this.#backups, `${name}.bak`), [previous], { mode: 0o600 });
    await writeAtomically(file, [content], original);
  }
}
