export const condition = (type, status, version, reason?) => ({
  type,
  status,
  reason,
  message: `controllerrevision: ${version}`,
});
export const offered = (version = 'v2') => condition('PodNeedUpgrade', 'True', version);
export const requested = (version = 'v2') => condition('PodImageReady', 'False', version);
export const pulled = (version = 'v2') => condition('PodImageReady', 'True', version, 'PullImageSuccess');
export const FAILED = {
  type: 'PodImageReady',
  status: 'False',
  reason: 'PullImageFail',
  message: 'pull image job image-pre-pull-agent-x-v2 failed',
};

export const owner = (kind, controller = true) => ({ kind, name: 'agent', uid: 'owner-uid', controller });

export const podWith = (conditions, metadata = {}, spec = {}) => ({
  metadata: {
    name: 'agent-x',
    namespace: 'shop',
    uid: 'pod-uid',
    resourceVersion: '7',
    ownerReferences: [owner('DaemonSet')],
    ...metadata,
  },
  spec: { nodeName: 'n1', ...spec },
  status: { conditions },
});

export const TERMINATING = { deletionTimestamp: '2030-01-01T00:00:00Z' };
