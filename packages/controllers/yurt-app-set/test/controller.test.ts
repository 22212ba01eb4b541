import { NodePools, YurtAppSets } from '@yurt/apis';
import { canonicalJson, ControllerRevisions, mergePatch, ref } from '@yurt/kube';
import { eventually, grantRights, installCrds, startControlPlane, startFaultProxy } from '@yurt/testing';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { yurtAppSet } from '../src/controller.ts';
import { REVISION_LABEL, SET_LABEL } from '../src/names.ts';
import { revisionOf } from '../src/workloads.ts';
import { startManager, startScene, USER, workloadFor } from './scene.ts';
import { appliedWorkload, encodedWorkload, KINDS, plantUpstreamSet, RELEASES } from './upstream-fixtures.ts';

const BOTH = Object.keys(KINDS);
const INHERITED = '(deployments|statefulsets|controllerrevisions)';
const imageOf = ({ spec }) => spec.template.spec.containers[0].image;
const numbered = (revisions) => revisions.map(({ metadata, revision }) => `${metadata.name}#${revision}`);

const rig = {};
let client;
let proxy;
beforeAll(async () => {
  const apiServerArgs = ['--enable-admission-plugins=OwnerReferencesPermissionEnforcement'];
  rig.plane = await startControlPlane({ apiServerArgs });
  ({ client } = rig.plane);
  await Promise.all([installCrds(rig.plane), grantRights(rig.plane, USER, yurtAppSet.permissions)]);
  proxy = rig.proxy = await startFaultProxy(rig.plane);
});
afterAll(() => rig.plane?.stop());

describe('a running controller', () => {
  let manager;
  beforeAll(async () => {
    manager = await startManager(proxy);
  });
  afterAll(() => manager?.stop());

  describe.concurrent.each(BOTH)('with a %s', (kind) => {
    it('follows the pools that are named or selected', async (test) => {
      const scene = await startScene(rig, kind, test, ['a', 'b', 'c']);
      const set = await scene.create({ pools: [scene.pool('a'), 'ghost'] });
      const [a] = await scene.expectPools('a b c');
      expect(a.metadata.name).toMatch(new RegExp(`^web-${scene.pool('a')}-[a-z0-9]{5}$`));
      expect(a.metadata.ownerReferences).toMatchObject([{ uid: set.metadata.uid, blockOwnerDeletion: true }]);
      await scene.expectCondition('AppDispatched', 'True');
      await scene.expectEvent('Normal', 'Successful CreateWorkload', kind);

      await scene.labelPool('a', { namespace: null });
      await scene.labelPool('b', { namespace: null });
      await client.delete(NodePools, ref(scene.pool('c')));
      expect(await scene.expectPools('a')).toEqual([a]);
      await scene.expectCondition('AppDeleted', 'True');
      await scene.expectEvent('Normal', 'Successful DeleteWorkload');
      await scene.expectStatus({ totalWorkloads: 1 });
      expect(JSON.parse(scene.writes().find(({ method }) => method === 'DELETE').body)).toMatchObject({
        preconditions: { uid: expect.any(String) },
        propagationPolicy: 'Background',
      });

      await scene.addPool('d');
      await scene.expectPools('a d');
      expect(await scene.revisions()).toHaveLength(1);
    });

    it('keeps edits and scaling until the next revision, which reaches every pool', async (test) => {
      const scene = await startScene(rig, kind, test);
      await scene.create();
      const [, b] = await scene.expectPools('a b');
      const template = { spec: { containers: [{ name: 'c', image: 'by-hand' }] } };
      await scene.patch(b, { spec: { replicas: 7, template } });
      await scene.expectStatus({ totalWorkloads: 2 });
      await scene.poke(manager);
      expect((await scene.workloads()).map(imageOf)).toEqual(['nginx', 'by-hand']);

      const revision = await scene.release({}, [{ pools: [scene.pool('a')], tweaks: { replicas: 3 } }]);
      const facts = (it) => [revisionOf(it), it.spec.template.metadata.labels[REVISION_LABEL], it.spec.replicas];
      const workloads = await scene.workloads();
      expect(workloads.map(facts)).toEqual([3, 7].map((replicas) => [revision, revision, replicas]));
      expect(workloads.map(imageOf)).toEqual(['nginx', 'nginx']);
      await scene.expectCondition('AppUpdated', 'True');
      await scene.expectEvent('Normal', 'Successful UpdateWorkload', `2 ${kind}s`);
    });

    it('rebuilds only the workload whose pool comes under another tweak', async (test) => {
      const scene = await startScene(rig, kind, test);
      const tweak = { nodepoolSelector: { matchLabels: { size: 'big' } }, tweaks: { replicas: 9 } };
      await scene.create({ workload: workloadFor(kind, {}, [tweak]) });
      const [a] = await scene.expectPools('a b');
      await scene.labelPool('b', { size: 'big' });
      await eventually(async () => expect(await scene.workloads()).toMatchObject([a, { spec: { replicas: 9 } }]));
    });

    it('releases a workload that loses its label, and adopts one that has it', async (test) => {
      const scene = await startScene(rig, kind, test, ['a']);
      await scene.create();
      const [first] = await scene.expectPools('a');
      await scene.expectStatus({ totalWorkloads: 1 });
      const owners = async () => (await client.get(scene.resource, first)).metadata.ownerReferences;
      await scene.patch(first, { metadata: { labels: { [SET_LABEL]: null } } });
      await scene.expectPools('a a');
      await eventually(async () => expect(await owners()).toBeUndefined());

      await scene.patch(first, { metadata: { labels: { [SET_LABEL]: 'web' } } });
      await eventually(async () => expect(await owners()).toEqual(first.metadata.ownerReferences));
      await scene.expectEvent('Warning', 'DuplicateWorkloads', scene.pool('a'));
      await scene.release({ image: 'next' });
      await eventually(async () => expect((await scene.workloads()).map(imageOf)).toEqual(['next', 'next']));
    });

    it('counts ready and updated workloads', async (test) => {
      const scene = await startScene(rig, kind, test);
      await scene.create();
      const [a, b] = await scene.expectPools('a b');
      const status = { replicas: 2, readyReplicas: 2, updatedReplicas: 2 };
      await scene.patch(a, { status }, { subresource: 'status' });
      expect(await scene.expectStatus({ totalWorkloads: 2, readyWorkloads: 1 })).toMatchObject({ updatedWorkloads: 2 });
      await scene.expectCondition('AppReady', 'False', { reason: 'NotAllWorkloadsReady' });
      await scene.patch(b, { status }, { subresource: 'status' });
      await scene.expectCondition('AppReady', 'True', { reason: 'AllWorkloadsReady' });
    });

    it('serves the other pools while some cannot be built or are refused', async (test) => {
      const scene = await startScene(rig, kind, test, ['a', 'b', 'c', 'd']);
      const patch = (letters, operation, path, value) => ({
        pools: letters.map(scene.pool),
        tweaks: { patches: [{ operation, path, value }] },
      });
      const bad = [patch(['a'], 'remove', '/spec/nothing'), patch(['b', 'c'], 'add', '/spec/replicas', -1)];
      await scene.create({ workload: workloadFor(kind, {}, bad) });
      await scene.expectPools('d');
      const message = expect.stringMatching(/-a: .*nothing.*-b: .*spec.replicas.*-c: /s);
      await scene.expectCondition('AppDispatched', 'False', { reason: 'CreateWorkloadError', message });

      await scene.release({}, null);
      await scene.expectPools('a b c d');
      await scene.expectCondition('AppDispatched', 'True');
      await scene.release({ image: 'next' }, bad);
      await eventually(async () => {
        expect((await scene.workloads()).map(imageOf)).toEqual(['nginx', 'nginx', 'nginx', 'next']);
      });
      await scene.expectCondition('AppUpdated', 'False', { reason: 'UpdateWorkloadError' });
      await scene.expectEvent('Warning', 'Failed UpdateWorkload', scene.pool('b'));
    });

    it('creates once when the answer is lost', async (test) => {
      const scene = await startScene(rig, kind, test, ['a']);
      const lost = proxy.drop({ method: 'POST', path: scene.path }, { stage: 'response', times: 1 });
      await scene.create();
      await scene.expectStatus({ totalWorkloads: 1 });
      await scene.poke(manager);
      await scene.expectPools('a');
      expect([lost.hits, scene.writes(scene.resource.plural).length]).toEqual([1, 1]);
    });
  });

  describe.concurrent('with either kind', () => {
    it('creates once when a request that timed out lands after the next list', async (test) => {
      const scene = await startScene(rig, 'Deployment', test, ['a']);
      const posts = { method: 'POST', path: scene.path };
      proxy.respond(posts, { status: 504, times: 1 });
      const retry = proxy.hold((request) => proxy.seen(posts).indexOf(request) === 1);
      await scene.create();
      await eventually(() => expect(retry.hits).toBe(1));
      await client.create(scene.resource, JSON.parse(proxy.seen(posts)[0].body));
      retry.release();
      await scene.expectCondition('AppDispatched', 'True');
      await scene.expectPools('a');
    });

    it('says so when it has no pool', async (test) => {
      const scene = await startScene(rig, 'Deployment', test);
      await scene.create({ nodepoolSelector: undefined });
      await scene.expectCondition('PoolFound', 'False', { reason: 'NoFindPools' });
      const { currentRevision } = await scene.expectCondition('AppReady', 'False', { reason: 'NoWorkloadFound' });
      await scene.expectEvent('Warning', 'NoFindPools');
      await scene.edit({ pools: [scene.pool('b')] });
      expect((await scene.expectPools('b')).map(revisionOf)).toEqual([currentRevision]);
    });

    it.for([
      ['at once', 0],
      ['after a refused write of the status', 1],
    ])('takes the next name when other data has its own, and counts that %s', async ([, refusals], test) => {
      const scene = await startScene(rig, 'Deployment', test);
      const metadata = { name: 'web-bf9db5c6', namespace: scene.namespace };
      await client.create(ControllerRevisions, { metadata, revision: 0, data: { other: true } });
      if (refusals) proxy.respond({ write: true, path: `/${scene.namespace}/yurtappsets` }, { status: 409, times: 1 });
      await scene.create();
      await scene.expectStatus({ currentRevision: 'web-bf9db5c7', collisionCount: 1 });
      expect(numbered(await scene.revisions())).toEqual(['web-bf9db5c6#0', 'web-bf9db5c7#1']);
    });

    it('renumbers a revision that returns, and trims the history', async (test) => {
      const scene = await startScene(rig, 'Deployment', test);
      const command = ['a && b'];
      await scene.create({ workload: workloadFor('Deployment', { command }) });
      const { currentRevision: a } = await scene.expectStatus({ observedGeneration: 1 });
      const b = await scene.release({ image: 'b' });
      expect(await scene.release({ command })).toBe(a);
      expect(numbered(await scene.revisions())).toEqual([`${b}#2`, `${a}#3`]);

      await scene.edit({ revisionHistoryLimit: 0 });
      const c = await scene.release({ image: 'c' });
      await eventually(async () => expect(numbered(await scene.revisions())).toEqual([`${c}#4`]));
    });

    it('rolls back to a revision that cannot be renumbered', async (test) => {
      const scene = await startScene(rig, 'Deployment', test);
      const metadata = { name: 'web-odd', namespace: scene.namespace, labels: { [SET_LABEL]: 'web' } };
      const data = { spec: { workload: workloadFor('Deployment', { image: 'a&b' }) } };
      await scene.create();
      await scene.expectStatus({ observedGeneration: 1 });
      await client.create(ControllerRevisions, { metadata, revision: 0, data });
      await scene.edit({ workload: data.spec.workload });
      await eventually(async () => expect((await scene.workloads()).map(revisionOf)).toEqual(['web-odd', 'web-odd']));
      await scene.expectEvent('Warning', 'FailedRevisionProvision', 'web-odd');
    });

    it('touches nothing for a stored selector that is malformed', async (test) => {
      const scene = await startScene(rig, 'Deployment', test);
      await scene.create();
      const workloads = await scene.expectPools('a b');
      await scene.edit({ nodepoolSelector: { matchExpressions: [{ key: 'a', operator: 'Near' }] } });
      await scene.expectEvent('Warning', 'InvalidSpec', 'spec.nodepoolSelector');
      expect(await scene.workloads()).toEqual(workloads);
    });
  });
});

describe('each with a leader of its own', () => {
  const managers = [];
  const lead = async () => {
    await Promise.all(managers.splice(0).map((manager) => manager.stop()));
    managers.push(await startManager(proxy));
    return managers[0];
  };
  afterEach(async () => {
    proxy.releaseAll();
    await Promise.all(managers.splice(0).map((manager) => manager.stop()));
  });

  it.for(BOTH)('creates each %s once while the watch is late, whoever made it', async (kind, test) => {
    const scene = await startScene(rig, kind, test);
    const manager = await lead();
    const frozen = proxy.freezeWatches({ path: scene.resource.plural });
    await scene.create();
    const [a] = await scene.expectPools('a b');

    // As the previous leader would have, with its last request.
    const { ownerReferences, labels, namespace } = a.metadata;
    const metadata = { name: 'late', namespace, ownerReferences, labels };
    labels['apps.openyurt.io/pool-name'] = scene.pool('c');
    await client.create(scene.resource, { metadata, spec: a.spec });
    await scene.addPool('c');
    await scene.expectCondition('PoolFound', 'True', { message: expect.stringContaining(scene.pool('c')) });
    await scene.poke(manager);
    frozen.release();
    await scene.expectStatus({ totalWorkloads: 3 });
    expect(scene.writes(scene.resource.plural)).toHaveLength(2);
  });

  it.for([
    ['NodePools', (scene) => scene.labelPool('b', { namespace: scene.namespace })],
    ['YurtAppSets', (scene) => scene.edit({ pools: [scene.pool('b')] })],
  ])('deletes nothing on the word of a stale cache of %s', async ([plural, selectAgain], test) => {
    const scene = await startScene(rig, 'StatefulSet', test);
    const manager = await lead();
    await scene.create();
    const workloads = await scene.expectPools('a b');
    await scene.expectStatus({ totalWorkloads: 2 });
    const reading = proxy.hold({ method: 'GET', path: `${scene.path}/` });
    await scene.labelPool('b', { namespace: null });
    await eventually(() => expect(reading.hits).toBe(1));
    proxy.freezeWatches({ path: plural.toLowerCase() });
    await selectAgain(scene);
    reading.release();
    await eventually(() => expect(scene.results(manager).slice(-2)).toEqual(['requeue', 'requeue']));
    expect(await scene.workloads()).toEqual(workloads);
  });

  it('rebuilds nothing on the word of stale pool labels', async (test) => {
    const scene = await startScene(rig, 'Deployment', test, ['a']);
    const manager = await lead();
    const tweak = { nodepoolSelector: { matchLabels: { size: 'big' } }, tweaks: { replicas: 9 } };
    await scene.create({ workload: workloadFor('Deployment', {}, [tweak]) });
    await scene.expectStatus({ totalWorkloads: 1 });
    const reading = proxy.hold({ method: 'GET', path: `${scene.path}/` });
    await scene.labelPool('a', { size: 'big' });
    await eventually(() => expect(reading.hits).toBe(1));
    proxy.freezeWatches({ path: 'nodepools' });
    await scene.labelPool('a', { size: null });
    reading.release();
    await eventually(() => expect(scene.results(manager).slice(-2)).toEqual(['requeue', 'requeue']));
    expect(scene.writes('deployments').map(({ method }) => method)).toEqual(['POST']);
  });

  it('stops an update that is undone', async (test) => {
    const scene = await startScene(rig, 'Deployment', test);
    const other = await startScene(rig, 'Deployment', test, []);
    await lead();
    await scene.create();
    await scene.expectStatus({ totalWorkloads: 2 });
    const reading = proxy.hold({ method: 'GET', path: `${scene.path}/` });
    await scene.edit({ workload: workloadFor('Deployment', { image: 'bad' }) });
    await eventually(() => expect(reading.hits).toBe(1));
    await scene.edit({ workload: workloadFor('Deployment') });
    // This comes later on the same watch.
    await other.create();
    await other.expectStatus({ observedGeneration: 1 });
    reading.release();
    await scene.expectStatus({ observedGeneration: 3 });
    expect(scene.writes('deployments').map(({ method }) => method)).toEqual(['POST', 'POST']);
  });

  it('writes a status that returns to the one in its stale cache', async (test) => {
    const scene = await startScene(rig, 'Deployment', test, ['a']);
    const set = await scene.create();
    await lead();
    await scene.expectStatus({ totalWorkloads: 1 });
    const [a] = await scene.workloads();
    const manager = await lead();
    await scene.poke(manager);
    proxy.freezeWatches({ path: 'yurtappsets' });
    for (const count of [1, 0]) {
      const status = { replicas: count, readyReplicas: count, updatedReplicas: count };
      await scene.patch(a, { status }, { subresource: 'status' });
      await eventually(async () => {
        expect((await client.get(YurtAppSets, set)).status.readyWorkloads).toBe(count);
      });
    }
  });

  it('reports a creation even if the first write of the status fails', async (test) => {
    const scene = await startScene(rig, 'Deployment', test);
    await lead();
    const conflict = proxy.respond({ write: true, path: `/${scene.namespace}/yurtappsets` }, { status: 409, times: 1 });
    await scene.create();
    await scene.expectCondition('AppDispatched', 'True');
    expect(conflict.hits).toBe(1);
  });

  it("is not woken by a pool's status", async (test) => {
    const scene = await startScene(rig, 'Deployment', test, ['a']);
    await scene.create();
    await lead();
    await scene.expectStatus({ totalWorkloads: 1 });
    const other = await startScene(rig, 'Deployment', test, []);
    await other.create();
    const manager = await lead();
    await eventually(() => expect(scene.results(manager)).toEqual(['success']));
    const status = mergePatch({ status: { readyNodeNum: 3 } });
    await client.patch(NodePools, ref(scene.pool('a')), status, { subresource: 'status' });
    // This comes later on the same watch.
    await other.addPool('z');
    await other.expectStatus({ totalWorkloads: 1 });
    expect(scene.results(manager)).toEqual(['success']);
  });

  it('releases a workload that lost its labels while nobody led', async (test) => {
    const scene = await startScene(rig, 'Deployment', test, ['a']);
    const { workloads } = await inherit(scene, 'Deployment', 'v1.7', { pools: [scene.pool('a')] });
    await scene.patch(workloads[0], { metadata: { labels: null } });
    await lead();
    await eventually(async () => {
      expect((await client.get(scene.resource, workloads[0])).metadata.ownerReferences).toBeUndefined();
    });
  });

  const inherit = ({ namespace, pool }, kind, release, more) =>
    plantUpstreamSet(client, { namespace, kind, release, pools: [pool('a'), pool('b')], ...more });

  it.for(BOTH.flatMap((kind) => RELEASES.map((release) => [kind, release])))(
    'takes over a %s set from %s without restarting anything',
    async ([kind, release], test) => {
      const scene = await startScene(rig, kind, test, ['a', 'b', 'c']);
      const { set, revision } = await inherit(scene, kind, release);
      const first = await lead();
      await eventually(() => expect(scene.results(first)).toContain('success'));
      expect(scene.writes(INHERITED)).toEqual([]);
      const before = scene.writes('').length;
      await scene.poke(await lead());
      expect(scene.writes('')).toHaveLength(before);

      await scene.edit({ workload: appliedWorkload(kind), pools: [...set.spec.pools, scene.pool('c')] });
      expect((await scene.expectPools('a b c')).map(revisionOf)).toEqual(Array(3).fill(revision.metadata.name));
      await scene.expectStatus({ observedGeneration: 2, currentRevision: revision.metadata.name });
      expect(scene.writes(INHERITED).map(({ method }) => method)).toEqual(['POST']);
      expect(await scene.release({ securityContext: { runAsUser: 0 } })).not.toBe(revision.metadata.name);
    },
  );

  it.for(['missing', 'unlike the spec'])('believes the status when its revision is %s', async (state, test) => {
    const scene = await startScene(rig, 'Deployment', test);
    const { revision } = await inherit(scene, 'Deployment', 'v1.6', { recorded: workloadFor('Deployment') });
    if (state === 'missing') await client.delete(ControllerRevisions, revision);
    const manager = await lead();
    await eventually(() => expect(scene.results(manager)).toContain('success'));
    await scene.edit({ revisionHistoryLimit: 5 });
    await scene.expectStatus({ observedGeneration: 2, currentRevision: revision.metadata.name });
    expect(numbered(await scene.revisions())).toEqual([`${revision.metadata.name}#1`]);
    expect(scene.writes('deployments')).toEqual([]);
  });

  it('restores a deleted revision that has an older twin', async (test) => {
    const scene = await startScene(rig, 'Deployment', test);
    const { revision } = await inherit(scene, 'Deployment', 'v1.7');
    const { name, namespace, labels, ownerReferences } = revision.metadata;
    const data = { spec: { workload: encodedWorkload('Deployment', 'v1.6') } };
    const twin = { metadata: { name: 'web-older', namespace, labels, ownerReferences }, revision: 0, data };
    await client.create(ControllerRevisions, twin, { serialize: canonicalJson });
    await client.delete(ControllerRevisions, revision);
    await scene.poke(await lead());
    expect(numbered(await scene.revisions())).toEqual(['web-older#0', `${name}#1`]);
    expect(scene.writes('deployments')).toEqual([]);
  });

  it('keeps an older revision of the same content for as long as workloads name it', async (test) => {
    const scene = await startScene(rig, 'Deployment', test);
    const { set, revision } = await inherit(scene, 'Deployment', 'v1.6');
    const { namespace, labels } = revision.metadata;
    const data = { spec: { workload: encodedWorkload('Deployment', 'v1.7') } };
    const ownerless = { metadata: { name: 'web-newer', namespace, labels }, revision: 2, data };
    await client.create(ControllerRevisions, ownerless, { serialize: canonicalJson });
    await client.patch(YurtAppSets, set, mergePatch({ spec: { revisionHistoryLimit: 1 } }));
    await scene.poke(await lead());
    await scene.expectStatus({ currentRevision: 'web-newer', updatedWorkloads: 2 });
    const adopted = { metadata: { ownerReferences: revision.metadata.ownerReferences } };
    expect(await scene.revisions()).toMatchObject([revision, adopted]);
    expect(scene.writes('deployments')).toEqual([]);
  });
});
