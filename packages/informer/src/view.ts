import type { KubeObject, Resource, Scope } from '@yurt/kube';
import type { Message } from '@yurt/kube/protobuf';

/** Economies for a kind with many objects, or many changes. */
export interface Economies {
  /** Changes may be this late, so that they wake the process less often. */
  readonly batchMs?: number;
  /** Lists come from the API server's watch cache, as changes do anyway, instead of from etcd. */
  readonly listFromWatchCache?: boolean;
  /** Lists come as protobuf, of which only these fields are read. They must cover all that the subset reads. */
  readonly protobuf?: Message<KubeObject>;
}

/** The part of a resource that is cached: which objects, and which of their fields. */
export interface View<T extends KubeObject = KubeObject> extends Scope, Economies {
  readonly resource: Resource;
  readonly subset: (object: KubeObject) => T;
}

/** Something to cache. A bare resource stands for all of its objects, whole. */
export type Source<T extends KubeObject = KubeObject> = Resource<T> | View<T>;

export function defineView<Whole extends KubeObject, T extends KubeObject = Whole>(
  resource: Resource<Whole>,
  options: Scope & Economies & { readonly subset?: (object: Whole) => T },
): View<T> {
  return { ...options, resource, subset: (options.subset ?? withoutManagedFields) as View<T>['subset'] };
}

export function viewOf<T extends KubeObject>(source: Source<T>): View<T> {
  return 'resource' in source ? source : defineView(source, {});
}

// They are often half of an object, and no controller reads them.
function withoutManagedFields(object: KubeObject): KubeObject {
  const { managedFields: _, ...metadata } = object.metadata as KubeObject['metadata'] & { managedFields?: unknown };
  return { ...object, metadata };
}
