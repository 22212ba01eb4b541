import { setPodCondition, tokenOf, versionMessage } from '@yurt/apis';
import { conditionOf, ControllerRevisions, DaemonSets, Jobs, mergePatch, Pods, strategicPatch } from '@yurt/kube';
import { historyOf } from '@yurt/revisions';
import { startControllers } from '@yurt/runtime/testing';
import { daemonSet, eventually, grantRights, startControlPlane, startFleet } from '@yurt/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { imagePreheat, judgePull, judgeUpdate, otaStateOf, pullJob } from '../src/index.ts';

const NODE = 'till';
const TAINT = { key: 'edge', effect: 'NoExecute' };
/** How a pull ends, by namespace. */
const outcomes = new Map();
const behaviour = ({ metadata, spec }) =>
  spec.restartPolicy === 'OnFailure' ? { kind: outcomes.get(metadata.namespace) } : undefined;
let plane, fleet, manager;

beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['daemonset', 'job', 'garbagecollector'] });
  fleet = await startFleet(plane, { nodes: [{ name: NODE, spec: { taints: [TAINT] } }], behaviour });
  await grantRights(plane, 'preheat', imagePreheat.permissions);
  const kubeconfig = await plane.kubeconfigFor({ user: 'preheat' });
  manager = await startControllers({ kubeconfig, controllers: [imagePreheat] });
});

afterAll(async () => {
  await manager?.stop();
  await plane?.stop();
  expect(manager.logs.filter(({ level }) => level === 'error')).toEqual([]);
});

/** One daemon pod, to which `app:v2` is on offer. */
async function startScene(outcome, name = 'agent') {
  const { client } = plane;
  const namespace = await plane.createNamespace();
  outcomes.set(namespace, outcome);
  const podSpec = { tolerations: [TAINT], initContainers: [{ name: 'setup', image: 'setup:v1' }] };
  const agent = await client.create(DaemonSets, daemonSet({ name, namespace, podSpec }));
  const pod = async () => (await client.list(Pods, { namespace, labelSelector: 'app' }))[0];
  await eventually(async () => expect(conditionOf(await pod(), 'Ready').status).toBe('True'));
  const writeStatus = (patchFor) =>
    eventually(async () => {
      const live = await pod();
      await client.patch(Pods, live, patchFor(live), { subresource: 'status' });
    });

  const scene = {
    namespace,
    pod,
    jobs: () => client.list(Jobs, { namespace }),
    async release(image) {
      const template = { spec: { containers: [{ name: 'main', image }] } };
      const live = await client.patch(DaemonSets, agent, strategicPatch({ spec: { template } }));
      return eventually(async () => {
        const { version } = historyOf(live, await client.list(ControllerRevisions, { namespace }));
        expect(version).toBeDefined();
        return { version, template: live.spec.template };
      });
    },
    offer: ({ version }) =>
      writeStatus((live) =>
        setPodCondition(live, { type: 'PodNeedUpgrade', status: 'True', message: versionMessage(version) }, Date.now()),
      ),
    request: () => writeStatus((live) => judgePull(live, NODE, Date.now()).patch),
    expectState: (state) => eventually(async () => expect(otaStateOf(await pod())).toBe(state)),
    job: () =>
      eventually(async () => {
        const jobs = await scene.jobs();
        expect(jobs).toHaveLength(1);
        return jobs[0];
      }),
  };
  const offer = await scene.release('app:v2');
  await scene.offer(offer);
  return { ...scene, offered: offer };
}

it.concurrent('pulls the new images for a pod with a long name, and then lets it update', async () => {
  const scene = await startScene('succeed', 'a'.repeat(44));
  await scene.request();
  await scene.expectState('downloaded');

  const pod = await scene.pod();
  expect(pod.metadata.name).toHaveLength(50);
  expect(tokenOf(pod, 'PodImageReady')).toBe(scene.offered.version);
  expect(conditionOf(pod, 'Ready').status).toBe('True');
  expect(judgeUpdate(pod, NODE)).toEqual({ kind: 'daemon-pod' });
  expect((await scene.job()).spec.template.spec).toMatchObject({
    nodeName: NODE,
    tolerations: expect.arrayContaining([TAINT]),
    containers: [
      { name: 'prepull-main', image: 'app:v2' },
      { name: 'prepull-init-setup', image: 'setup:v1' },
    ],
  });

  await plane.client.delete(Pods, pod);
  await eventually(async () => expect(await scene.jobs()).toEqual([]));
});

it.concurrent('counts an image that cannot run as pulled', async () => {
  const scene = await startScene('never-ready');
  await scene.request();
  await scene.expectState('downloaded');
  expect((await scene.job()).status.succeeded).toBeUndefined();
});

it.concurrent('reports a pull that runs out of time, and starts afresh only when asked again', async () => {
  const scene = await startScene('image-pull-failure');
  await scene.request();
  const job = await scene.job();
  await plane.client.patch(Jobs, job, mergePatch({ spec: { activeDeadlineSeconds: 1 } }));
  await scene.expectState('download-failed');
  const pod = await scene.pod();
  expect(conditionOf(pod, 'PodImageReady').message).toBe(`pull image job ${job.metadata.name} failed`);
  expect(judgeUpdate(pod, NODE)).toMatchObject({ status: 403 });
  await eventually(async () => expect(await scene.jobs()).toEqual([]));

  outcomes.set(scene.namespace, 'succeed');
  await scene.request();
  await scene.expectState('downloaded');
  const started = manager.logs.filter(
    (entry) => entry.msg === 'started to pull images' && entry.job === job.metadata.name,
  );
  expect(started).toHaveLength(2);
});

it.concurrent('pulls no newer template under the name of an older offer', async () => {
  const scene = await startScene('succeed');
  const newer = await scene.release('app:v3');
  // The controller's watch of DaemonSets is in order, so this later one tells that it has seen the release.
  const witness = await startScene('succeed');
  await witness.request();
  await witness.expectState('downloaded');

  await scene.request();
  const waited = ({ key, result }) => key?.startsWith(`${scene.namespace}/`) && result === 'requeue_after';
  await eventually(() => expect(manager.logs.some(waited)).toBe(true));
  expect(await scene.jobs()).toEqual([]);

  await scene.offer(newer);
  await scene.request();
  await scene.expectState('downloaded');
  expect((await scene.job()).spec.template.spec.containers[0].image).toBe('app:v3');
});

it.concurrent("sees through a pull that OpenYurt's manager started", async () => {
  const scene = await startScene('image-pull-failure');
  const draft = pullJob(await scene.pod(), scene.offered.template, scene.offered.version);
  delete draft.metadata.labels;
  delete draft.spec.template.metadata;
  const { metadata } = await plane.client.create(Jobs, draft);
  await scene.request();
  await eventually(() => expect(manager.logs.some(({ key }) => key?.startsWith(`${scene.namespace}/`))).toBe(true));

  outcomes.set(scene.namespace, 'succeed');
  fleet.setBehaviour(behaviour);
  await scene.expectState('downloaded');
  expect((await scene.job()).metadata.uid).toBe(metadata.uid);
});

it.concurrent('ends a request whose Job is refused, and says why', async () => {
  const scene = await startScene('succeed');
  const { namespace } = scene;
  await plane.kubectl(['create', 'quota', 'none', '-n', namespace, '--hard=count/jobs.batch=0']);
  const status = JSON.stringify({ status: { hard: { 'count/jobs.batch': '0' }, used: { 'count/jobs.batch': '0' } } });
  await plane.kubectl(['patch', 'quota', 'none', '-n', namespace, '--subresource=status', '-p', status]);
  const trial = ['create', 'job', 'trial', '-n', namespace, '--image=app', '--dry-run=server'];
  await eventually(() => expect(plane.kubectl(trial)).rejects.toThrow('exceeded quota'));

  await scene.request();
  await scene.expectState('download-failed');
  expect(conditionOf(await scene.pod(), 'PodImageReady').message).toContain('exceeded quota');
});
