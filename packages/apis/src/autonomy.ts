import { parseDuration } from '@yurt/kube';
import { AUTONOMY_DURATION_ANNOTATION, EDGE_WORKER_LABEL, LEGACY_AUTONOMY_ANNOTATIONS } from './names.ts';
import type { CachedNode } from './nodes.ts';

/** How long a node's pods outlive an outage. */
export type Autonomy =
  | { readonly kind: 'none' }
  /** The duration does not parse. The node is protected, but its pods are evicted as usual. */
  | { readonly kind: 'invalid'; readonly text: string }
  | { readonly kind: 'limited'; readonly seconds: number }
  | { readonly kind: 'unlimited' };

export function autonomyOf({ metadata: { annotations = {} } }: CachedNode): Autonomy {
  if (LEGACY_AUTONOMY_ANNOTATIONS.some((name) => annotations[name] === 'true')) return { kind: 'unlimited' };
  const text = annotations[AUTONOMY_DURATION_ANNOTATION];
  if (!text) return { kind: 'none' };
  const ms = parseDuration(text);
  if (ms === undefined) return { kind: 'invalid', text };
  // Rounding down to 0 would evict at once, the opposite of what a duration of 0 means.
  return ms > 0 ? { kind: 'limited', seconds: Math.max(1, Math.floor(ms / 1000)) } : { kind: 'unlimited' };
}

/** Whether a node's pods stay in service while it is silent. A node that does not exist is not protected. */
export function isProtected(node: CachedNode | undefined): boolean {
  return node !== undefined && autonomyOf(node).kind !== 'none';
}

export function isEdgeNode(node: CachedNode): boolean {
  return node.metadata.labels?.[EDGE_WORKER_LABEL] === 'true';
}
