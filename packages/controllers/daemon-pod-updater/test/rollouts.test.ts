import { NODE_POOL_LABEL, NodePools, ROLLOUT_ANNOTATIONS } from '@yurt/apis';
import { conditionOf, ControllerRevisions, DaemonSets, mergePatch, Nodes, Pods, ref, strategicPatch } from '@yurt/kube';
import { historyOf } from '@yurt/revisions';
import { eventually, installCrds, startControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { acceptFailures, formatState, planRollout } from '../src/index.ts';
import { STRATEGY } from './literals.ts';
import { grantDeclaredRights, imageOf, settings, startScene, times } from './scene.ts';

// These tests mostly wait for deadlines and heartbeats.
vi.setConfig({ maxConcurrency: 12 });

let plane;
beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['daemonset'] });
  await Promise.all([grantDeclaredRights(plane), installCrds(plane)]);
});
afterAll(() => plane?.stop());

const STATE_WRITE = { method: 'PATCH', path: '/daemonsets/agent' };
const firstAreCanaries = (count) => (index) => ({ canary: String(index < count) });

/** A scene whose updater has seen the first install complete. */
async function start(test, options) {
  const scene = await startScene(plane, test, { ...options, policy: { soak: '0s', ...options.policy } });
  const updater = await scene.startUpdater();
  await scene.expectState({ completed: expect.any(String) });
  return { scene, updater };
}

async function changeLeader(scene, updater) {
  await updater.stop();
  const successor = await scene.startUpdater();
  await successor.replan();
  return successor;
}

/** What `kubectl yurt rollout resume` does. */
async function resume(scene) {
  const { client } = plane;
  const daemonSet = await client.get(DaemonSets, scene.agent);
  const revisions = await client.list(ControllerRevisions, { namespace: daemonSet.metadata.namespace });
  const nodes = new Map((await client.list(Nodes)).map((node) => [node.metadata.name, node]));
  const history = historyOf(daemonSet, revisions);
  const plan = planRollout({ daemonSet, history, pods: await scene.pods(), nodes, now: Date.now() });
  await scene.annotate({ [ROLLOUT_ANNOTATIONS.state]: formatState(acceptFailures(plan.state, plan.nodes)) });
}

describe.concurrent('a rollout', () => {
  it('of a release that silences its nodes halts after a handful, until a new template comes', async (test) => {
    const { scene, updater } = await start(test, { size: 30, budget: '2' });
    const lost = new Map();
    scene.fleet.setBehaviour((pod) => {
      const { nodeName } = pod.spec;
      if (imageOf(pod) !== 'lethal') return undefined;
      if (!lost.has(nodeName)) lost.set(nodeName, scene.fleet.markUnreachable([nodeName]));
      return { kind: 'never-ready' };
    });
    await scene.release('lethal');
    await scene.expectSaid('RolloutHalted', [/touched nodes failed/]);
    await Promise.all(lost.values());
    const successor = await changeLeader(scene, updater);
    await successor.expectNodes({ failed: lost.size, paused: 30 - lost.size });
    expect(await successor.metric('yurt_rollout_halted')).toBe(1);
    expect(scene.deletions().length).toBeLessThanOrEqual(5);
    expect(await scene.said('RolloutHalted')).toHaveLength(1);

    await scene.annotate({ 'apps.openyurt.io/max-unavailable': '50%' });
    await scene.release('v2');
    await successor.expectNodes({ offline: lost.size, updated: 30 - lost.size });
    await scene.expectSaid('RolloutComplete', [`${30 - lost.size} of 30 nodes`]);
    expect(await successor.metric('yurt_rollout_halted')).toBe(0);
  });

  it('halts at the deadline, and moves on to the next node when it is resumed', async (test) => {
    const { scene, updater } = await start(test, {});
    await scene.release('bad');
    await scene.expectImages(['(bad)', 'v1', 'v1']);
    await scene.annotate(settings({ 'progress-deadline': '2s' }));
    await scene.expectSaid('RolloutHalted', [/fills the budget/]);
    await changeLeader(scene, updater);
    await scene.expectImages(['(bad)', 'v1', 'v1']);
    expect(scene.deletions()).toHaveLength(1);
    await resume(scene);
    await scene.expectImages(['(bad)', '(bad)', 'v1']);
  });

  it('restores the whole template that last completed, and restarts no other pod', async (test) => {
    const policy = { 'on-failure': 'rollback', 'max-failures': '0' };
    const { scene, updater } = await start(test, { policy });
    const { template } = (await plane.client.get(DaemonSets, scene.agent)).spec;
    const [, ...untouched] = await scene.pods();
    const containers = [{ name: 'main', image: 'bad', env: [{ name: 'ADDED', value: 'yes' }] }];
    await plane.client.patch(DaemonSets, scene.agent, strategicPatch({ spec: { template: { spec: { containers } } } }));
    await scene.expectImages(['(bad)', 'v1', 'v1']);
    await changeLeader(scene, updater);

    await scene.annotate(settings({ 'progress-deadline': '1s' }));
    await scene.expectSaid('RolloutRolledBack', [/Restored the template of agent-/]);
    await scene.expectSaid('RolloutComplete', [/The rollback is complete/]);
    await scene.expectImages(times(3, 'v1'));
    expect((await plane.client.get(DaemonSets, scene.agent)).spec.template).toEqual(template);
    expect((await scene.pods()).slice(1)).toEqual(untouched);
  });

  it('is not rolled back once it has completed', async (test) => {
    const policy = { 'on-failure': 'rollback', 'max-failures': '0' };
    const { scene, updater } = await start(test, { size: 2, budget: '2', policy });
    await scene.release('v2');
    await scene.expectSaid('RolloutComplete', [/2 of 2 nodes/]);
    await scene.annotate(settings({ 'progress-deadline': '1ms' }));
    scene.fleet.setBehaviour(() => ({ kind: 'crash-loop' }));
    await scene.expectImages(['(v2)', '(v2)']);
    await updater.replan();
    expect(imageOf((await plane.client.get(DaemonSets, scene.agent)).spec.template)).toBe('v2');
    expect(await scene.events('Warning')).toEqual([]);
  });

  it('says when it cannot be rolled back, even if the answer to its write is lost', async (test) => {
    const scene = await startScene(plane, test, { policy: { 'on-failure': 'rollback', 'progress-deadline': '1s' } });
    await scene.release('bad');
    const isHalt = ({ method, body }) => method === 'PATCH' && body.includes('halted');
    const loss = scene.proxy.drop(isHalt, { stage: 'response', times: 1 });
    await scene.startUpdater();
    await scene.expectSaid('RolloutHalted', [/cannot be rolled back: no earlier template/]);
    expect(loss.hits).toBe(1);
  });

  it('touches no other node while the canary crashes, and opens each wave once', async (test) => {
    const policy = { waves: 'canary=true', soak: '1s' };
    const { scene, updater } = await start(test, { budget: '3', policy, labelsOf: firstAreCanaries(1) });
    await scene.release('bad');
    await scene.expectImages(['(bad)', 'v1', 'v1']);
    const successor = await changeLeader(scene, updater);
    await successor.expectNodes({ updating: 1, 'later-wave': 2 });
    expect(scene.deletions()).toHaveLength(1);
    await scene.expectSaid('WaveStarted', [/Wave 1 of 2/]);

    await scene.release('v2');
    await scene.expectImages(times(3, 'v2'));
    await scene.expectSaid('WaveStarted', [/Wave 1 of 2/, /Wave 1 of 2/, /Wave 2 of 2/]);
  });

  it('deletes nothing while it is paused, and then finishes', async (test) => {
    const { scene, updater } = await start(test, {});
    const first = scene.proxy.hold({ method: 'DELETE' });
    await scene.release('v2');
    await eventually(() => expect(first.hits).toBe(1));
    await scene.annotate(settings({ paused: 'true' }));
    first.release();
    await updater.expectNodes({ updated: 1, paused: 2 });
    await changeLeader(scene, updater);
    expect(scene.deletions()).toHaveLength(1);

    await scene.annotate(settings({ paused: null }));
    await scene.expectImages(times(3, 'v2'));
  });

  it('acts only on a stored state, and overwrites none that came meanwhile', async (test) => {
    const { scene } = await start(test, {});
    const write = scene.proxy.hold(STATE_WRITE);
    await scene.release('bad');
    await eventually(() => expect(write.hits).toBe(1));
    expect(scene.deletions()).toEqual([]);
    const held = JSON.parse(JSON.parse(scene.proxy.seen(STATE_WRITE).at(-1).body).at(-1).value);
    await scene.annotate({ [ROLLOUT_ANNOTATIONS.state]: formatState({ ...held, accepted: held.began }) });
    write.release();
    await scene.expectImages(['(bad)', 'v1', 'v1']);
    expect(await scene.state()).toMatchObject({ accepted: held.began });
  });

  it('never has both nodes of a pool down', async (test) => {
    const labelsOf = (index, namespace) => ({ [NODE_POOL_LABEL]: `${namespace}-${index >> 1}` });
    const policy = { 'max-unavailable-per-pool': '1' };
    const { scene } = await start(test, { size: 4, budget: '10', policy, labelsOf });
    const outages = await Promise.all([0, 2].map((at) => scene.watchOutages(scene.nodes.slice(at, at + 2))));
    await scene.release('v2');
    await scene.expectImages(times(4, 'v2'));
    expect(await Promise.all(outages.map((worst) => worst()))).toEqual([1, 1]);
  });

  it('passes over a node whose window is malformed, with one warning', async (test) => {
    const { scene, updater } = await start(test, { size: 2 });
    const annotate = (window) =>
      plane.client.patch(Nodes, ref(scene.nodes[0]), mergePatch({ metadata: { annotations: settings({ window }) } }));
    await annotate('weekdays');
    await updater.replan();
    await scene.release('v2');
    await updater.expectNodes({ 'outside-window': 1, updated: 1 });
    await scene.expectSaid('InvalidRolloutPolicy', [/window is "weekdays" on Node .*for example/]);
    expect(scene.deletions()).toHaveLength(1);
    await annotate(null);
    await scene.expectImages(['v2', 'v2']);
  });

  it('is offered by wave in OTA mode, and not while paused or malformed', async (test) => {
    const policy = { waves: 'canary=true' };
    const { scene, updater } = await start(test, { strategy: 'OTA', policy, labelsOf: firstAreCanaries(2) });
    const expectOffers = (offers) =>
      eventually(async () => {
        const statuses = (await scene.pods()).map((pod) => conditionOf(pod, 'PodNeedUpgrade')?.status === 'True');
        expect(statuses).toEqual(offers);
      });
    await scene.fleet.markUnreachable([scene.nodes[1]]);
    await scene.release('v2');
    for (const paused of ['true', 'maybe']) {
      await expectOffers([true, true, false]);
      await scene.annotate(settings({ paused }));
      await expectOffers([false, false, false]);
      await scene.annotate(settings({ paused: null }));
    }
    await plane.client.delete(Pods, (await scene.pods())[0]);
    await expectOffers([false, true, true]);
    await updater.expectNodes({ updated: 1, offline: 1, 'awaiting-owner': 1 });

    await scene.annotate({ [STRATEGY]: null });
    await eventually(async () => expect(await scene.state()).toBeUndefined());
    await expectOffers([false, false, false]);
    expect([await updater.metric('yurt_rollout_nodes'), await updater.metric('yurt_rollout_halted')]).toEqual([
      undefined,
      undefined,
    ]);
  });
});

// Alone, because it moves the clock.
it("a rollout starts on a timer when a pool's window opens", async (test) => {
  const labelsOf = (index, namespace) => (index === 0 ? { [NODE_POOL_LABEL]: namespace } : {});
  const { scene, updater } = await start(test, { size: 2, labelsOf });
  const windowFrom = (time) => {
    const clock = (at) => new Date(at).toISOString().slice(11, 16);
    return { annotations: settings({ window: `Mon-Sun ${clock(time)}-${clock(time + 3_600_000)} UTC` }) };
  };
  const metadata = { name: scene.agent.metadata.namespace, ...windowFrom(Date.now() + 7_200_000) };
  const pool = await plane.client.create(NodePools, { metadata, spec: { type: 'Edge' } });
  await eventually(async () =>
    expect(await updater.metric('yurt_cache_objects', { resource: 'nodepools.apps.openyurt.io' })).toBe(1),
  );
  await scene.release('v2');
  await updater.expectNodes({ 'outside-window': 1, updated: 1 });

  // Windows open on the minute, so this process's clock is moved to just before one.
  const realNow = Date.now;
  const opensAt = Math.ceil((realNow() + 2000) / 60_000) * 60_000;
  const skewMs = opensAt - 2000 - realNow();
  Date.now = () => realNow() + skewMs;
  test.onTestFinished(() => void (Date.now = realNow));
  await plane.client.patch(NodePools, pool, mergePatch({ metadata: windowFrom(opensAt) }));
  await scene.expectImages(['v2', 'v2']);
  expect(scene.proxy.seen({ method: 'DELETE' }).at(-1).time).toBeGreaterThanOrEqual(opensAt);
});
