import { historyOf } from '@yurt/revisions';

export const STRATEGY = 'apps.openyurt.io/update-strategy';
export const BUDGET = 'apps.openyurt.io/max-unavailable';
export const NOW = Date.parse('2030-01-01T00:00:00Z');

const ownerReferences = [{ kind: 'DaemonSet', name: 'agent', uid: 'ds', controller: true }];
const templateOf = (image) => ({ spec: { containers: [{ name: 'main', image }] } });

/** Its hash is its image. */
export const revision = (number, image = `v${number}`, template = templateOf(image)) => ({
  metadata: { name: `agent-${number}`, labels: { 'controller-revision-hash': image }, ownerReferences },
  revision: number,
  data: { spec: { template: { $patch: 'replace', ...template } } },
});

export const pod = (nodeName, image, { ready = true, waiting, conditions = [], metadata } = {}) => ({
  metadata: { name: `agent-${nodeName}`, labels: { 'controller-revision-hash': image }, ownerReferences, ...metadata },
  spec: { nodeName },
  status: {
    conditions: [
      { type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: '2030-01-01T00:00:00Z' },
      ...conditions,
    ],
    containerStatuses: [{ state: { waiting: { reason: waiting } } }],
  },
});

export const node = (ready = 'True', taints = []) => ({
  metadata: {},
  spec: { taints },
  status: { conditions: [{ type: 'Ready', status: ready }] },
});

export const offer = (status = 'True') => ({ type: 'PodNeedUpgrade', status, message: 'controllerrevision: v2' });
export const download = (status, version = 'v2', reason) => ({
  type: 'PodImageReady',
  status,
  reason,
  message: `controllerrevision: ${version}`,
});

/** The present template is `v2`. Nodes named `off…` are offline, and those named `gone…` do not exist. */
export function fleet(pods, options = {}) {
  const { type = 'OnDelete', annotations = { [STRATEGY]: 'AdvancedRollingUpdate', [BUDGET]: '1' } } = options;
  const { revisions = [revision(1), revision(2)], spec, status } = options;
  const daemonSet = {
    metadata: { name: 'agent', uid: 'ds', generation: 2, annotations },
    spec: { selector: {}, updateStrategy: { type }, template: templateOf('v2'), ...spec },
    status: { observedGeneration: 2, ...status },
  };
  const get = (name) => (name.startsWith('gone') ? undefined : node(name.startsWith('off') ? 'Unknown' : 'True'));
  return { daemonSet, history: historyOf(daemonSet, revisions), pods, nodes: { get }, now: NOW };
}
