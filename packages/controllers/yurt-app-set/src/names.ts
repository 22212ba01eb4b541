export const CONTROLLER_NAME = 'yurt-app-set-controller';

/** On workloads and revisions: the name of their set. */
export const SET_LABEL = 'apps.openyurt.io/ref-yurtappset';
/** On workloads, their selectors and their pods. */
export const POOL_LABEL = 'apps.openyurt.io/pool-name';
/** On workloads and their pods. Despite its key, it holds the revision's whole name. */
export const REVISION_LABEL = 'apps.openyurt.io/controller-revision-hash';
/** On revisions. */
export const HASH_LABEL = 'controller.kubernetes.io/hash';

export const POOL_ANNOTATION = 'apps.openyurt.io/ref-nodepool';
/** On workloads: `REVISION:0,2`, the entries of `workloadTweaks` that went into it. */
export const TWEAKS_ANNOTATION = 'yurt-manager/applied-tweaks';
