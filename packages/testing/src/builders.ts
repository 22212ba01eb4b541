import type { DaemonSet, Draft, Node, ObjectMeta, Pod, PodTemplate } from '@yurt/kube';

type PodSpec = NonNullable<Pod['spec']>;
type DaemonSetSpec = NonNullable<DaemonSet['spec']>;

/** The fields of `metadata` go at the top level. */
type Named = Partial<ObjectMeta> & { readonly name: string };

export interface PodFields extends Named {
  readonly image?: string;
  readonly nodeName?: string;
  readonly spec?: Partial<PodSpec>;
}

export interface DaemonSetFields extends Named {
  readonly image?: string;
  readonly nodeSelector?: Readonly<Record<string, string>>;
  readonly podSpec?: Partial<PodSpec>;
  readonly spec?: Partial<DaemonSetSpec>;
}

export interface NodeFields extends Named {
  readonly spec?: Node['spec'];
  readonly status?: Node['status'];
}

/** It has one container, `main`. */
export function pod({ image = 'app:v1', nodeName, spec, ...metadata }: PodFields): Draft<Pod> {
  return { metadata, spec: { containers: [{ name: 'main', image }], nodeName, ...spec } };
}

/** Its strategy is `OnDelete`, and its pods have the label `app: <name>` and one container, `main`. */
export function daemonSet({ image, nodeSelector, podSpec, spec, ...metadata }: DaemonSetFields): Draft<DaemonSet> {
  const labels = { app: metadata.name };
  const template: PodTemplate = {
    metadata: { labels },
    spec: pod({ name: metadata.name, image, spec: { nodeSelector, ...podSpec } }).spec,
  };
  return {
    metadata,
    spec: { selector: { matchLabels: labels }, updateStrategy: { type: 'OnDelete' }, template, ...spec },
  };
}

/** It has the labels that a kubelet gives its node. */
export function node({ spec, status, ...metadata }: NodeFields): Draft<Node> {
  const labels = {
    'kubernetes.io/hostname': metadata.name,
    'kubernetes.io/os': 'linux',
    'kubernetes.io/arch': 'amd64',
    ...metadata.labels,
  };
  return { metadata: { ...metadata, labels }, spec, status };
}
