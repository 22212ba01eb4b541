import { NodePools, YurtAppSets } from '@yurt/apis';
import { ControllerRevisions, Events, ignoreNotFound, mergePatch, ref } from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import { eventually } from '@yurt/testing';
import { expect } from 'vitest';
import { yurtAppSet } from '../src/controller.ts';
import { poolOf } from '../src/workloads.ts';
import { KINDS } from './upstream-fixtures.ts';

export const USER = 'dispatcher';

export function workloadFor(kind, container = {}, workloadTweaks?) {
  const containers = [{ name: 'c', image: 'nginx', ...container }];
  const template = { metadata: { labels: { app: 'a' } }, spec: { containers } };
  const spec = { selector: { matchLabels: { app: 'a' } }, template };
  return { workloadTemplate: { [KINDS[kind].field]: { spec } }, workloadTweaks };
}

export async function startManager(proxy) {
  const kubeconfig = await proxy.kubeconfigFor({ user: USER });
  const manager = await startControllers({ kubeconfig, controllers: [yurtAppSet] });
  await eventually(() => expect(manager.logs.map(({ msg }) => msg)).toContain('the controller has started'));
  return manager;
}

/** A namespace for a set called `web`, with pools of its own, which tests call by their last letters. */
export async function startScene({ plane, proxy }, kind, { onTestFinished }, pools = ['a', 'b']) {
  const { client } = plane;
  const { resource } = KINDS[kind];
  const namespace = await plane.createNamespace();
  const web = ref('web', namespace);
  const pool = (letter) => `${namespace}-${letter}`;
  const letterOf = (workload) => poolOf(workload)?.slice(namespace.length + 1);
  onTestFinished(() => client.delete(YurtAppSets, web).catch(ignoreNotFound));

  const scene = {
    namespace,
    resource,
    pool,
    /** Matches the controller's requests for this scene's workloads. */
    path: `/${namespace}/${resource.plural}`,
    addPool: (letter) =>
      client.create(NodePools, { metadata: { name: pool(letter), labels: { namespace } }, spec: {} }),
    labelPool: (letter, labels) => client.patch(NodePools, ref(pool(letter)), mergePatch({ metadata: { labels } })),
    create: (spec = {}) =>
      client.create(YurtAppSets, {
        ...web,
        spec: { nodepoolSelector: { matchLabels: { namespace } }, workload: workloadFor(kind), ...spec },
      }),
    edit: (spec) => client.patch(YurtAppSets, web, mergePatch({ spec })),
    patch: (workload, body, options) => client.patch(resource, workload, mergePatch(body), options),
    /** Gives the name of the revision that the change leads to. */
    async release(...args) {
      const { metadata } = await scene.edit({ workload: workloadFor(kind, ...args) });
      return (await scene.expectStatus({ observedGeneration: metadata.generation })).currentRevision;
    },

    workloads: async () =>
      (await client.list(resource, { namespace })).sort((a, b) => String(letterOf(a)).localeCompare(letterOf(b))),
    revisions: async () =>
      (await client.list(ControllerRevisions, { namespace })).sort((a, b) => a.revision - b.revision),
    writes: (plurals = '(?!events)') => proxy.seen({ write: true, path: new RegExp(`/${namespace}/${plurals}`) }),
    results: (manager) =>
      manager.logs.flatMap(({ msg, key, result }) =>
        msg === 'reconciled' && key === `${namespace}/web` ? result : [],
      ),

    expectPools: (letters) =>
      eventually(async () => {
        const workloads = await scene.workloads();
        expect(workloads.map(letterOf).join(' ')).toBe(letters);
        return workloads;
      }),
    expectStatus: (expected) =>
      eventually(async () => {
        const { status } = await client.get(YurtAppSets, web);
        expect(status).toMatchObject(expected);
        return status;
      }),
    expectCondition: (type, status, fields = {}) =>
      scene.expectStatus({
        conditions: expect.arrayContaining([expect.objectContaining({ type, status, ...fields })]),
      }),
    expectEvent: (type, reason, text = '') =>
      eventually(async () => {
        const wanted = expect.objectContaining({ type, reason, message: expect.stringContaining(text) });
        expect(await client.list(Events, { namespace })).toContainEqual(wanted);
      }),
    /** Waits for a whole pass that starts after this call. */
    async poke(manager) {
      for (let round = 0; round < 2; round++) {
        const before = scene.results(manager).length;
        await client.patch(YurtAppSets, web, mergePatch({ metadata: { annotations: { poke: crypto.randomUUID() } } }));
        await eventually(() => expect(scene.results(manager).length).toBeGreaterThan(before));
      }
    },
  };
  await Promise.all(pools.map(scene.addPool));
  return scene;
}
