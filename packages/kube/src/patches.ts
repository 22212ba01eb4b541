import type { KubeObject, ObjectMeta } from './objects.ts';

export interface Patch {
  readonly contentType: string;
  readonly body: object;
}

export interface JsonPatchOperation {
  readonly op: 'add' | 'remove' | 'replace' | 'test';
  readonly path: string;
  readonly value?: unknown;
}

export interface PatchBody {
  readonly metadata?: object;
  readonly [field: string]: unknown;
}

/** Objects merge, lists are replaced, and `null` removes a field. */
export const mergePatch = (body: PatchBody): Patch => ({ contentType: 'application/merge-patch+json', body });

/** Like a merge patch, but lists such as conditions merge by key. Built-in kinds only. */
export const strategicPatch = (body: PatchBody): Patch => ({
  contentType: 'application/strategic-merge-patch+json',
  body,
});

export const jsonPatch = (operations: readonly JsonPatchOperation[]): Patch => ({
  contentType: 'application/json-patch+json',
  body: operations,
});

/** Server-side apply. The body is the whole intent, with `apiVersion` and `kind`. */
export const applyPatch = (body: PatchBody): Patch => ({ contentType: 'application/apply-patch+yaml', body });

/** Makes a merge or strategic patch fail with a conflict if `read` has changed since it was read. */
export function ifUnchanged(read: KubeObject, body: PatchBody): PatchBody {
  return { ...body, metadata: { ...body.metadata, resourceVersion: read.metadata.resourceVersion } };
}

/** Makes a JSON patch fail if `read` was replaced or its spec has changed. Unlike `ifUnchanged`, a new status passes. */
export function sameSpecTests({ metadata }: { readonly metadata: Partial<ObjectMeta> }): JsonPatchOperation[] {
  return [
    { op: 'test', path: '/metadata/uid', value: metadata.uid },
    { op: 'test', path: '/metadata/generation', value: metadata.generation },
  ];
}

/** Where a JSON patch finds an annotation. No valid name holds a `~`. */
export function annotationPath(name: string): string {
  return `/metadata/annotations/${name.replaceAll('/', '~1')}`;
}
