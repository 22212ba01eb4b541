import { canonicalJson, ControllerRevisions, DaemonSets, mergePatch, Pods, strategicPatch } from '@yurt/kube';
import { hashOf } from '@yurt/revisions';
import { eventually, grantRights, nodeNames, startControlPlane, startFleet } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { revisionHistory } from '../src/index.ts';
import { placeholderFor } from '../src/placeholder.ts';
import { HASH, startScene, USER } from './scene.ts';

const NEVER = 3_600_000;
const ROLLING = { updateStrategy: { type: 'RollingUpdate' } };
const cause = (text) => ({ annotations: { 'kubernetes.io/change-cause': text } });
const uids = (objects) => objects.map(({ metadata }) => metadata.uid);

let plane;
let client;
beforeAll(async () => {
  plane = await startControlPlane({
    apiServerArgs: ['--enable-admission-plugins=OwnerReferencesPermissionEnforcement'],
  });
  ({ client } = plane);
  await grantRights(plane, USER, revisionHistory.permissions);
});
afterAll(() => plane?.stop());

describe('without kube-controller-manager', () => {
  it.each(['OnDelete', 'RollingUpdate'])('keeps a history that kubectl can show and undo, for %s', async (type) => {
    const scene = await startScene(plane, { ...cause('first'), spec: { updateStrategy: { type } } });
    await scene.addPod('bare', undefined, '1');
    await scene.addPod('stale', undefined, '0');
    const startedAt = Date.now();
    const impatient = await scene.start(500);
    const [first] = await scene.expectHistory('Pa#1');
    expect(scene.writes()[0].time - startedAt).toBeGreaterThanOrEqual(499);
    expect(first.metadata).toMatchObject({
      labels: { app: 'agent', [HASH]: first.metadata.name.replace('agent-', '') },
      annotations: scene.agent.metadata.annotations,
      ownerReferences: [
        { kind: 'DaemonSet', uid: scene.agent.metadata.uid, controller: true, blockOwnerDeletion: true },
      ],
    });
    await scene.expectHashes([hashOf(first), undefined]);

    // Behind a placeholder nothing waits.
    await impatient.stop();
    await scene.start(NEVER);
    await scene.release('b', cause('second'));
    await scene.expectHistory('Pa#1 Pb#2');
    await scene.release('c', cause('third'));
    await scene.expectHistory('Pa#1 Pb#2 Pc#3');
    expect(await scene.kubectl('rollout', 'history', 'ds/agent')).toMatch(/1 +first\n2 +second\n3 +third/);
    expect(await scene.kubectl('rollout', 'history', 'ds/agent', '--revision=2')).toMatch(/Image:\s+b\n/);

    await scene.kubectl('rollout', 'undo', 'ds/agent', '--to-revision=1');
    await scene.expectHistory('Pb#2 Pc#3 Pa#4');
    await scene.kubectl('rollout', 'undo', 'ds/agent');
    await scene.expectHistory('Pb#2 Pa#4 Pc#5');

    await scene.patch({ metadata: cause('reworded'), spec: { minReadySeconds: 3 } });
    await scene.expectSettled();
    const [, again, last] = await scene.expectHistory('Pb#2 Pa#4 Pc#5');
    expect(again.metadata).toMatchObject({ uid: first.metadata.uid, annotations: first.metadata.annotations });
    expect(last.metadata).toMatchObject(cause('third'));
  });

  it("raises Kubernetes' revision on a rollback, with a merge patch", async () => {
    const scene = await startScene(plane);
    await scene.plant('a', 1);
    await scene.release('b');
    await scene.plant('b', 2);
    await scene.release('a');
    await scene.start();
    await scene.expectHistory('b#2 a#3');
    expect(JSON.parse(scene.writes()[0].body)).toEqual({
      revision: 3,
      metadata: { resourceVersion: expect.any(String) },
    });
    await scene.expectSettled();
  });

  it('writes canonical bytes, under a name that fits', async () => {
    const scene = await startScene(plane, { name: 'n'.repeat(250) });
    await scene.patch({ spec: { template: { metadata: { annotations: { 9: 'a<b>&c', 10: 'é' } } } } });
    await scene.start();
    const [revision] = await scene.expectHistory('Pa#1');
    expect(revision.metadata.name).toHaveLength(253);
    expect(scene.writes()[0].body).toContain(String.raw`{"10":"é","9":"a\u003cb\u003e\u0026c"}`);
    const patched = await client.patch(ControllerRevisions, revision, strategicPatch({ revision: 2 }));
    expect(patched.revision).toBe(2);
  });

  it("adopts an ownerless revision, and leaves another owner's", async () => {
    const scene = await startScene(plane);
    const other = { apiVersion: 'apps/v1', kind: 'DaemonSet', name: 'agent', uid: 'other', controller: true };
    const foreign = await scene.plant('foreign', 5, { ownerReferences: [other] });
    await scene.start(NEVER);
    await scene.plant('orphan', 1, { ownerReferences: [] });
    await eventually(async () => {
      const [adopted] = await scene.revisions();
      expect(adopted.metadata.ownerReferences).toMatchObject([{ uid: scene.agent.metadata.uid, controller: true }]);
    });
    await scene.expectSettled();
    expect((await scene.expectHistory('a#1 a#5'))[1]).toEqual(foreign);
  });

  it('takes the next name when its own is taken', async () => {
    const scene = await startScene(plane);
    const wanted = await scene.release('b');
    const [taken, next] = [0, 1].map((collisions) => placeholderFor(wanted, 1, collisions).metadata.name);
    await scene.release('a');
    await scene.plant('a', 1, { name: taken });
    await scene.release('b');
    await scene.start();
    expect((await scene.expectHistory('a#1 Pb#2'))[1].metadata.name).toBe(next);
    expect((await client.get(DaemonSets, scene.agent)).status.collisionCount).toBeUndefined();
  });

  it('writes nothing for a DaemonSet that is being deleted, even before the cache shows it', async () => {
    const scene = await startScene(plane, { finalizers: ['example.com/hold'] });
    const read = { method: 'GET', path: `${scene.namespace}/daemonsets/agent` };
    const held = scene.proxy.hold(read);
    const controller = await scene.start();
    scene.proxy.freezeWatches({ path: '/daemonsets' });
    await client.delete(DaemonSets, scene.agent);
    held.release();
    await eventually(() => expect(controller.results()).toContain('requeue'));
    scene.proxy.releaseAll();
    await controller.expectIdle();
    expect(scene.writes()).toEqual([]);
  });

  it('prunes a revision when its last pod is gone, and makes no pass for the others or for status', async () => {
    const scene = await startScene(plane, { spec: { revisionHistoryLimit: 0 } });
    await scene.plant('a', 1);
    await scene.release('b');
    await scene.plant('b', 2);
    await scene.addPod('new', 'b', '2');
    const [last, ...others] = await Promise.all(nodeNames(20, 'old').map((name) => scene.addPod(name, 'a')));
    const controller = await scene.start(NEVER);
    await client.patch(DaemonSets, scene.agent, mergePatch({ status: { numberReady: 1 } }), { subresource: 'status' });
    const ready = mergePatch({ status: { conditions: [{ type: 'Ready', status: 'True' }] } });
    await client.patch(Pods, last, ready, { subresource: 'status' });
    for (const pod of others) {
      await client.delete(Pods, pod);
      await scene.addPod(pod.metadata.name, 'b', '2');
    }
    await client.delete(Pods, last);
    await eventually(() => expect(controller.results()).toEqual(['success', 'requeue_after']));
    await scene.start();
    await scene.expectHistory('b#2');
  });

  it('spares a revision whose pod the cache has yet to show', async () => {
    const scene = await startScene(plane);
    await scene.plant('a', 1);
    await scene.release('b');
    await scene.plant('b', 2);
    const controller = await scene.start();
    scene.proxy.freezeWatches({ path: '/pods' });
    await scene.addPod('unseen', 'a');
    await scene.patch({ spec: { revisionHistoryLimit: 0 } });
    await eventually(() => expect(controller.results()).toContain('requeue'));
    expect(scene.writes()).toEqual([]);
  });

  it('merges twins, and asks only once to patch one that the server will not patch', async () => {
    const scene = await startScene(plane);
    await scene.patch({ spec: { template: { metadata: { annotations: { note: '<' } } } } });
    await scene.plant('native', 1);
    await scene.plant('unescaped', 2, { serialize: JSON.stringify });
    await scene.plant('timestamp', 3, { timestamp: true });
    for (const hash of ['unescaped', 'timestamp', 'unrelated']) await scene.addPod(`on-${hash}`, hash);
    await scene.start();
    expect((await scene.expectHistory('a#4')).map(hashOf)).toEqual(['native']);
    await scene.expectHashes(['native', 'native', 'unrelated']);
    expect(scene.writes().filter(({ status }) => status === 422)).toHaveLength(1);
    await scene.expectSettled();
  });

  it('only warns of identical twins, until a placeholder shows that Kubernetes is not there', async () => {
    const scene = await startScene(plane);
    await Promise.all([scene.plant('one', 1), scene.plant('two', 2), scene.addPod('pod', 'one')]);
    const controller = await scene.start();
    await scene.expectWarning('IdenticalRevisions');
    await controller.expectIdle();
    expect(scene.writes()).toEqual([]);
    await scene.release('b');
    await scene.expectHistory('a#2 Pb#3');
    await scene.expectHashes(['two']);
  });

  it('declines a template with an integer that it cannot read exactly', async () => {
    const scene = await startScene(plane);
    const patch = mergePatch({ spec: { template: { spec: { terminationGracePeriodSeconds: 2n ** 53n + 1n } } } });
    await client.patch(DaemonSets, scene.agent, patch, { serialize: canonicalJson });
    const controller = await scene.start();
    await scene.expectWarning('RevisionNotRecorded');
    await controller.expectIdle();
    expect(scene.writes()).toEqual([]);
  });

  it('stops after one placeholder that does not count as owned', async () => {
    const labels = { app: 'agent', [HASH]: 'mine' };
    const template = { metadata: { labels }, spec: { containers: [{ name: 'main', image: 'a' }] } };
    const scene = await startScene(plane, { spec: { selector: { matchLabels: labels }, template } });
    const controller = await scene.start();
    await scene.expectWarning('RevisionNotRecorded');
    await controller.expectIdle();
    expect(scene.writes()).toHaveLength(1);
  });
});

describe('beside kube-controller-manager', () => {
  async function startKubernetes() {
    const kubernetes = await plane.startControllerManager({ controllers: ['daemonset'] });
    onTestFinished(() => kubernetes.kill());
    return kubernetes;
  }

  async function startPods(scene) {
    const { namespace } = scene;
    const nodes = nodeNames(2, namespace).map((name) => ({ name, labels: { scene: namespace } }));
    const fleet = await startFleet(plane, { namespace, nodes });
    onTestFinished(() => fleet.stop());
    await expectStatus(scene, { numberAvailable: 2 });
    return scene.pods();
  }

  /** After a sync that starts later than everything so far. */
  async function expectStatus(scene, status) {
    const { spec } = await client.get(DaemonSets, scene.agent);
    const { metadata } = await scene.patch({ spec: { revisionHistoryLimit: spec.revisionHistoryLimit + 1 } });
    const expected = { ...status, observedGeneration: metadata.generation };
    await eventually(async () => expect((await client.get(DaemonSets, scene.agent)).status).toMatchObject(expected));
  }

  it('writes nothing while it is on time, and makes way when it is late', async () => {
    const scene = await startScene(plane);
    const patient = await scene.start(NEVER);
    const kubernetes = await startKubernetes();
    const pods = await startPods(scene);
    await scene.release('b');
    await scene.expectHistory('a#1 b#2');
    await patient.expectIdle();
    expect(patient.writes).toEqual([]);

    await Promise.all([kubernetes.kill(), patient.stop()]);
    await scene.release('c');
    await scene.start();
    await scene.expectHistory('a#1 b#2 Pc#3');
    await startKubernetes();
    await scene.expectHistory('a#1 b#2 c#4');
    await expectStatus(scene, { numberAvailable: 2 });
    expect((await client.get(DaemonSets, scene.agent)).status.updatedNumberScheduled).toBeUndefined();
    await scene.expectHashes(pods.map(hashOf));
    await scene.expectSettled();
  });

  it('moves pods from a placeholder or a higher twin to its revision, and none restarts', async () => {
    const scene = await startScene(plane, { spec: ROLLING });
    await scene.patch({ spec: { template: { metadata: { annotations: { 9: '<', 10: '&' } } } } });
    const alone = await scene.start();
    const [placeholder] = await scene.expectHistory('Pa#1');
    await alone.stop();
    await startKubernetes();
    const [, native] = await scene.expectHistory('Pa#1 a#2');
    const pods = await startPods(scene);
    const twin = await scene.plant('twin', 9, { timestamp: true });
    for (const [index, hash] of [hashOf(placeholder), hashOf(twin)].entries()) {
      await client.patch(Pods, pods[index], mergePatch({ metadata: { labels: { [HASH]: hash } } }));
    }

    await scene.start();
    expect(uids(await scene.expectHistory('a#10'))).toEqual(uids([native]));
    await scene.expectHashes([hashOf(native), hashOf(native)]);
    await expectStatus(scene, { numberAvailable: 2, updatedNumberScheduled: 2 });
    expect(uids(await scene.pods())).toEqual(uids(pods));
    await scene.expectSettled();
  });
});
