import { open, rename, rm } from 'node:fs/promises';
import path from 'node:path';

export interface FileAccess {
  readonly mode: number;
  readonly uid?: number;
  readonly gid?: number;
}

/**
 * Whenever the process or the power stops, `file` holds all of its old content or all of the new.
 * Writes to one file must not overlap: the draft has a fixed name, so that crashes leave at most one behind.
 */
export async function writeAtomically(
  file: string,
  parts: readonly (string | Buffer)[],
  { mode, uid, gid }: FileAccess,
): Promise<void> {
  const folder = path.dirname(file);
  // The kubelet skips names that start with a dot.
  const draftPath = path.join(folder, `.${path.basename(file)}.tmp`);
  await rm(draftPath, { force: true });
  const draft = await open(draftPath, 'wx', 0o600);
  try {
    for (const part of parts) await draft.writeFile(part);
    if (uid !== undefined && gid !== undefined && process.getuid?.() === 0) await draft.chown(uid, gid);
    await draft.chmod(mode & 0o777);
    await draft.sync();
    await rename(draftPath, file);
  } catch (error) {
    await rm(draftPath, { force: true });
    throw error;
  } finally {
    await draft.close();
  }

  const entries = await open(folder, 'r');
  await entries.sync().finally(() => entries.close());
}
