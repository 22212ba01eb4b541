/** On a DaemonSet. */
export const UPDATE_STRATEGY_ANNOTATION = 'apps.openyurt.io/update-strategy';
export const MAX_UNAVAILABLE_ANNOTATION = 'apps.openyurt.io/max-unavailable';

/** On a pod in OTA mode: whether a newer template is waiting, and whether its images are on the node. */
export const POD_NEED_UPGRADE = 'PodNeedUpgrade';
export const POD_IMAGE_READY = 'PodImageReady';
export const OTA_CONDITIONS: readonly string[] = [POD_NEED_UPGRADE, POD_IMAGE_READY];
