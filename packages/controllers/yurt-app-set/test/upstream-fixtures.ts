// What the Go manager leaves behind for a settled set. Written from its documented forms, with none of our own code.
import { YurtAppSets } from '@yurt/apis';
import { canonicalJson, ControllerRevisions, Deployments, mergePatch, StatefulSets } from '@yurt/kube';

const SET = 'apps.openyurt.io/ref-yurtappset';
const POOL = 'apps.openyurt.io/pool-name';
const REVISION = 'apps.openyurt.io/controller-revision-hash';

export const RELEASES = ['v1.6', 'v1.7'];
export const KINDS = {
  Deployment: { resource: Deployments, field: 'deploymentTemplate', added: { strategy: {} } },
  StatefulSet: { resource: StatefulSets, field: 'statefulSetTemplate', added: { serviceName: '', updateStrategy: {} } },
};

/** The file that the user applied, before any webhook saw it. */
export function appliedWorkload(kind) {
  const container = { name: 'web', image: 'nginx', args: ['a && b'], resources: { limits: { cpu: 0.5 } } };
  const template = { metadata: { labels: { app: 'web' } }, spec: { hostNetwork: false, containers: [container] } };
  const spec = { replicas: 2, selector: { matchLabels: { app: 'web' } }, template };
  return { workloadTemplate: { [KINDS[kind].field]: { spec } } };
}

/** The same as that release encodes it. */
export function encodedWorkload(kind, release) {
  const stamp = release === 'v1.6' ? { creationTimestamp: null } : {};
  const container = { name: 'web', image: 'nginx', args: ['a && b'], resources: { limits: { cpu: '500m' } } };
  const template = { metadata: { ...stamp, labels: { app: 'web' } }, spec: { containers: [container] } };
  const spec = { replicas: 2, selector: { matchLabels: { app: 'web' } }, template, ...KINDS[kind].added };
  return { workloadTemplate: { [KINDS[kind].field]: { metadata: stamp, spec } } };
}

/** `recorded` replaces what the revision holds. No workload has reported a status yet. */
export async function plantUpstreamSet(client, { namespace, name = 'web', kind, release, pools, recorded }) {
  const workload = encodedWorkload(kind, release);
  const metadata = { name, namespace };
  const set = await client.create(YurtAppSets, { metadata, spec: { pools, revisionHistoryLimit: 10, workload } });
  const { apiVersion } = YurtAppSets;
  const ownerReferences = [
    { apiVersion, kind: 'YurtAppSet', name, uid: set.metadata.uid, controller: true, blockOwnerDeletion: true },
  ];

  // Not the hashes of these bytes: an inherited name must be kept as it is found.
  const hash = release === 'v1.6' ? '6c9f7d85b4' : '79d5c8b6f4';
  const revisionName = `${name}-${hash}`;
  const labels = { [SET]: name, 'controller.kubernetes.io/hash': hash };
  const revision = await client.create(
    ControllerRevisions,
    {
      metadata: { name: revisionName, namespace, labels, ownerReferences },
      revision: 1,
      data: { spec: { workload: { ...(recorded ?? workload), $patch: 'replace' } } },
    },
    { serialize: canonicalJson },
  );

  const { spec } = workload.workloadTemplate[KINDS[kind].field];
  const create = (pool) =>
    client.create(KINDS[kind].resource, {
      metadata: {
        generateName: `${name}-${pool}-`,
        namespace,
        labels: { [SET]: name, [POOL]: pool, [REVISION]: revisionName },
        annotations: { 'apps.openyurt.io/ref-nodepool': pool },
        ownerReferences,
      },
      spec: {
        ...spec,
        selector: { matchLabels: { app: 'web', [POOL]: pool } },
        template: {
          metadata: { labels: { app: 'web', [POOL]: pool, [REVISION]: revisionName } },
          spec: { ...spec.template.spec, nodeSelector: { 'apps.openyurt.io/nodepool': pool } },
        },
      },
    });
  const workloads = await Promise.all(pools.map(create));

  const lastTransitionTime = '2025-01-01T00:00:00Z';
  const status = {
    observedGeneration: set.metadata.generation,
    currentRevision: revisionName,
    collisionCount: 0,
    totalWorkloads: pools.length,
    readyWorkloads: 0,
    updatedWorkloads: pools.length,
    conditions: [
      { type: 'PoolFound', status: 'True', reason: 'FindPools', message: pools.join(' '), lastTransitionTime },
      { type: 'AppDispatched', status: 'True', message: 'Dispatched', lastTransitionTime },
      { type: 'AppReady', status: 'False', reason: 'NotAllWorkloadsReady', lastTransitionTime },
    ],
  };
  const settled = await client.patch(YurtAppSets, set, mergePatch({ status }), { subresource: 'status' });
  return { set: settled, revision, workloads };
}
