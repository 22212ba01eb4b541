import type { YurtStaticSet } from '@yurt/apis';
import type { ConfigMap } from '@yurt/kube';
import { renderManifest } from './manifest.ts';
import { HASH_ANNOTATION, hashOn } from './names.ts';

/** The data that the set's ConfigMap should have, or nothing if it is right. Only a new hash changes the text. */
export function planData(
  set: YurtStaticSet,
  hash: string,
  found: ConfigMap | undefined,
): Record<string, string> | undefined {
  const key = set.spec?.staticPodManifest ?? '';
  const entries = found && hashOn(found) === hash ? Object.entries(found.data ?? {}) : [];
  // The node takes whichever key it sees first for the file's name.
  if (entries.length === 1 && entries[0]?.[0] === key && !found?.binaryData) return undefined;

  // After a rename the Go manager leaves the old key beside the new one, with an older template.
  const current = entries.filter(([, text]) => text.includes(HASH_ANNOTATION) && text.includes(hash));
  const candidates = current.length > 0 ? current : entries;
  const [, text] = candidates.find(([name]) => name === key) ?? candidates[0] ?? [];
  return { [key]: text ?? renderManifest(set, hash) };
}
