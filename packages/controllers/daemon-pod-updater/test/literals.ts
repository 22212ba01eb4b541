import { historyOf } from '@yurt/revisions';

export const NOW = Date.parse('2030-01-01T00:00:00Z');
export const STRATEGY = 'apps.openyurt.io/update-strategy';
export const BUDGET = 'apps.openyurt.io/max-unavailable';

const ownerReferences = [{ kind: 'DaemonSet', name: 'agent', uid: 'ds', controller: true }];
const templateOf = (image) => ({ spec: { containers: [{ image }] } });

export const secondsAgo = (seconds) => new Date(NOW - seconds * 1000).toISOString();

/** Its revisions are named after their images, which are `v1`, `v2` and so on. */
export function daemonSet({ strategy = 'AdvancedRollingUpdate', budget, image = 'v2', spec = {}, status = {} } = {}) {
  return {
    metadata: { name: 'agent', uid: 'ds', generation: 2, annotations: { [STRATEGY]: strategy, [BUDGET]: budget } },
    spec: { selector: {}, updateStrategy: { type: 'OnDelete' }, template: templateOf(image), ...spec },
    status: { observedGeneration: 2, ...status },
  };
}

export function revision(image) {
  return {
    metadata: { name: image, labels: { 'controller-revision-hash': image }, ownerReferences },
    revision: 1,
    data: { spec: { template: templateOf(image) } },
  };
}

export function pod(
  node,
  { image = 'v1', ready = true, working = ready, since = secondsAgo(3600), metadata = {}, conditions = [] } = {},
) {
  const labels = { 'controller-revision-hash': image };
  return {
    metadata: { name: node, uid: node, resourceVersion: '1', labels, ownerReferences, ...metadata },
    spec: { nodeName: node },
    status: {
      conditions: [
        { type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: since },
        { type: 'ContainersReady', status: working ? 'True' : 'False' },
        ...conditions,
      ],
    },
  };
}

export function node(ready = 'True', tainted = false) {
  return {
    metadata: {},
    spec: { taints: tainted ? [{ key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' }] : [] },
    status: { conditions: [{ type: 'Ready', status: ready }] },
  };
}

export const names = (count, prefix = 'n') =>
  Array.from({ length: count }, (_, index) => prefix + String(index).padStart(3, '0'));

/** Every node is ready unless `nodes` says otherwise. */
export function fleet(pods, { nodes = {}, revisions = ['v1', 'v2', 'v3'], deletions = {}, ...options } = {}) {
  const subject = daemonSet(options);
  return {
    daemonSet: subject,
    history: historyOf(subject, revisions.map(revision)),
    pods,
    nodes: { get: (name) => (name in nodes ? nodes[name] : node()) },
    now: NOW,
    deletions: new Map(Object.entries(deletions)),
  };
}
