import { NodePools, YurtAppSets, YurtStaticSets } from '@yurt/apis';
import { Deployments, jsonPatch, mergePatch, Nodes, Pods, ref, StatefulSets } from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import { eventually, installCrds, run, startChild, startControlPlane, startFleet } from '@yurt/testing';
import { yurtAppSet } from '@yurt/yurt-app-set';
import { yurtStaticSet } from '@yurt/yurt-static-set';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { appSetArchive } from '../src/app-set/history.ts';
import { replaceTemplate } from '../src/rollout/undo.ts';
import { PLUGIN } from './scene.ts';
import { mirrorPod, staticSet, workloadWith } from './set-literals.ts';

let plane;
let client;
beforeAll(async () => {
  plane = await startControlPlane({ controllers: ['deployment', 'replicaset', 'statefulset'] });
  ({ client } = plane);
  await installCrds(plane);
  const manager = await startControllers({ kubeconfig: plane.kubeconfig, controllers: [yurtAppSet, yurtStaticSet] });
  plane.beforeStop(() => manager.stop());
});
afterAll(() => plane?.stop());

async function startShell() {
  const namespace = await plane.createNamespace();
  const argsOf = (line) => [...line.split(' '), '-n', namespace, '--kubeconfig', plane.kubeconfig];
  return { namespace, yurt: (line) => run(PLUGIN, argsOf(line)), start: (line) => startChild(PLUGIN, argsOf(line)) };
}

/** The set `web` in two pools of its own, with one node each. `bad` images crash. */
async function startAppSet(workload) {
  const shell = await startShell();
  const { namespace } = shell;
  const pools = [`${namespace}-a`, `${namespace}-b`];
  for (const name of pools) await client.create(NodePools, { metadata: { name }, spec: {} });
  await startFleet(plane, {
    namespace,
    nodes: pools.map((name) => ({ name, labels: { 'apps.openyurt.io/nodepool': name } })),
    behaviour: ({ spec }) => ({ kind: spec.containers[0].image === 'bad' ? 'crash-loop' : 'ready', afterMs: 50 }),
  });
  const set = await client.create(YurtAppSets, { metadata: { name: 'web', namespace }, spec: { pools, workload } });
  const release = (value) => client.patch(YurtAppSets, set, jsonPatch([{ op: 'add', path: '/spec/workload', value }]));
  return { ...shell, pools, set, release };
}

describe.concurrent('a YurtAppSet', () => {
  it('names the pool that a release breaks, shows the change, and follows the undo', async () => {
    const { yurt, start, pools, set, release } = await startAppSet(workloadWith('v1'));
    expect(await yurt('rollout status yas/web -w')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('2/2 updated'),
    });
    const tweaks = { containerImages: [{ name: 'main', targetImage: 'bad' }] };
    await release(workloadWith('v1', [{ pools: [pools[1]], tweaks }]));
    const watch = start('rollout status yas/web -w');
    await watch.waitForLine('1/2 updated, 1 updating');

    const [late, history, diff] = await Promise.all(
      ['status yas/web --timeout 1s', 'history yas/web', 'history yurtappset web --diff'].map((line) =>
        yurt(`rollout ${line}`),
      ),
    );
    expect(late).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: timed out after 1s: .+\n$/) });
    expect(history.stdout).toMatch(/^REVISION +POOLS .*\n1 +0 +\w+ +v1\n2 \(current\) +2 +\w+ +v1,bad\n$/);
    expect(diff.stdout).toMatch(/^\+ +targetImage: bad$/m);

    const undone = await yurt('rollout undo yas/web');
    expect(undone.stdout).toBe('yurtappset.apps.openyurt.io/web rolled back to revision 1\n');
    expect((await client.get(YurtAppSets, set)).spec.workload.workloadTweaks).toBeUndefined();
    await watch.waitForLine('Finished: every pool is up to date');
    const { items } = JSON.parse((await yurt('rollout history yas/web -o json')).stdout);
    expect(items).toMatchObject([
      { revision: 2, pools: 0 },
      { revision: 3, pools: 2, current: true, images: ['v1'] },
    ]);
  });

  it('fails with what the API server refuses, and undoes nothing in a dry run or over another change', async () => {
    const workload = workloadWith('v1', undefined, 'statefulSetTemplate');
    const { yurt, namespace, set, release } = await startAppSet(workload);
    expect((await yurt('rollout status yas/web -w')).stdout).toContain('a StatefulSet in each pool');
    expect(await client.list(StatefulSets, { namespace })).toMatchObject(
      Array(2).fill({ status: { readyReplicas: 1 } }),
    );
    workload.workloadTemplate.statefulSetTemplate.spec.serviceName = 'other';
    const changed = await release(workload);

    const { code, stdout, stderr } = await yurt('rollout status yas/web -w');
    expect({ code, stderr }).toEqual({ code: 2, stderr: 'error: the rollout of yurtappset "web" has failed\n' });
    expect(stdout).toMatch(/-a +failed +1 +1\/1 +its workload cannot be updated[^]*^Failed: .*Forbidden/m);

    const dry = await yurt('rollout undo yas/web --to-revision 1 --dry-run=server');
    expect(dry.stdout).toMatch(/^- +serviceName: other\n[^]*\(server dry run\)\n$/m);
    const stale = replaceTemplate(appSetArchive, { client, namespace }, set, {
      template: set.spec.workload,
      dryRun: false,
    });
    await expect(stale).rejects.toThrow('yurtappset "web" changed meanwhile, so nothing was undone');
    expect((await client.get(YurtAppSets, set)).spec).toEqual(changed.spec);
  });

  it('renders what the manager writes, and says when a pool is unselected, missing or has a broken patch', async () => {
    const patch = (path) => ({ patches: [{ operation: 'add', path, value: 'in-{{nodepool-name}}' }] });
    const { yurt, namespace, pools, set } = await startAppSet(
      workloadWith('v1', [
        { nodepoolSelector: {}, tweaks: { replicas: 0, ...patch('/spec/template/metadata/labels/site') } },
        { pools: ['broken'], tweaks: patch('/spec/nowhere/x') },
      ]),
    );
    for (const name of ['spare', 'broken']) await client.create(NodePools, { metadata: { name }, spec: {} });
    const [chosen, spare, broken, ghost, completed] = await Promise.all([
      ...[pools[0], 'spare -o json', 'broken', 'ghost'].map((pool) => yurt(`render yas/web --pool ${pool}`)),
      run(PLUGIN, ['__complete', 'rollout', 'status', '-n', namespace, '--kubeconfig', plane.kubeconfig, 'y']),
    ]);
    const { metadata, spec } = parse(chosen.stdout);
    expect(chosen.stderr).toBe('');
    expect(spec).toMatchObject({ replicas: 0, template: { metadata: { labels: { site: `in-${pools[0]}` } } } });
    const labelSelector = `apps.openyurt.io/pool-name=${pools[0]}`;
    await eventually(async () =>
      expect(await client.list(Deployments, { namespace, labelSelector })).toMatchObject([{ metadata, spec }]),
    );
    expect(JSON.parse(spare.stdout).metadata.generateName).toBe('web-spare-');
    expect(spare).toMatchObject({ code: 0, stderr: expect.stringContaining('does not select pool "spare"') });
    expect(broken).toMatchObject({ code: 1, stdout: '' });
    expect(broken.stderr).toMatch(/workloadTweaks\[1\].*patches\[0\].*"nowhere" does not exist\n$/);
    expect(ghost).toMatchObject({ code: 1, stderr: 'error: nodepool "ghost" does not exist\n' });
    expect(completed.stdout).toBe('yas/web\n:4\n');

    await client.patch(YurtAppSets, set, mergePatch({ spec: { pools: [...pools, 'broken'] } }));
    const status = await yurt('rollout status yas/web');
    expect(status).toMatchObject({ code: 2, stdout: expect.stringContaining('Failed: pool broken: ') });
  });
});

describe.concurrent('a YurtStaticSet', () => {
  it('stops at a failed worker, and finishes once the next one has succeeded', async () => {
    const { yurt, start, namespace } = await startShell();
    const node = `${namespace}-1`;
    const ready = { conditions: [{ type: 'Ready', status: 'True' }] };
    const setStatus = (pod, status) => client.patch(Pods, pod, mergePatch({ status }), { subresource: 'status' });
    await client.create(Nodes, { metadata: { name: node }, status: ready });
    const mirror = await client.create(Pods, mirrorPod(node, 'old', namespace));
    await setStatus(mirror, ready);
    await client.create(YurtStaticSets, staticSet('v2', undefined, namespace));
    const nextWorker = (former) =>
      eventually(async () => {
        const pods = await client.list(Pods, { namespace });
        const worker = pods.find(({ metadata }) => metadata.ownerReferences && metadata.uid !== former?.metadata.uid);
        expect(worker).toBeDefined();
        return worker;
      });

    const first = await nextWorker();
    await setStatus(first, { phase: 'Failed' });
    const halted = await yurt('rollout status yss/hub -w');
    expect(halted).toMatchObject({ code: 2, stderr: 'error: the rollout of yurtstaticset "hub" is halted\n' });
    expect(halted.stdout).toContain(`Read the log of pod ${first.metadata.name}.`);

    await client.delete(Pods, first);
    const second = await nextWorker(first);
    const watch = start('rollout status yss/hub -w');
    await watch.waitForLine('0/1 updated, 1 updating');
    await client.patch(Pods, mirror, mergePatch({ metadata: { annotations: second.metadata.annotations } }));
    await setStatus(second, { phase: 'Succeeded' });
    await watch.waitForLine('Finished: every node is up to date');
  });

  it('ends a watch when the set is deleted', async () => {
    const { start, namespace } = await startShell();
    await client.create(Pods, mirrorPod('lost', 'old', namespace));
    await client.create(YurtStaticSets, staticSet('v2', { type: 'OTA' }, namespace));
    const watch = start('rollout status yss/hub -w');
    await watch.waitForLine('0/1 updated, 1 deferred');
    await client.delete(YurtStaticSets, ref('hub', namespace));
    await watch.waitForLine('error: yurtstaticset "hub" has been deleted');
    expect(await watch.exited).toMatchObject({ code: 1 });
  });
});
