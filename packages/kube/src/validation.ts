// Kubernetes' rules for names, labels and annotations. Each check says what is wrong, or nothing if all is well.
import type { StringMap } from './objects.ts';

export const MAX_LABEL_LENGTH = 63;
const MAX_SUBDOMAIN_LENGTH = 253;
const MAX_ANNOTATION_BYTES = 256 * 1024;
const SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const WORD = /^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/;

/** The rule for the names of most objects. */
export function subdomainProblem(name: string): string | undefined {
  if (name.length > MAX_SUBDOMAIN_LENGTH) return `must have at most ${MAX_SUBDOMAIN_LENGTH} characters`;
  if (SUBDOMAIN.test(name)) return undefined;
  return 'must be lower-case letters, digits, "-" and ".", and each part must begin and end with a letter or digit';
}

/** The rule for the keys of labels and taints: `NAME` or `PREFIX/NAME`. */
export function qualifiedNameProblem(key: string): string | undefined {
  const slash = key.indexOf('/');
  if (slash < 0) return wordProblem(key);
  const ofPrefix = subdomainProblem(key.slice(0, slash));
  if (ofPrefix) return `has a prefix that ${ofPrefix}`;
  const ofName = wordProblem(key.slice(slash + 1));
  return ofName && `has a name after its prefix that ${ofName}`;
}

export function labelValueProblem(value: string): string | undefined {
  return value === '' ? undefined : wordProblem(value);
}

export function labelsProblem(labels: StringMap = {}): string | undefined {
  for (const [key, value = ''] of Object.entries(labels)) {
    const ofKey = qualifiedNameProblem(key);
    if (ofKey) return `the key ${quoted(key)} ${ofKey}`;
    const ofValue = labelValueProblem(value);
    if (ofValue) return `the value of ${quoted(key)} ${ofValue}`;
  }
  return undefined;
}

export function annotationsProblem(annotations: StringMap = {}): string | undefined {
  let bytes = 0;
  for (const [key, value = ''] of Object.entries(annotations)) {
    const ofKey = qualifiedNameProblem(key.toLowerCase());
    if (ofKey) return `the key ${quoted(key)} ${ofKey}`;
    bytes += Buffer.byteLength(key) + Buffer.byteLength(value);
  }
  return bytes > MAX_ANNOTATION_BYTES ? `keys and values must total at most ${MAX_ANNOTATION_BYTES} bytes` : undefined;
}

function wordProblem(word: string): string | undefined {
  if (word.length > MAX_LABEL_LENGTH) return `must have at most ${MAX_LABEL_LENGTH} characters`;
  if (WORD.test(word)) return undefined;
  return 'must be letters, digits, "-", "_" and ".", and begin and end with a letter or digit';
}

function quoted(key: string): string {
  return JSON.stringify(key.slice(0, MAX_SUBDOMAIN_LENGTH + 1 + MAX_LABEL_LENGTH));
}
