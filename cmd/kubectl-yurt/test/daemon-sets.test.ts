import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { daemonPodUpdater } from '@yurt/daemon-pod-updater';
import { conditionOf, DaemonSets, Pods, strategicPatch } from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import { eventually, run, startControlPlane, startFaultProxy } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { BUDGET } from './literals.ts';
import { PLUGIN, startScene } from './scene.ts';

let plane;
beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['daemonset'] });
  const updater = await startControllers({ kubeconfig: plane.kubeconfig, controllers: [daemonPodUpdater] });
  plane.beforeStop(() => updater.stop());
});
afterAll(() => plane?.stop());

const STATUS = 'rollout status ds/agent';
const failure = (message, code = 1) => ({ code, stderr: `error: ${message}\n` });

describe.concurrent('rollout status', () => {
  it('names a failing node, times out, and then follows the undo past an offline node', async () => {
    const scene = await startScene(plane);
    const [first, , last] = scene.nodes;
    await scene.fleet.markUnreachable([last]);
    await scene.release('v2');
    await scene.expectImages(['v2', 'v2', 'v1']);
    await scene.release('bad');
    await eventually(async () => {
      const { code, stdout } = await scene.yurt(STATUS);
      expect(stdout).toMatch(new RegExp(`^${first} +updating +3 +the new pod is not ready: CrashLoopBackOff$`, 'm'));
      expect(code).toBe(0);
    });
    const late = await scene.yurt(`${STATUS} --timeout 1s`);
    expect(late).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: timed out after 1s: .+\n$/) });

    const watch = scene.start(`${STATUS} -w`);
    await watch.waitForLine('0/3 updated, 1 updating, 1 waiting, 1 deferred');
    expect((await scene.yurt('rollout undo ds/agent')).stdout).toBe('daemonset.apps/agent rolled back to revision 2\n');
    expect((await watch.exited).code).toBe(0);
    expect(watch.stdout).toMatch(new RegExp(`^${last} +offline +1 +offline\n\nFinished: every online node`, 'm'));
    expect(watch.output).not.toContain('\x1b');

    const all = scene.start(`${STATUS} -w --require-all -o yaml`);
    await all.waitForLine('1 offline node to go');
    await scene.fleet.reconnect([last]);
    expect((await all.exited).code).toBe(0);
    expect(parse(all.stdout.split('---\n').at(-1))).toMatchObject({ phase: 'finished', counts: { updated: 3 } });
  });

  it('survives a lost connection and expired watches, on a DaemonSet that is only OnDelete', async () => {
    const scene = await startScene(plane, { size: 1, strategy: '' });
    const proxy = await startFaultProxy(plane);
    await scene.release('v2');
    const watch = scene.start(`${STATUS} --watch`, proxy.kubeconfig);
    await watch.waitForLine('0/1 updated, 1 waiting');
    await proxy.down();
    await watch.waitForLine('warning: lost touch with the API server; retrying');
    await plane.client.delete(Pods, (await scene.pods())[0]);
    await scene.expectImages(['v2']);
    proxy.failWatches({ path: /pods/ }, { times: 1 });
    await proxy.up();
    expect((await watch.exited).code).toBe(0);
    expect(watch.stdout).toContain('Finished: every node is up to date');
  });

  it('follows a RollingUpdate', async () => {
    const spec = { updateStrategy: { type: 'RollingUpdate' } };
    const scene = await startScene(plane, { size: 2, strategy: '', spec });
    await scene.release('v2');
    expect(await scene.yurt(`${STATUS} -w`)).toMatchObject({ code: 0, stdout: expect.stringContaining('2/2 updated') });
    expect((await scene.pods()).map((pod) => pod.spec.containers[0].image)).toEqual(['v2', 'v2']);
  });

  it('ends at once when it is blocked or access is denied, and notices deletion', async () => {
    const scene = await startScene(plane, { size: 1 });
    await scene.release('v2', { [BUDGET]: 'many' });
    expect(await scene.yurt(`${STATUS} -w`)).toMatchObject({
      ...failure('the rollout of daemonset "agent" is blocked', 2),
      stdout: expect.stringContaining('max-unavailable is "many"'),
    });

    await scene.release('bad', { [BUDGET]: '1' });
    const proxy = await startFaultProxy(plane);
    proxy.respond({ path: /nodes/, watch: true }, { status: 403 });
    const denied = await scene.yurt(`${STATUS} -w`, proxy.kubeconfig);
    expect(denied).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: watch nodes.*403/) });

    const watch = scene.start(`${STATUS} -w`);
    await watch.waitForLine('0/1 updated');
    await plane.client.delete(DaemonSets, scene.agent);
    expect({ ...(await watch.exited), stderr: watch.stderr }).toMatchObject(
      failure('daemonset "agent" has been deleted'),
    );
    const absence = `daemonset "agent" does not exist in namespace "${scene.namespace}"`;
    expect(await scene.yurt(STATUS)).toMatchObject(failure(absence));
  });
});

describe.concurrent('a safe rollout', () => {
  const own = (name) => `yurt-manager/${name}`;
  const annotationsOf = async (scene) => (await plane.client.get(DaemonSets, scene.agent)).metadata.annotations;
  const annotate = (scene, annotations) =>
    plane.client.patch(DaemonSets, scene.agent, strategicPatch({ metadata: { annotations } }));

  it('is planned, paused and resumed', async () => {
    const scene = await startScene(plane, { size: 2, labelsOf: (index) => ({ canary: String(index === 1) }) });
    const [rest, canary] = scene.nodes;
    await annotate(scene, { [own('waves')]: 'canary=true', [own('soak')]: '0s' });
    const say = async (verb) => (await scene.yurt(`rollout ${verb} ds/agent`)).stdout;
    expect(await say('plan')).toMatch(new RegExp(`a new template would go[^]*^1 +1 +${canary}\n2 +2 +${rest}$`, 'm'));
    expect(await say('pause')).toBe('daemonset.apps/agent paused\n');
    expect(await say('pause')).toBe('daemonset.apps/agent is already paused\n');

    await scene.release('v2');
    const watch = scene.start(`${STATUS} -w`);
    await watch.waitForLine('0/2 updated, 2 waiting (wave 1 of 2, paused)');
    expect(await say('resume')).toBe('daemonset.apps/agent resumed\n');
    expect(await say('resume')).toBe('daemonset.apps/agent is neither paused nor halted\n');
    expect((await watch.exited).code).toBe(0);
    await scene.expectImages(['v2', 'v2']);
  });

  it('fails a watch when it halts, and resumes without undoing a write that came in between', async () => {
    const scene = await startScene(plane, { size: 2 });
    await scene.release('bad');
    const watching = scene.yurt(`${STATUS} -w`);
    await scene.expectImages(['bad', 'v1']);
    await eventually(async () =>
      expect((await scene.pods())[0].status.conditions).toContainEqual(expect.objectContaining({ type: 'Ready' })),
    );
    await annotate(scene, { [own('progress-deadline')]: '1s' });
    expect(await watching).toMatchObject({
      ...failure('the rollout of daemonset "agent" is halted', 2),
      stdout: expect.stringMatching(/ failed +2 +no new pod was available within 1s[^]*^Halted: 1 of 1 /m),
    });
    const stateOf = async () => JSON.parse((await annotationsOf(scene))[own('rollout-state')]);
    await eventually(async () => expect((await stateOf()).halted).toBeDefined());

    const proxy = await startFaultProxy(plane);
    const held = proxy.hold({ method: 'PATCH' });
    const resuming = scene.yurt('rollout resume ds/agent', proxy.kubeconfig);
    await eventually(() => expect(held.hits).toBe(1));
    await annotate(scene, { [own('rollout-state')]: JSON.stringify({ ...(await stateOf()), lastCompleted: 'other' }) });
    held.release();
    expect((await resuming).stdout).toContain(`resumed, accepting 1 failure:\n  ${scene.nodes[0]}: no new pod`);
    await scene.expectImages(['bad', 'bad']);
    expect(await stateOf()).toMatchObject({ lastCompleted: 'other', accepted: expect.any(String) });
  });

  it('resumes although the object changes in other ways', async () => {
    const scene = await startScene(plane, { size: 1 });
    await annotate(scene, { [own('paused')]: 'true' });
    const proxy = await startFaultProxy(plane);
    const held = proxy.hold({ method: 'PATCH' });
    const resuming = scene.yurt('rollout resume ds/agent', proxy.kubeconfig);
    await eventually(() => expect(held.hits).toBe(1));
    await scene.fleet.markUnreachable(scene.nodes);
    await scene.expectStatus({ numberReady: 0 });
    held.release();
    expect((await resuming).code).toBe(0);
    expect(await annotationsOf(scene)).not.toHaveProperty([own('paused')]);
  });

  it('does not pass a rollback off as success', async () => {
    const scene = await startScene(plane, { size: 1 });
    await eventually(async () => expect((await annotationsOf(scene))[own('rollout-state')]).toContain('completed'));
    await scene.release('bad', { [own('progress-deadline')]: '2s', [own('on-failure')]: 'rollback' });
    await eventually(async () => expect(await scene.image()).toBe('v1'));
    await annotate(scene, { [own('progress-deadline')]: null });
    await scene.expectImages(['v1']);
    expect(await scene.yurt(`${STATUS} -w`)).toMatchObject(
      failure('the rollout of daemonset "agent" was rolled back', 3),
    );
    expect((await scene.yurt(`${STATUS} -w --allow-rollback`)).code).toBe(0);
  });

  it('says what it may not read, and goes on', async () => {
    const scene = await startScene(plane, { size: 1, labelsOf: () => ({ 'apps.openyurt.io/nodepool': 'north' }) });
    const proxy = await startFaultProxy(plane);
    proxy.respond({ path: /leases/ }, { status: 403 });
    for (const flags of ['', ' -w']) {
      expect(await scene.yurt(STATUS + flags, proxy.kubeconfig)).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/^Note: you may not read the Leases.*\nNote: the NodePool CRD is not installed/m),
      });
    }
  });

  it('is refused on a DaemonSet that the manager does not roll out', async () => {
    const scene = await startScene(plane, { size: 1, strategy: '' });
    for (const verb of ['pause', 'resume', 'plan']) {
      const stderr = expect.stringContaining('is not rolled out by yurt-manager');
      expect(await scene.yurt(`rollout ${verb} ds/agent`)).toMatchObject({ code: 1, stderr });
    }
  });
});

describe.concurrent('rollout history and undo', () => {
  it('lists, shows, compares and restores revisions', async () => {
    const scene = await startScene(plane, { size: 2, strategy: '' });
    await scene.release('v2', { 'kubernetes.io/change-cause': 'faster\x1b[2J' });
    const history = async (flags = '') => (await scene.yurt(`rollout history daemonset agent${flags}`)).stdout;
    expect(await history()).toMatch(/\n1 +2 +\w+ +v1 +<none>\n2 \(current\) +0 +\w+ +v2 +faster\\x1b\[2J\n$/);
    expect(parse(await history(' --revision 1')).spec.containers[0].image).toBe('v1');
    expect(await history(' --diff')).toMatch(/^- +- image: v1\n\+ +- image: v2$/m);

    for (const line of ['--dry-run ds/agent', 'ds/agent --dry-run=server']) {
      const { stdout } = await scene.yurt(`rollout undo ${line}`);
      expect(stdout).toMatch(/^\+ +- image: v1$[^]*revision 1 \((server )?dry run\)/m);
    }
    expect((await scene.yurt('rollout undo ds/agent --to-revision 2')).stdout).toContain('already has revision 2');
    expect(await scene.image()).toBe('v2');

    await scene.yurt('rollout undo ds/agent --to-revision=1');
    await scene.expectStatus({ observedGeneration: 3 });
    expect(JSON.parse(await history(' -o json')).items).toMatchObject([
      { revision: 2, pods: 0 },
      { revision: 3, pods: 2, current: true, images: ['v1'] },
    ]);
  });

  it('does not overwrite a release that came in between', async () => {
    const scene = await startScene(plane, { size: 1, strategy: '' });
    await scene.release('v2');
    const proxy = await startFaultProxy(plane);
    const held = proxy.hold({ method: 'PATCH' });
    const undoing = scene.yurt('rollout undo ds/agent', proxy.kubeconfig);
    await eventually(() => expect(held.hits).toBe(1));
    await scene.release('v3');
    held.release();
    expect(await undoing).toMatchObject(failure('daemonset "agent" changed meanwhile, so nothing was undone'));
    expect(await scene.image()).toBe('v3');
  });
});

describe.concurrent('ota', () => {
  async function startOffer(size) {
    const scene = await startScene(plane, { size, strategy: 'OTA' });
    await scene.release('v2');
    await eventually(async () => {
      const offers = (await scene.pods()).map((pod) => conditionOf(pod, 'PodNeedUpgrade')?.status);
      expect(offers).toEqual(Array(size).fill('True'));
    });
    return scene;
  }

  it('updates only what was asked for, and goes on past refusals and failures', async () => {
    const scene = await startOffer(4);
    const [first, second, third] = scene.nodes;
    const names = (await scene.pods()).map(({ metadata }) => metadata.name);
    await scene.fleet.markUnreachable([second]);
    const list = await scene.yurt(`ota list -A --node-selector kubernetes.io/hostname=${second}`);
    expect(list.stdout.split('\n').map((line) => line.split(/ +/))).toEqual([
      ['NAMESPACE', 'NODE', 'ONLINE', 'POD', 'OWNER', 'UPDATE'],
      [scene.namespace, second, 'no', names[1], 'daemonset/agent', 'available'],
      [''],
    ]);

    expect((await scene.yurt('ota update ds/agent')).stderr).toContain('say what to update');
    for (const mode of ['client', 'server']) {
      const { stdout } = await scene.yurt(`ota update --all --dry-run=${mode}`);
      expect(stdout.match(/dry run/g)).toHaveLength(3);
    }
    const standing = (await scene.pods()).filter(({ metadata }) => !metadata.deletionTimestamp);
    expect(standing.map(({ metadata }) => metadata.name)).toEqual(names);

    expect(await scene.yurt(`ota update --node ${first},typo ds/agent`)).toMatchObject({
      ...failure('node "typo" does not exist'),
      stdout: `pod/${names[0]} on ${first} is updating\n`,
    });
    await scene.expectImages(['v2', 'v1', 'v1', 'v1']);

    const proxy = await startFaultProxy(plane);
    proxy.respond({ method: 'DELETE', path: new RegExp(names[2]) }, { status: 500 });
    const rest = await scene.yurt('ota update -l app=agent -o json', proxy.kubeconfig);
    expect(JSON.parse(rest.stdout).items).toMatchObject([
      { result: 'refused', reason: `node ${second} is offline` },
      { result: 'failed', node: third },
      { result: 'started' },
    ]);
    expect(rest).toMatchObject({ code: 1, stderr: expect.stringMatching(/error: 2 of 3 updates did not start\n$/) });
    await scene.expectImages(['v2', 'v1', 'v1', 'v2']);
  });

  it('tells a pod that is held back from one that is current', async () => {
    const scene = await startScene(plane, { size: 1, strategy: 'OTA' });
    const stateOf = async () => JSON.parse((await scene.yurt('ota list -o json')).stdout).items[0]?.state;
    await scene.release('v2', { 'yurt-manager/paused': 'true' });
    await eventually(async () => expect(await stateOf()).toBe('held'));
    const [{ metadata }] = await scene.pods();
    const refusal = { code: 1, stderr: expect.stringContaining('refused: it is held back') };
    expect(await scene.yurt(`ota update ${metadata.name}`)).toMatchObject(refusal);
    await scene.release('v1');
    await eventually(async () => expect(await stateOf()).toBe('current'));
  });

  it('spares another pod that has taken the name', async () => {
    const scene = await startOffer(1);
    const [{ metadata, spec }] = await scene.pods();
    const proxy = await startFaultProxy(plane);
    const held = proxy.hold({ method: 'DELETE' });
    const updating = scene.yurt(`ota update ${metadata.name}`, proxy.kubeconfig);
    await eventually(() => expect(held.hits).toBe(1));
    await plane.client.delete(Pods, { metadata }, { gracePeriodSeconds: 0 });
    const { name, namespace } = metadata;
    const namesake = await plane.client.create(Pods, { metadata: { name, namespace }, spec });
    held.release();
    expect(await updating).toMatchObject({ code: 1, stderr: expect.stringContaining('replaced meanwhile') });
    expect((await plane.client.get(Pods, namesake)).metadata.deletionTimestamp).toBeUndefined();
  });
});

describe.concurrent('the command line', () => {
  it('works and completes under kubectl', async () => {
    const scene = await startScene(plane, { size: 1 });
    const bin = path.join(plane.dir, 'bin');
    mkdirSync(bin);
    for (const name of ['kubectl-yurt', 'kubectl_complete-yurt']) symlinkSync(PLUGIN, path.join(bin, name));
    const KUBECONFIG = await plane.kubeconfigFor(plane.admin, { namespace: scene.namespace });
    const env = { PATH: bin + path.delimiter + process.env.PATH, KUBECONFIG, HOME: plane.dir };
    const kubectl = (line) => run('kubectl', line.split(' '), { env });
    expect(await kubectl(`yurt ${STATUS} -w`)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1/1 updated'),
    });

    const words = async (line) => (await kubectl(`__complete yurt ${line}`)).stdout.match(/^[^\t\n]+/gm);
    expect(await words('rollout ')).toEqual(['status', 'plan', 'pause', 'resume', 'history', 'undo', ':4']);
    expect(await words('rollout undo ')).toEqual(['ds/agent', ':4']);
    expect(await words('rollout resume ')).toEqual(['ds/agent', ':4']);
    expect(await words('ota list -o y')).toEqual(['yaml', ':4']);
    expect(await words(`ota update --node=${scene.namespace}-`)).toEqual([...scene.nodes, ':4']);

    // A command that is complete already must not run.
    await scene.release('v2');
    expect(await words('rollout undo ds/agent --dry')).toEqual(['--dry-run', ':4']);
    expect(await words('rollout undo ds/agent ')).toEqual([':4']);
    expect(await scene.image()).toBe('v2');
  });

  it.each([
    ['rollout stats', 'unknown command; did you mean status?'],
    ['rollout status deploy/x', 'expected a DaemonSet'],
    [`${STATUS} --timeout 5`, '--timeout takes a duration'],
    [`${STATUS} -o xml`, 'Given: "xml"'],
    [`${STATUS} --context elsewhere`, 'elsewhere'],
    ['rollout undo ds/x --to-revision 1.5', '--to-revision takes a revision number'],
    ['ota update --all --dryrun', 'Unknown argument: dryrun'],
  ])('refuses %s in one line', async (line, message) => {
    const { code, stdout, stderr } = await run(PLUGIN, [...line.split(' '), '--kubeconfig', plane.kubeconfig]);
    expect({ code, stdout, stderr }).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(/^error: .+\n$/) });
    expect(stderr).toContain(message);
  });
});
