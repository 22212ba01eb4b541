// What the Go manager leaves behind. Built from its documented formats, not captured from a running one.

export const RELEASES = ['v1.6', 'v1.7'];
export const UPSTREAM_HASH = '5d8f7c9b64';
export const OLDER_UPSTREAM_HASH = '7bc4f96d85';

const HASH = 'openyurt.io/static-pod-hash';

/** As stored after its webhook. Up to v1.6 the template has `creationTimestamp: null`. */
export function upstreamSet(release, namespace, name = 'yurt-hub') {
  const container = {
    command: ['yurthub', '--v=2', '--server-addr=https://127.0.0.1:6443'],
    image: 'openyurt/yurthub:v1',
    imagePullPolicy: 'Always',
    name: 'yurt-hub',
    resources: { requests: { cpu: '500m' } },
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
    volumeMounts: [{ mountPath: '/var/lib/yurthub', name: 'hub-dir' }],
  };
  return {
    apiVersion: 'apps.openyurt.io/v1alpha1',
    kind: 'YurtStaticSet',
    metadata: { name, namespace },
    spec: {
      revisionHistoryLimit: 10,
      staticPodManifest: 'yurthub',
      template: {
        metadata: {
          ...(release === 'v1.6' && { creationTimestamp: null }),
          labels: { 'k8s-app': name },
          name,
          namespace,
        },
        spec: {
          containers: [container],
          dnsPolicy: 'ClusterFirst',
          restartPolicy: 'Always',
          schedulerName: 'default-scheduler',
          securityContext: {},
          terminationGracePeriodSeconds: 30,
          volumes: [{ hostPath: { path: '/var/lib/yurthub', type: '' }, name: 'hub-dir' }],
        },
      },
      upgradeStrategy: { maxUnavailable: '10%', type: 'AdvancedRollingUpdate' },
    },
  };
}

/** It never sets `observedGeneration`. */
export function upstreamStatus(total, upgraded = total) {
  return { observedGeneration: 0, readyNumber: total, totalNumber: total, upgradedNumber: upgraded };
}

export function upstreamConfigMap(release, namespace, name = 'yurt-hub', hash = UPSTREAM_HASH) {
  const manifest = `apiVersion: v1
kind: Pod
metadata:
  annotations:
    ${HASH}: ${hash}
${release === 'v1.6' ? '  creationTimestamp: null\n' : ''}  labels:
    k8s-app: ${name}
  name: ${name}
  namespace: ${namespace}
spec:
  containers:
  - command:
    - yurthub
    - --v=2
    - --server-addr=https://127.0.0.1:6443
    image: openyurt/yurthub:v1
    imagePullPolicy: Always
    name: yurt-hub
    resources:
      requests:
        cpu: 500m
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/lib/yurthub
      name: hub-dir
  dnsPolicy: ClusterFirst
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  terminationGracePeriodSeconds: 30
  volumes:
  - hostPath:
      path: /var/lib/yurthub
      type: ""
    name: hub-dir
status: {}
`;
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `yurt-static-set-${name}`, namespace, annotations: { [HASH]: hash } },
    data: { yurthub: manifest },
  };
}

/** As a kubelet creates it from the set's manifest. Without a hash, the file did not come from the ConfigMap. */
export function mirrorPod(set, node, hash) {
  const { name, namespace } = set.metadata;
  const { metadata, spec } = set.spec.template;
  const annotations = {
    'kubernetes.io/config.mirror': 'digest',
    'kubernetes.io/config.source': 'file',
    ...(hash && { [HASH]: hash }),
  };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `${name}-${node}`, namespace, labels: metadata?.labels, annotations },
    spec: { ...spec, nodeName: node, tolerations: [{ effect: 'NoExecute', operator: 'Exists' }] },
  };
}
