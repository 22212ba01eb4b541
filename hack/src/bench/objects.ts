import { createHash } from 'node:crypto';
import type { Draft, Pod } from '@yurt/kube';
import type { NodeFields } from '@yurt/testing';

const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

export const nodeName = (index: number): string => `edge-${String(index).padStart(6, '0')}`;

/** A node as a kubelet registers it, with 25 images. Ten nodes make a site. */
export function realisticNode(index: number): NodeFields {
  const images = Array.from({ length: 25 }, (_, image) => {
    const name = `registry.example.com/retail/service-${image}`;
    return { names: [`${name}@sha256:${digest(name)}`, `${name}:1.${image}.0`], sizeBytes: 20_000_000 + image };
  });
  return {
    name: nodeName(index),
    labels: {
      'beta.kubernetes.io/arch': 'amd64',
      'beta.kubernetes.io/os': 'linux',
      'openyurt.io/is-edge-worker': 'true',
      'apps.openyurt.io/nodepool': `site-${Math.floor(index / 10)}`,
    },
    annotations: {
      'node.alpha.kubernetes.io/ttl': '0',
      'volumes.kubernetes.io/controller-managed-attach-detach': 'true',
    },
    status: { images },
  };
}

/** What differs from pod to pod. Each text has the same length in every pod. */
export interface PodTraits {
  readonly name: string;
  readonly namespace: string;
  readonly uid: string;
  readonly app: string;
  readonly ownerUid: string;
  readonly nodeName: string;
  readonly ip: string;
  readonly containerId: string;
  readonly startedAt: number;
}

const uidOf = (text: string): string => digest(text).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');

export const NAMESPACES: readonly string[] = Array.from({ length: 10 }, (_, index) => `retail-team-${index}`);

/** The pod in this slot of this node. A ReplicaSet has a pod on each of 100 nodes. */
export function podTraits(node: number, slot: number): PodTraits {
  const id = `${node}/${slot}`;
  const app = `app-${digest(`${Math.floor(node / 100)}/${slot}`).slice(0, 8)}`;
  return {
    name: `${app}-7c9d6f5b84-${digest(id).slice(0, 8)}`,
    namespace: NAMESPACES[slot % NAMESPACES.length] ?? '',
    uid: uidOf(id),
    app,
    ownerUid: uidOf(app),
    nodeName: nodeName(node),
    ip: `10.${100 + (node >> 7)}.${100 + (node & 127)}.${100 + slot}`,
    containerId: digest(`container ${id}`),
    startedAt: 1_750_000_000 + node * 977 + slot * 31,
  };
}

/** A Deployment's pod. With its status and managedFields it comes to between 4 and 5 kB of JSON. */
export function realisticPod({ name, namespace, app, ownerUid, nodeName }: PodTraits): Draft<Pod> {
  return {
    metadata: {
      name,
      namespace,
      generateName: `${app}-7c9d6f5b84-`,
      labels: { app, 'pod-template-hash': '7c9d6f5b84' },
      ownerReferences: [
        {
          apiVersion: 'apps/v1',
          kind: 'ReplicaSet',
          name: `${app}-7c9d6f5b84`,
          uid: ownerUid,
          controller: true,
          blockOwnerDeletion: true,
        },
      ],
    },
    spec: {
      nodeName,
      containers: [
        {
          name: 'main',
          image: 'registry.example.com/retail/service-1:1.1.0',
          resources: { requests: { cpu: '50m', memory: '64Mi' } },
        },
      ],
    },
  };
}

export function realisticStatus({ ip, containerId, startedAt }: PodTraits): Pod['status'] {
  const time = new Date(startedAt * 1000).toISOString().replace('.000', '');
  const types = ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'];
  const image = 'registry.example.com/retail/service-1';
  return {
    phase: 'Running',
    startTime: time,
    hostIP: '192.0.2.10',
    podIP: ip,
    podIPs: [{ ip }],
    conditions: types.map((type) => ({ type, status: 'True', lastTransitionTime: time })),
    containerStatuses: [
      {
        name: 'main',
        ready: true,
        started: true,
        restartCount: 0,
        image: `${image}:1.1.0`,
        imageID: `${image}@sha256:${digest(image)}`,
        containerID: `containerd://${containerId}`,
        state: { running: { startedAt: time } },
      },
    ],
  };
}
