import { isPodReady, type CachedNode, type CachedPod } from '@yurt/apis';

/** The labels to set so that `label` says whether all of the node's pods are ready, or nothing if it does. */
export function planLabels(
  node: CachedNode,
  pods: readonly CachedPod[],
  label: string,
): Record<string, string> | undefined {
  const wanted = String(pods.every(isPodReady));
  return node.metadata.labels?.[label] === wanted ? undefined : { [label]: wanted };
}
