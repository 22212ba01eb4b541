// The revision history controller and the pod updater together, beside kube-controller-manager.
import { daemonPodUpdater } from '@yurt/daemon-pod-updater';
import {
  canonicalJson,
  conditionOf,
  ControllerRevisions,
  DaemonSets,
  ignoreNotFound,
  mergePatch,
  Pods,
  strategicPatch,
} from '@yurt/kube';
import { defineRevisionHistory } from '@yurt/revision-history';
import { startControllers } from '@yurt/runtime/testing';
import { daemonSet, eventually, grantRights, nodeNames, startControlPlane, startFleet } from '@yurt/testing';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';

const HASH = 'controller-revision-hash';
const NODES = 3;
const history = defineRevisionHistory({ waitMs: 50 });

const imageOf = ({ spec }) => spec.containers[0].image;
const heldImage = ({ data }) => imageOf(data.spec.template);
const hashOf = ({ metadata }) => metadata.labels[HASH];
const isNative = (revision) => /^[4-9bcdf]+$/.test(hashOf(revision));
/** One etcd numbers all resources, so this orders their changes. */
const timeOf = ({ metadata }) => Number(metadata.resourceVersion);

function markOf(pod) {
  const { status, message } = conditionOf(pod, 'PodNeedUpgrade') ?? {};
  return { status, version: message?.replace('controllerrevision: ', '') };
}

/** Equal in meaning to Kubernetes' own revision, never in bytes. */
const TWINS = {
  timestamp: ({ metadata, ...rest }) => ({
    spec: { template: { ...rest, metadata: { ...metadata, creationTimestamp: null } } },
  }),
  unsorted: ({ $patch, ...rest }) => ({ spec: { template: { ...rest, $patch } } }),
  placeholder: (template) => ({ metadata: {}, spec: { template } }),
};

const moves = fc.record({
  kind: fc.constantFrom('edit', 'undo', 'twin'),
  image: fc.constantFrom('a', 'b', 'c', 'd', 'e'),
  form: fc.constantFrom(...Object.keys(TWINS)),
  pick: fc.nat(1000),
  settles: fc.boolean(),
});

let plane;
let kubeconfig;
beforeAll(async () => {
  const controllerManagerArgs = ['--kube-api-qps=500', '--kube-api-burst=500'];
  plane = await startControlPlane({ controllers: ['daemonset'], controllerManagerArgs });
  await grantRights(plane, 'manager', [...history.permissions, ...daemonPodUpdater.permissions]);
  kubeconfig = await plane.kubeconfigFor({ user: 'manager' });
});
afterAll(() => plane?.stop());

/** Watches a resource. The result gives every change up to the present. */
async function record(resource, namespace) {
  const watching = new AbortController();
  onTestFinished(() => watching.abort());
  const { value: page } = await plane.client.listPages(resource, { namespace }).next();
  const changes = [];
  const follow = async () => {
    const options = { namespace, resourceVersion: page.resourceVersion, timeoutSeconds: 600 };
    for await (const { type, object } of plane.client.with({ signal: watching.signal }).watch(resource, options)) {
      if (type !== 'BOOKMARK') changes.push({ ...object, isGone: type === 'DELETED' });
    }
  };
  // A watch that ends early fails the wait below.
  follow().catch(() => undefined);
  return async () => {
    const latest = Math.max(...(await plane.client.list(resource, { namespace })).map(timeOf));
    await eventually(() => expect(timeOf(changes.at(-1))).toBeGreaterThanOrEqual(latest));
    return changes;
  };
}

it.each([
  { mode: 'RollingUpdate', limit: 2, seed: 1 },
  { mode: 'AdvancedRollingUpdate', limit: 10, seed: 2 },
  { mode: 'OTA', limit: 10, seed: 3 },
])('keeps pods truthful through 50 edits, rollbacks and twins under $mode', async ({ mode, limit, seed }) => {
  const { client } = plane;
  const namespace = await plane.createNamespace();
  const labels = { scene: namespace };
  const fleet = await startFleet(plane, {
    namespace,
    nodes: nodeNames(NODES, namespace).map((name) => ({ name, labels })),
    leasePeriodMs: 250,
  });
  const records = await Promise.all([Pods, ControllerRevisions, DaemonSets].map((kind) => record(kind, namespace)));
  const isRolling = mode === 'RollingUpdate';
  const updateStrategy = isRolling ? { type: mode, rollingUpdate: { maxUnavailable: 2 } } : { type: 'OnDelete' };
  const annotations = isRolling
    ? {}
    : { 'apps.openyurt.io/update-strategy': mode, 'apps.openyurt.io/max-unavailable': '2' };
  const spec = { revisionHistoryLimit: limit, updateStrategy };
  const draft = daemonSet({ name: 'agent', namespace, image: 'a', nodeSelector: labels, annotations, spec });
  const agent = await client.create(DaemonSets, draft);

  const startManager = () => startControllers({ kubeconfig, controllers: [history, daemonPodUpdater] });
  let manager = await startManager();
  onTestFinished(() => Promise.all([manager.stop(), fleet.stop(), client.delete(DaemonSets, agent)]));
  const pods = () => client.list(Pods, { namespace });
  const revisions = async () =>
    (await client.list(ControllerRevisions, { namespace })).sort((a, b) => b.revision - a.revision);
  const calmTimes = [];
  const ownDeletions = new Set();

  /** No twins are left, Kubernetes' revision of the template is on top, and each pod is updated or rightly marked. */
  const settle = () =>
    eventually(async () => {
      const [live, kept, all] = await Promise.all([client.get(DaemonSets, agent), revisions(), pods()]);
      const image = imageOf(live.spec.template);
      expect(kept.map(heldImage)).toEqual([...new Set([image, ...kept.map(heldImage)])]);
      expect(kept.length).toBeLessThanOrEqual(limit + 1);
      expect(kept[0]).toSatisfy(isNative);
      expect(kept[0].revision).toBeGreaterThan(kept[1]?.revision ?? 0);
      expect(all.map((pod) => !pod.metadata.deletionTimestamp && conditionOf(pod, 'Ready')?.status)).toEqual(
        Array(NODES).fill('True'),
      );
      const updated = all.filter((pod) => imageOf(pod) === image);
      expect(live.status.observedGeneration).toBe(live.metadata.generation);
      expect(live.status.updatedNumberScheduled ?? 0).toBe(updated.length);
      if (mode === 'OTA') {
        const rightMark = (pod) => ({ status: updated.includes(pod) ? 'False' : 'True', version: hashOf(kept[0]) });
        expect(all.map(markOf)).toEqual(all.map(rightMark));
      } else expect(updated).toEqual(all);
      calmTimes.push(Math.max(...[live, ...all].map(timeOf)));
    });

  async function plant({ form, pick }, hash) {
    // Two twins of one form would be identical, and those are left to Kubernetes.
    if (!(await revisions()).every(isNative)) await settle();
    const originals = (await revisions()).filter(isNative);
    const original = originals[pick % 2 ? 0 : pick % originals.length];
    const pod = (await pods()).find((candidate) => hashOf(candidate) === hashOf(original));
    // From here on only its hash vouches for the pod. Kubernetes' own rolling update accepts no twin's.
    const lineage = { 'pod-template-generation': '0', ...(!isRolling && { [HASH]: hash }) };
    // The pod and its twin must appear together, as they do after an upgrade of Kubernetes.
    await manager.stop();
    if (pod) await client.patch(Pods, pod, mergePatch({ metadata: { labels: lineage } })).catch(ignoreNotFound);
    const { ownerReferences } = original.metadata;
    const twin = {
      metadata: { name: `agent-${hash}`, namespace, labels: { app: 'agent', [HASH]: hash }, ownerReferences },
      revision: original.revision + (pick % 3),
      data: TWINS[form](original.data.spec.template),
    };
    await client.create(ControllerRevisions, twin, { serialize: form === 'unsorted' ? JSON.stringify : canonicalJson });
    manager = await startManager();
  }

  await settle();
  for (const [index, move] of fc.sample(moves, { seed, numRuns: 50, unbiased: true }).entries()) {
    if (move.kind === 'twin') await plant(move, `twin${index}`);
    else {
      const kept = await revisions();
      const edit = { spec: { template: { spec: { containers: [{ name: 'main', image: move.image }] } } } };
      // An undo sends a revision's data, as kubectl does.
      await client.patch(
        DaemonSets,
        agent,
        strategicPatch(move.kind === 'edit' ? edit : kept[move.pick % kept.length].data),
      );
    }
    if (!move.settles) continue;
    await settle();
    if (mode === 'OTA' && move.pick % 3 === 0) {
      // One device's owner takes the update.
      const pod = (await pods())[index % NODES];
      ownDeletions.add(pod.metadata.uid);
      await client.delete(Pods, pod);
      await settle();
    }
  }
  await settle();

  await manager.stop();
  manager = await startManager();
  const passes = () => manager.logs.filter(({ msg, key }) => msg === 'reconciled' && key === `${namespace}/agent`);
  await eventually(() => expect(passes().length).toBeGreaterThanOrEqual(isRolling ? 1 : 2));
  expect(passes().find(({ controller }) => controller === history.name).result).toBe('success');
  expect(manager.writes).toEqual([]);

  const [podStates, revisionStates, agentStates] = await Promise.all(records.map((changes) => changes()));
  const imageByHash = new Map(revisionStates.map((revision) => [hashOf(revision), heldImage(revision)]));
  const deletions = new Map();
  const lastHashes = new Map();
  let relabelled = 0;
  for (const pod of podStates) {
    const { uid } = pod.metadata;
    expect(imageByHash.get(hashOf(pod)), `the template that ${pod.metadata.name} claims`).toBe(imageOf(pod));
    const { status, version } = markOf(pod);
    if (status === 'False') expect(imageByHash.get(version), 'the template that it is marked as on').toBe(imageOf(pod));
    if (lastHashes.get(uid)?.startsWith('twin') && isNative(pod)) relabelled++;
    lastHashes.set(uid, hashOf(pod));
    if ((pod.isGone || pod.metadata.deletionTimestamp) && !deletions.has(uid)) deletions.set(uid, pod);
  }
  for (const [uid, pod] of deletions) {
    if (ownDeletions.has(uid)) continue;
    // A deletion can cross a quick rollback, so it is wrong only if no other template was wanted since the last calm.
    const calm = calmTimes.findLast((time) => time < timeOf(pod));
    const since = agentStates.findLastIndex((state) => timeOf(state) <= calm);
    const wanted = agentStates.slice(since).filter((state) => timeOf(state) < timeOf(pod));
    const images = new Set(wanted.map((state) => imageOf(state.spec.template)));
    expect([...images], `why ${pod.metadata.name} was restarted`).not.toEqual([imageOf(pod)]);
  }

  // The run did exercise what it is about.
  expect(revisionStates.filter((state) => state.isGone && hashOf(state).startsWith('twin')).length).toBeGreaterThan(5);
  if (!isRolling) expect(relabelled).toBeGreaterThan(2);
  if (mode === 'OTA') expect(new Set(deletions.keys())).toEqual(ownDeletions);
  else expect(deletions.size).toBeGreaterThan(10);
});
