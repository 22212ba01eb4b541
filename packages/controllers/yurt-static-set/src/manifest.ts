import type { YurtStaticSet } from '@yurt/apis';
import { isRecord, type PodTemplate } from '@yurt/kube';
import { sameContent } from '@yurt/normal-form';
import { parse, stringify, type ScalarTag } from 'yaml';
import { HASH_ANNOTATION } from './names.ts';
import { templateOf } from './template.ts';

// The kubelet reads YAML 1.1 with Go's number syntax. It has more numbers and more line breaks than our library knows.
const GO_NUMBER = /^[-+]?(0[box][-+]?[\da-f]+|[\d.]+(e[-+]?\d+)?)$/i;
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\ufeff\ufffe\uffff]/gu;

/** Strings that are only safe between double quotes, on one line. */
const quotedString: ScalarTag = {
  tag: 'tag:yaml.org,2002:str',
  default: true,
  identify: (value) =>
    typeof value === 'string' &&
    (value === '<<' || GO_NUMBER.test(value.replaceAll('_', '')) || value.search(UNPRINTABLE) >= 0),
  resolve: (text) => text,
  stringify: ({ value }) =>
    JSON.stringify(value).replaceAll(UNPRINTABLE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`),
};

/** The file that a node gets. No line is folded, because `yurtadm join` edits an argument as plain text. */
export function renderManifest(set: YurtStaticSet, hash: string): string {
  return stringify(
    { apiVersion: 'v1', kind: 'Pod', ...podOf(set, hash), status: {} },
    {
      version: '1.1',
      customTags: (tags) => [
        quotedString,
        ...tags.filter((tag) => typeof tag === 'string' || !tag.tag.endsWith(':merge')),
      ],
      aliasDuplicateObjects: false,
      indentSeq: false,
      lineWidth: 0,
      sortMapEntries: true,
    },
  );
}

/** Whether a manifest has the content of the set's template, whichever hash it carries. */
export function manifestMatches(set: YurtStaticSet, text: string): boolean {
  const { metadata, spec } = parseManifest(text);
  if (!isRecord(metadata)) return false;
  const annotations = { ...(isRecord(metadata.annotations) && metadata.annotations), [HASH_ANNOTATION]: 'any' };
  return sameContent('PodTemplate', { metadata: { ...metadata, annotations }, spec }, podOf(set, 'any'));
}

/** The node finds its pod by the set's name and namespace, and waits for it to show the hash. */
function podOf(set: YurtStaticSet, hash: string): PodTemplate {
  const { metadata, spec } = templateOf(set);
  const { name, namespace } = set.metadata;
  const annotations = { ...metadata?.annotations, [HASH_ANNOTATION]: hash };
  return { metadata: { ...metadata, name, namespace, annotations }, spec };
}

function parseManifest(text: string): Record<string, unknown> {
  try {
    const parsed: unknown = parse(text, { logLevel: 'error' });
    return isRecord(parsed) ? parsed : {};
  } catch {
    return {};
  }
}
