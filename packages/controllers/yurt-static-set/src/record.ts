import { isRecord, parseJson } from '@yurt/kube';

/**
 * The Go manager's hash of a template cannot be computed here. So that a take-over restarts nothing, a set remembers
 * the hash that it came with, and which template that hash stands for.
 */
export interface HashRecord {
  readonly inherited?: string;
  /** Our own hash of the template that `inherited` stands for. */
  readonly template?: string;
}

export const RECORD_ANNOTATION = 'yurt-manager/inherited-hash';

/** Says that the template was written under this manager, so that no hash found beside it is taken on trust. */
export const EMPTY_RECORD = '{}';

/** The Go manager's hashes are shorter than ours. Only text of this form is ever inherited. */
export function isUpstreamHash(hash: unknown): hash is string {
  return typeof hash === 'string' && /^[4-9bcdf]{1,10}$/.test(hash);
}

export function formatRecord({ inherited, template }: HashRecord): string {
  return JSON.stringify({ inherited, template });
}

/** Nothing if the text is not a record. */
export function parseRecord(text: string): HashRecord | undefined {
  const parsed = parseJson(text);
  if (!isRecord(parsed)) return undefined;
  const { inherited, template } = parsed;
  if (inherited === undefined && template === undefined) return {};
  return isUpstreamHash(inherited) && typeof template === 'string' ? { inherited, template } : undefined;
}
