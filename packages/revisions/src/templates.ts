import { isRecord, type ControllerRevision } from '@yurt/kube';

/** The pod template that a revision holds, or undefined if its `data` is malformed. */
export function templateOf(revision: ControllerRevision): object | undefined {
  const data: unknown = revision.data;
  const template = isRecord(data) && isRecord(data.spec) ? data.spec.template : undefined;
  return isRecord(template) ? template : undefined;
}

/**
 * Compares meaning, where Kubernetes compares bytes. Key order, `$patch` and null fields are left out,
 * because they differ between Kubernetes versions for one and the same template.
 */
export function equalTemplates(a: object, b: object): boolean {
  return equalValues({ ...a, $patch: null }, { ...b, $patch: null });
}

/** The same text for equal templates and for no others, so that many can be grouped in one pass. */
export function templateKey(template: object): string {
  return JSON.stringify({ ...template, $patch: null }, (_, value: unknown) => {
    if (!isRecord(value)) return value;
    const keys = keysWithValues(value).sort();
    return Object.fromEntries(keys.map((key) => [key, value[key]]));
  });
}

function equalValues(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => equalValues(item, b[index]));
  }
  if (!isRecord(a) || !isRecord(b)) return a === b;
  const keys = keysWithValues(a);
  return (
    keys.length === keysWithValues(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && equalValues(a[key], b[key]))
  );
}

function keysWithValues(object: Record<string, unknown>): string[] {
  return Object.keys(object).filter((key) => object[key] !== null && object[key] !== undefined);
}

/** Our own revisions carry an empty top-level `metadata`, so that they are never byte-equal to Kubernetes'. */
export function isPlaceholder(revision: ControllerRevision): boolean {
  const data: unknown = revision.data;
  return isRecord(data) && isRecord(data.metadata) && Object.keys(data.metadata).length === 0;
}
