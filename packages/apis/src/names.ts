/** On a DaemonSet. */
export const UPDATE_STRATEGY_ANNOTATION = 'apps.openyurt.io/update-strategy';
export const MAX_UNAVAILABLE_ANNOTATION = 'apps.openyurt.io/max-unavailable';

/** Our own, on a DaemonSet. A window may also be on a Node or a NodePool, and the manager writes the state. */
export const ROLLOUT_ANNOTATIONS = {
  paused: 'yurt-manager/paused',
  maxFailures: 'yurt-manager/max-failures',
  progressDeadline: 'yurt-manager/progress-deadline',
  soak: 'yurt-manager/soak',
  onFailure: 'yurt-manager/on-failure',
  waves: 'yurt-manager/waves',
  maxUnavailablePerPool: 'yurt-manager/max-unavailable-per-pool',
  prePull: 'yurt-manager/pre-pull',
  maxPulls: 'yurt-manager/max-pulls',
  window: 'yurt-manager/window',
  ignoreWindows: 'yurt-manager/ignore-windows',
  state: 'yurt-manager/rollout-state',
} as const;

/** On an outdated pod of a rolling update: whether the next version's images are on its node. */
export const PRE_PULLED = 'yurt-manager/PrePulled';

/** On a pod in OTA mode: whether a newer template is waiting, and whether its images are on the node. */
export const POD_NEED_UPGRADE = 'PodNeedUpgrade';
export const POD_IMAGE_READY = 'PodImageReady';
/** The reason of `PodNeedUpgrade=False` on a pod that is outdated all the same. */
export const UPDATE_WITHHELD = 'Withheld';
export const OTA_CONDITIONS: readonly string[] = [POD_NEED_UPGRADE, POD_IMAGE_READY];

/** On a Node: `true` if it is at the edge rather than in the cloud, and the pool that it belongs to. */
export const EDGE_WORKER_LABEL = 'openyurt.io/is-edge-worker';
export const NODE_POOL_LABEL = 'apps.openyurt.io/nodepool';

/** On a NodePool and its NodeBuckets. YurtHub finds both by it. */
export const POOL_NAME_LABEL = 'openyurt.io/pool-name';
/** On a NodePool: its type in lower case. */
export const POOL_TYPE_LABEL = 'nodepool.openyurt.io/type';
/** On a Node: an older way to ask for a pool, which admission copies into the pool label. */
export const DESIRED_NODE_POOL_LABEL = 'apps.openyurt.io/desired-nodepool';
/** On a Node: the labels, annotations and taints that it last got from a pool, as JSON. */
export const PREVIOUS_ATTRIBUTES_ANNOTATION = 'nodepool.openyurt.io/previous-attributes';

/** On a Node: a Go duration for which its pods outlive an outage. */
export const AUTONOMY_DURATION_ANNOTATION = 'node.openyurt.io/autonomy-duration';
/** Deprecated. Exactly `true` means autonomy without limit. */
export const LEGACY_AUTONOMY_ANNOTATIONS: readonly string[] = [
  'node.beta.openyurt.io/autonomy',
  'apps.openyurt.io/binding',
];

export const NOT_READY_TAINT = 'node.kubernetes.io/not-ready';
export const UNREACHABLE_TAINT = 'node.kubernetes.io/unreachable';

/** On a pod, by taint key: where its own `tolerationSeconds` is kept while its node is autonomous. */
export const ORIGINAL_TOLERATION_ANNOTATIONS = {
  [NOT_READY_TAINT]: 'apps.openyurt.io/original-not-ready-toleration-duration',
  [UNREACHABLE_TAINT]: 'apps.openyurt.io/original-unreachable-toleration-duration',
} as const;

/** On the API server's copy of a static pod. */
export const MIRROR_POD_ANNOTATION = 'kubernetes.io/config.mirror';
/** On a pod: where its kubelet got it from. Anything but `api` means a static pod. */
export const CONFIG_SOURCE_ANNOTATION = 'kubernetes.io/config.source';
/** On a YurtStaticSet's ConfigMap, manifest, pods and workers: the version of its template. */
export const STATIC_POD_HASH_ANNOTATION = 'openyurt.io/static-pod-hash';

/** On a pod: exactly `true` keeps it off nodes that carry the label below with the value `true`. */
export const EXCLUDE_HOST_NETWORK_POOL_ANNOTATION = 'apps.openyurt.io/exclude-host-network-pool';
export const HOST_NETWORK_LABEL = 'nodepool.openyurt.io/hostnetwork';
