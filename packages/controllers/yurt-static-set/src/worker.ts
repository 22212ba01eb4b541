import { createHash } from 'node:crypto';
import { YurtStaticSets, type YurtStaticSet } from '@yurt/apis';
import type { Draft, Pod } from '@yurt/kube';
import { configMapNameOf, HASH_ANNOTATION } from './names.ts';

const MANIFESTS = '/etc/kubernetes/manifests/';
const MAX_NAME_LENGTH = 253;

export interface Assignment {
  readonly set: YurtStaticSet;
  readonly node: string;
  readonly hash: string;
  readonly image: string;
}

/** The privileged pod that replaces a node's manifest. The set must be free of problems: a shell reads its text. */
export function workerFor({ set, node, hash, image }: Assignment): Draft<Pod> {
  const { name, namespace, uid } = set.metadata;
  const { apiVersion, kind } = YurtStaticSets;
  const command = [
    '/usr/local/bin/node-servant static-pod-upgrade',
    `--name=${name}-${node}`,
    `--namespace=${namespace}`,
    `--manifest=${set.spec?.staticPodManifest}`,
    `--hash=${hash}`,
    '--mode=AdvancedRollingUpdate',
  ];
  return {
    metadata: {
      name: workerNameOf(name, node, hash),
      namespace,
      annotations: { [HASH_ANNOTATION]: hash },
      ownerReferences: [{ apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true }],
    },
    spec: {
      nodeName: node,
      hostPID: true,
      hostNetwork: true,
      restartPolicy: 'Never',
      containers: [
        {
          name: 'upgrade-worker',
          image,
          imagePullPolicy: 'IfNotPresent',
          securityContext: { privileged: true },
          command: ['/bin/sh', '-c'],
          args: [command.join(' ')],
          volumeMounts: [
            { name: 'hostpath', mountPath: MANIFESTS },
            { name: 'configmap', mountPath: '/data' },
          ],
        },
      ],
      volumes: [
        { name: 'hostpath', hostPath: { path: MANIFESTS } },
        { name: 'configmap', configMap: { name: configMapNameOf(set) } },
      ],
    },
  };
}

/** A name that would be too long is cut, and a digest keeps it apart from those of other nodes. */
function workerNameOf(set: string, node: string, hash: string): string {
  const stem = `yss-upgrade-worker-${set}-${node}`;
  if (stem.length + 1 + hash.length <= MAX_NAME_LENGTH) return `${stem}-${hash}`;
  const suffix = `-${createHash('sha256').update(`${set}/${node}`).digest('hex').slice(0, 16)}-${hash}`;
  return stem.slice(0, MAX_NAME_LENGTH - suffix.length).replace(/\.$/, '') + suffix;
}
