const podSpec = (image) => ({ containers: [{ name: 'main', image }] });

/** A YurtAppSet's `spec.workload`. */
export function workloadWith(image, workloadTweaks, field = 'deploymentTemplate') {
  const labels = { app: 'web' };
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: podSpec(image) } };
  return { workloadTemplate: { [field]: { spec } }, ...(workloadTweaks && { workloadTweaks }) };
}

export const staticSet = (
  image,
  upgradeStrategy = { type: 'AdvancedRollingUpdate', maxUnavailable: 1 },
  namespace,
) => ({
  metadata: { name: 'hub', namespace },
  spec: { staticPodManifest: 'hub', upgradeStrategy, template: { spec: podSpec(image) } },
});

export const mirrorPod = (nodeName, hash, namespace) => ({
  metadata: {
    name: `hub-${nodeName}`,
    namespace,
    annotations: { 'kubernetes.io/config.source': 'file', 'openyurt.io/static-pod-hash': hash },
  },
  spec: { nodeName, ...podSpec('v1') },
  status: { conditions: [{ type: 'Ready', status: 'True' }] },
});
