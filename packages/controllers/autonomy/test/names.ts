export const DURATION = 'node.openyurt.io/autonomy-duration';
export const EDGE = { 'openyurt.io/is-edge-worker': 'true' };
export const NOT_READY = 'node.kubernetes.io/not-ready';
export const UNREACHABLE = 'node.kubernetes.io/unreachable';
export const SAVED_NOT_READY = 'apps.openyurt.io/original-not-ready-toleration-duration';
export const SAVED_UNREACHABLE = 'apps.openyurt.io/original-unreachable-toleration-duration';
export const SAVED_DEFAULTS = { [SAVED_NOT_READY]: '300', [SAVED_UNREACHABLE]: '300' };

export const tolerate = (key, tolerationSeconds?, effect = 'NoExecute') => ({
  key,
  operator: 'Exists',
  effect,
  tolerationSeconds,
});
export const tolerateBoth = (seconds?) => [tolerate(NOT_READY, seconds), tolerate(UNREACHABLE, seconds)];
