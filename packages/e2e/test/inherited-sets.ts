// Sets as a user wrote them, and what OpenYurt's manager made of each. Nothing here calls the product's code.
import { YurtAppSets, YurtStaticSets } from '@yurt/apis';
import { ConfigMaps, ControllerRevisions, Deployments, mergePatch, Pods, StatefulSets } from '@yurt/kube';
import { stringify } from 'yaml';

export const POOL = 'inherited';
export const NODE = 'inherited-1';
export const STATIC_HASH = '5d8f7c9b64';
export const REVISION = 'app-6c5d9f7b84';

const LABELS = { app: 'app' };
const POOL_LABEL = { 'apps.openyurt.io/pool-name': POOL };
const STATUS = { subresource: 'status' };
const WORKLOADS = {
  Deployment: { resource: Deployments, key: 'deploymentTemplate' },
  StatefulSet: { resource: StatefulSets, key: 'statefulSetTemplate' },
};
const CLAIM = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };

const containerWith = (cpu) => ({ name: 'main', image: 'app:v1', resources: { requests: { cpu } } });
/** Up to 1.6, every embedded metadata has a null. */
const embedded = (release, fields = {}) => (release === '1.6' ? { creationTimestamp: null, ...fields } : fields);

/** The user's manifest for a YurtAppSet of Deployments or StatefulSets, or for a YurtStaticSet. */
export function fileOf(kind, namespace, securityContext = {}) {
  const metadata = { name: 'app', namespace };
  const podSpec = { hostNetwork: false, securityContext, containers: [containerWith(0.5)] };
  const template = { metadata: { labels: LABELS }, spec: podSpec };
  if (kind === 'YurtStaticSet') {
    return { apiVersion: YurtStaticSets.apiVersion, kind, metadata, spec: { staticPodManifest: 'app', template } };
  }
  const claims = kind === 'StatefulSet' && { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: CLAIM }] };
  const spec = { replicas: 1, selector: { matchLabels: LABELS }, template, ...claims };
  const workload = { workloadTemplate: { [WORKLOADS[kind].key]: { spec } } };
  return { apiVersion: YurtAppSets.apiVersion, kind: 'YurtAppSet', metadata, spec: { pools: [POOL], workload } };
}

function appliedMetadata(kind, namespace) {
  const file = fileOf(kind, namespace);
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(file) };
  return { ...file.metadata, annotations };
}

/** Stores a settled set with all that belongs to it. No webhook may be registered yet. */
export function inherit(client, { kind, release, namespace }) {
  return kind === 'YurtStaticSet'
    ? inheritStaticSet(client, { release, namespace })
    : inheritAppSet(client, kind, release, namespace);
}

async function inheritAppSet(client, kind, release, namespace) {
  const { resource, key } = WORKLOADS[kind];
  const podSpec = { containers: [containerWith('500m')], securityContext: {} };
  const claim = { metadata: embedded(release, { name: 'data' }), spec: CLAIM, status: {} };
  const spec = {
    replicas: 1,
    selector: { matchLabels: LABELS },
    template: { metadata: embedded(release, { labels: LABELS }), spec: podSpec },
    ...(kind === 'Deployment'
      ? { strategy: {} }
      : { serviceName: '', updateStrategy: {}, volumeClaimTemplates: [claim] }),
  };
  const workload = { workloadTemplate: { [key]: { metadata: embedded(release), spec } } };
  const set = await client.create(YurtAppSets, {
    metadata: appliedMetadata(kind, namespace),
    spec: { pools: [POOL], revisionHistoryLimit: 10, workload },
  });
  // No workload is counted yet, so the counts show when the new manager has been here.
  const status = { observedGeneration: 1, currentRevision: REVISION, totalWorkloads: 0, readyWorkloads: 0 };
  await client.patch(YurtAppSets, set, mergePatch({ status }), STATUS);

  const owner = { apiVersion: YurtAppSets.apiVersion, kind: 'YurtAppSet', name: 'app', uid: set.metadata.uid };
  const owned = (name, labels) => ({
    name,
    namespace,
    labels: { 'apps.openyurt.io/ref-yurtappset': 'app', ...labels },
    ownerReferences: [{ ...owner, controller: true, blockOwnerDeletion: true }],
  });
  await client.create(ControllerRevisions, {
    metadata: owned(REVISION, { 'controller.kubernetes.io/hash': REVISION.replace('app-', '') }),
    data: { spec: { workload: { $patch: 'replace', ...workload } } },
    revision: 1,
  });
  const labels = { ...POOL_LABEL, 'apps.openyurt.io/controller-revision-hash': REVISION };
  await client.create(resource, {
    metadata: { ...owned(`app-${POOL}-x7k2q`, labels), annotations: { 'apps.openyurt.io/ref-nodepool': POOL } },
    spec: {
      ...spec,
      selector: { matchLabels: { ...LABELS, ...POOL_LABEL } },
      template: {
        metadata: { labels: { ...LABELS, ...labels } },
        spec: { ...podSpec, nodeSelector: { 'apps.openyurt.io/nodepool': POOL } },
      },
    },
  });
}

export async function inheritStaticSet(client, { release, namespace, name = 'app', file = 'app' }) {
  const containerDefaults = {
    imagePullPolicy: 'Always',
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
  };
  const spec = {
    containers: [{ ...containerWith('500m'), ...containerDefaults }],
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
    terminationGracePeriodSeconds: 30,
  };
  const metadata = embedded(release, { labels: LABELS, name, namespace });
  const set = await client.create(YurtStaticSets, {
    metadata: { ...appliedMetadata('YurtStaticSet', namespace), name },
    spec: {
      staticPodManifest: file,
      revisionHistoryLimit: 10,
      upgradeStrategy: { type: 'AdvancedRollingUpdate', maxUnavailable: '10%' },
      template: { metadata, spec },
    },
  });
  const status = { observedGeneration: 0, totalNumber: 1, readyNumber: 1, upgradedNumber: 1 };
  await client.patch(YurtStaticSets, set, mergePatch({ status }), STATUS);

  const annotations = { 'openyurt.io/static-pod-hash': STATIC_HASH };
  const manifest = { apiVersion: 'v1', kind: 'Pod', metadata: { annotations, ...metadata }, spec, status: {} };
  await client.create(ConfigMaps, {
    metadata: { name: `yurt-static-set-${name}`, namespace, annotations },
    data: { [file]: stringify(manifest, { indentSeq: false }) },
  });
  await client.create(Pods, mirrorPod(manifest, NODE));
  return set;
}

/** What a kubelet reports for a manifest on its disk. */
export function mirrorPod({ metadata: { name, namespace, labels, annotations }, spec }, nodeName) {
  const source = { 'kubernetes.io/config.source': 'file', 'kubernetes.io/config.mirror': 'digest' };
  return {
    metadata: { name: `${name}-${nodeName}`, namespace, labels, annotations: { ...annotations, ...source } },
    spec: { ...spec, nodeName },
  };
}
