import { conditionOf, mergePatch, Nodes, Pods, ref, strategicPatch } from '@yurt/kube';
import { eventually, startControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { BUDGET, STRATEGY } from './literals.ts';
import { grantDeclaredRights, startScene, times } from './scene.ts';

let plane;
beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['daemonset'] });
  await grantDeclaredRights(plane);
});
afterAll(() => plane?.stop());

const POD_WATCH = { path: '/pods', watch: true };

describe.concurrent('a rolling update', () => {
  it('passes offline nodes within the budget, catches them up, and then rests', async (test) => {
    const scene = await startScene(plane, test, { size: 12, budget: '2' });
    const [offline, online] = [scene.nodes.slice(0, 3), scene.nodes.slice(3)];
    await scene.fleet.markUnreachable(offline);
    await scene.expectStatus({ desiredNumberScheduled: 9, numberMisscheduled: 3 });
    const worstOutage = await scene.watchOutages(online);
    const updater = await scene.startUpdater();

    await scene.release('v2');
    await scene.expectImages([...times(3, '(v1)'), ...times(9, 'v2')]);
    expect(await worstOutage()).toBeOneOf([1, 2]);

    // Back, with their pods still marked from the outage and replacements that do not start.
    await scene.fleet.reconnect(offline, { pods: false });
    const terminating = async () => (await scene.pods()).filter(({ metadata }) => metadata.deletionTimestamp);
    await eventually(async () => expect(await terminating()).toHaveLength(2));
    await updater.replan();
    expect(await terminating()).toHaveLength(2);
    await scene.fleet.reconnect(offline);
    await scene.expectImages(times(12, 'v2'));
    expect(await scene.said('SuccessfulDelete')).toContainEqual(expect.stringMatching(/Deleted pod: agent-/));

    await updater.stop();
    const successor = await scene.startUpdater();
    await successor.replan();
    expect(successor.writes).toEqual([]);
  });

  it('makes no pass for changes that cannot matter', async (test) => {
    const scene = await startScene(plane, test);
    const updater = await scene.startUpdater();
    // One stores the state, and one sees it arrive.
    await eventually(() => expect(updater.passes()).toBe(2));
    const touch = mergePatch({ metadata: { labels: { touched: 'yes' } } });
    for (const pod of await scene.pods()) await plane.client.patch(Pods, pod, touch);
    for (const name of scene.nodes) await plane.client.patch(Nodes, ref(name), touch);

    // This one does matter, and its pass comes after any that the others could have caused.
    await scene.annotate({ [BUDGET]: '0' });
    await eventually(async () => expect(await scene.events('Warning')).toHaveLength(1));
    expect(updater.passes()).toBe(3);
  });

  it('loses only one node to three bad templates in a row', async (test) => {
    const scene = await startScene(plane, test);
    const worstOutage = await scene.watchOutages();
    await scene.startUpdater();
    for (const image of ['bad-1', 'bad-2', 'bad-3']) {
      await scene.release(image);
      await scene.expectImages([`(${image})`, 'v1', 'v1']);
    }
    await scene.release('v1');
    await scene.expectImages(times(3, 'v1'));
    expect([await worstOutage(), new Set(scene.deletions()).size]).toEqual([1, 4]);
  });

  it('goes on by itself when minReadySeconds have passed', async (test) => {
    const scene = await startScene(plane, test, { size: 2, spec: { minReadySeconds: 2 } });
    await scene.startUpdater();
    await scene.release('v2');
    await scene.expectImages(['v2', 'v2']);
    const readyAt = Date.parse(conditionOf((await scene.pods())[0], 'Ready').lastTransitionTime);
    expect(scene.proxy.seen({ method: 'DELETE' }).at(-1).time).toBeGreaterThan(readyAt + 2000);
  });

  it('says once that an annotation is bad, and starts when it is mended', async (test) => {
    const scene = await startScene(plane, test, { budget: 'abc' });
    const updater = await scene.startUpdater();
    await scene.release('v2');
    await updater.replan();
    const message = expect.stringContaining('apps.openyurt.io/max-unavailable is "abc"');
    await eventually(async () => {
      expect(await scene.events('Warning')).toMatchObject([{ reason: 'InvalidMaxUnavailable', message, count: 1 }]);
    });
    const complaints = updater.logs.filter(({ level, controller }) => controller && ['warn', 'error'].includes(level));
    expect(complaints).toMatchObject([{ problem: message }]);
    expect(scene.deletions()).toEqual([]);

    await scene.annotate({ [BUDGET]: '100%' });
    await scene.expectImages(times(3, 'v2'));
  });
});

describe.concurrent('under faults', () => {
  it('a late cache causes no second deletion', async (test) => {
    const scene = await startScene(plane, test);
    const updater = await scene.startUpdater();
    const late = scene.proxy.freezeWatches(POD_WATCH);
    await scene.release('v2');
    await scene.expectImages(['v2', 'v1', 'v1']);
    await updater.replan();
    expect(scene.deletions()).toHaveLength(1);

    late.release();
    await scene.expectImages(times(3, 'v2'));
    expect(scene.deletions()).toHaveLength(3);
  });

  it('a new leader with a late cache counts what the former one deleted', async (test) => {
    const scene = await startScene(plane, test);
    const updater = await scene.startUpdater();
    scene.proxy.freezeWatches(POD_WATCH);
    await scene.annotate({ [BUDGET]: 'held' });
    await scene.release('bad-1');
    await plane.client.delete(Pods, (await scene.pods())[2]);
    await scene.expectImages(['v1', 'v1', '(bad-1)']);

    await scene.annotate({ [BUDGET]: '1' });
    await eventually(() => expect(scene.proxy.seen({ method: 'GET', path: '/daemonsets/agent' })).not.toEqual([]));
    await updater.replan();
    expect(scene.deletions()).toEqual([]);
  });

  it('a new leader keeps the place of a node that is returning from an outage in mid-update', async (test) => {
    const scene = await startScene(plane, test);
    const lost = scene.nodes.slice(0, 1);
    await scene.fleet.cutOff(lost);
    const updater = await scene.startUpdater();
    await scene.release('v2');
    await scene.expectImages(['(v1)', 'v1', 'v1']);
    await scene.fleet.markUnreachable(lost);
    await updater.stop();

    // Its kubelet finishes with the old pod while the taint still keeps the new one off.
    await plane.client.delete(Pods, (await scene.pods())[0], { gracePeriodSeconds: 0 });
    await scene.expectStatus({ desiredNumberScheduled: 2, numberMisscheduled: 0 });
    const successor = await scene.startUpdater();
    await successor.replan();
    expect(scene.deletions()).toHaveLength(1);

    await scene.fleet.reconnect(lost);
    await scene.expectImages(times(3, 'v2'));
  });

  it('a pod that the status does not count yet hides no node that is between two pods', async (test) => {
    const scene = await startScene(plane, test, { size: 4, budget: 'held' });
    const [slow, , , newcomer] = scene.nodes;
    const keepOff = (name, effect) =>
      plane.client.patch(Nodes, ref(name), mergePatch({ spec: { taints: effect ? [{ key: 'wait', effect }] : [] } }));
    await keepOff(newcomer, 'NoExecute');
    await scene.expectImages(times(3, 'v1'));
    await scene.release('v2');
    await scene.expectStatus({ observedGeneration: 2, desiredNumberScheduled: 3, numberMisscheduled: 0 });
    const thaw = await scene.freezeStatus();
    // The taint stands for a replacement that is slow to be created.
    await keepOff(slow, 'NoSchedule');
    const updater = await scene.startUpdater();
    await scene.annotate({ [BUDGET]: '1' });
    await scene.expectImages(['v1', 'v1']);

    await keepOff(newcomer);
    await eventually(async () => expect(await updater.metric('yurt_rollout_nodes', { state: 'updated' })).toBe(1));
    const before = updater.passes();
    await scene.annotate({ [BUDGET]: '1%' });
    await eventually(() => expect(updater.passes()).toBeGreaterThan(before));
    expect(scene.deletions()).toHaveLength(1);

    await thaw();
    await keepOff(slow);
    await scene.expectImages(times(4, 'v2'));
  });

  it('a stale cache blocks deletion until it is current again', async (test) => {
    const scene = await startScene(plane, test);
    const updater = await scene.startUpdater({ watchSeconds: 1, graceMs: 1000 });
    const silence = scene.proxy.freezeWatches({ path: '/nodes' });
    await eventually(async () => expect(await updater.metric('yurt_cache_fresh', { resource: 'nodes' })).toBe(0));
    await scene.release('v2');
    await scene.expectStatus({ observedGeneration: 2 });
    const attempts = silence.hits;
    await eventually(() => expect(silence.hits).toBeGreaterThan(attempts));
    expect(scene.deletions()).toEqual([]);

    silence.release();
    await scene.expectImages(times(3, 'v2'));
  });

  it('a rollback that the cache has missed stops the deletion', async (test) => {
    const scene = await startScene(plane, test);
    await scene.startUpdater();
    const liveRead = scene.proxy.hold({ method: 'GET', path: '/daemonsets/agent' });
    await scene.release('v2');
    await eventually(() => expect(liveRead.hits).toBe(1));
    scene.proxy.freezeWatches({ path: '/daemonsets' });
    await scene.release('v1');
    liveRead.release();
    await eventually(() =>
      expect(scene.proxy.seen({ method: 'GET', path: '/daemonsets/agent' }).length).toBeGreaterThan(2),
    );
    expect(scene.deletions()).toEqual([]);
  });

  it.for(['request', 'response'])('a deletion whose %s is lost keeps its place in the budget', async (stage, test) => {
    const scene = await startScene(plane, test);
    const worstOutage = await scene.watchOutages();
    const [{ metadata: first }] = await scene.pods();
    await scene.startUpdater();
    const late = scene.proxy.freezeWatches(POD_WATCH);
    scene.proxy.drop({ method: 'DELETE' }, { stage, times: 1 });
    await scene.release('v2');
    await eventually(() => expect(scene.deletions()).toEqual([first.name, first.name]));

    late.release();
    await scene.expectImages(times(3, 'v2'));
    expect(await worstOutage()).toBe(1);
  });

  it('a refused deletion and a hanging one do not stall the rest', async (test) => {
    const scene = await startScene(plane, test, { size: 5, budget: '2' });
    const [refused, hanging] = (await scene.pods()).map(({ metadata }) => ({ method: 'DELETE', path: metadata.name }));
    scene.proxy.respond(refused, { status: 403 });
    scene.proxy.hold(hanging);
    await scene.startUpdater();
    await scene.release('v2');
    await scene.expectImages(['v1', 'v1', 'v2', 'v2', 'v2']);
    expect(scene.proxy.seen(hanging)).toHaveLength(1);
    expect((await scene.events('Warning'))[0]).toMatchObject({
      reason: 'FailedDelete',
      message: expect.stringMatching(/^Error deleting: .*403/),
    });

    scene.proxy.releaseAll();
    await scene.expectImages(times(5, 'v2'));
  });
});

describe.concurrent('OTA mode', () => {
  const expectOffers = (scene, statuses) =>
    eventually(async () => {
      const offers = (await scene.pods()).map((pod) => conditionOf(pod, 'PodNeedUpgrade'));
      expect(offers.map((offer) => offer?.status)).toEqual(statuses);
      return offers;
    });
  const messageFor = ({ metadata }) => `controllerrevision: ${metadata.labels['controller-revision-hash']}`;

  it('offers the upgrade, deletes nothing, and takes the offer back when the mode ends', async (test) => {
    const scene = await startScene(plane, test, { strategy: 'ota' });
    await scene.fleet.markUnreachable(scene.nodes.slice(2));
    const updater = await scene.startUpdater();
    const [current] = await expectOffers(scene, times(3, 'False'));
    expect(current).toEqual({
      type: 'PodNeedUpgrade',
      status: 'False',
      message: messageFor((await scene.pods())[0]),
      lastProbeTime: null,
      lastTransitionTime: expect.any(String),
    });

    await scene.release('v2');
    await expectOffers(scene, times(3, 'True'));
    await plane.client.delete(Pods, (await scene.pods())[0]);
    await scene.expectImages(['v2', 'v1', '(v1)']);
    const offers = await expectOffers(scene, ['False', 'True', 'True']);
    expect(offers.map(({ message }) => message)).toEqual(times(3, messageFor((await scene.pods())[0])));
    await updater.stop();
    const successor = await scene.startUpdater();
    await successor.replan();
    expect([successor.writes, scene.deletions(), await scene.events('Normal')]).toEqual([[], [], []]);

    // While no manager runs.
    await successor.stop();
    const pulled = strategicPatch({ status: { conditions: [{ type: 'PodImageReady', status: 'True' }] } });
    await plane.client.patch(Pods, (await scene.pods())[1], pulled, { subresource: 'status' });
    await scene.annotate({ [STRATEGY]: null });
    await scene.startUpdater();
    await expectOffers(scene, times(3, undefined));
    expect(conditionOf((await scene.pods())[1], 'PodImageReady')).toBeUndefined();
    await scene.expectImages(['v2', 'v1', '(v1)']);
  });

  it('marks the other pods when one write fails, and never another pod of the same name', async (test) => {
    const scene = await startScene(plane, test, { strategy: 'OTA' });
    const [failing, replaced] = await scene.pods();
    const failure = scene.proxy.respond({ method: 'PATCH', path: failing.metadata.name }, { status: 500 });
    const delayed = scene.proxy.hold({ method: 'PATCH', path: replaced.metadata.name });
    await scene.startUpdater();
    await expectOffers(scene, [undefined, undefined, 'False']);
    await eventually(() => expect(delayed.hits).toBe(1));

    const { name, namespace } = replaced.metadata;
    await plane.client.delete(Pods, replaced, { gracePeriodSeconds: 0 });
    const spec = { nodeName: 'elsewhere', containers: [{ name: 'main', image: 'other' }] };
    const namesake = await plane.client.create(Pods, { metadata: { name, namespace }, spec });
    delayed.release();
    await eventually(() => expect(scene.proxy.seen({ method: 'PATCH', path: name })[0].status).toBe(409));
    expect(await plane.client.get(Pods, namesake)).toEqual(namesake);

    failure.release();
    await expectOffers(scene, [undefined, 'False', 'False', 'False']);
  });
});
