import {
  canonicalJson,
  ControllerRevisions,
  DaemonSets,
  Events,
  ignoreNotFound,
  Pods,
  strategicPatch,
} from '@yurt/kube';
import { hashOf, isPlaceholder } from '@yurt/revisions';
import { startControllers } from '@yurt/runtime/testing';
import { daemonSet, eventually, pod, startFaultProxy } from '@yurt/testing';
import { expect, onTestFinished } from 'vitest';
import { defineRevisionHistory } from '../src/index.ts';
import { referenceTo } from '../src/placeholder.ts';

export const USER = 'historian';
export const HASH = 'controller-revision-hash';

const imageOf = ({ spec }) => spec.containers[0].image;

/** A namespace with a DaemonSet of image `a`, and a proxy for the controller. */
export async function startScene(plane, { name = 'agent', ...fields } = {}) {
  const { client } = plane;
  const namespace = await plane.createNamespace();
  const proxy = await startFaultProxy(plane);
  const managers = [];
  const draft = daemonSet({ name: 'agent', namespace, image: 'a', nodeSelector: { scene: namespace }, ...fields });
  const agent = await client.create(DaemonSets, { ...draft, metadata: { ...draft.metadata, name } });
  onTestFinished(async () => {
    proxy.releaseAll();
    await Promise.all(managers.map((manager) => manager.stop()));
    await Promise.all([client.delete(DaemonSets, agent).catch(ignoreNotFound), proxy.stop()]);
  });

  const scene = {
    namespace,
    agent,
    proxy,
    pods: () => client.list(Pods, { namespace }),
    revisions: async () =>
      (await client.list(ControllerRevisions, { namespace })).sort((a, b) => a.revision - b.revision),
    writes: () => proxy.seen({ write: true, path: new RegExp(`/${namespace}/(?!events)`) }),
    kubectl: (...args) => plane.kubectl(['-n', namespace, ...args]),
    patch: (body) => client.patch(DaemonSets, agent, strategicPatch(body)),
    release: (image, metadata) =>
      scene.patch({ metadata, spec: { template: { spec: { containers: [{ name: 'main', image }] } } } }),

    /** Such as `a#1 Pb#2`, where `P` marks a placeholder. */
    expectHistory: (expected) =>
      eventually(async () => {
        const revisions = await scene.revisions();
        const describe = (it) => `${isPlaceholder(it) ? 'P' : ''}${imageOf(it.data.spec.template)}#${it.revision}`;
        expect(revisions.map(describe).join(' ')).toBe(expected);
        return revisions;
      }),
    expectHashes: (hashes) => eventually(async () => expect((await scene.pods()).map(hashOf)).toEqual(hashes)),
    expectWarning: (reason) =>
      eventually(async () => {
        const events = await client.list(Events, { namespace });
        expect(events.filter(({ type }) => type === 'Warning').map((event) => event.reason)).toContain(reason);
      }),

    /** A revision of the present template in Kubernetes' own bytes, unless the options say otherwise. */
    async plant(hash, revision, { timestamp, serialize = canonicalJson, ...metadata } = {}) {
      const { template } = (await client.get(DaemonSets, agent)).spec;
      if (timestamp) template.metadata.creationTimestamp = null;
      const labels = { app: 'agent', [HASH]: hash };
      const planted = {
        metadata: { name: `agent-${hash}`, namespace, labels, ownerReferences: [referenceTo(agent)], ...metadata },
        revision,
        data: { spec: { template: { ...template, $patch: 'replace' } } },
      };
      return client.create(ControllerRevisions, planted, { serialize });
    },

    addPod(podName, hash, generation = '1') {
      const labels = { app: 'agent', [HASH]: hash, 'pod-template-generation': generation };
      return client.create(Pods, pod({ name: podName, namespace, labels, ownerReferences: [referenceTo(agent)] }));
    },

    async start(waitMs = 100) {
      const kubeconfig = await proxy.kubeconfigFor({ user: USER });
      const manager = await startControllers({ kubeconfig, controllers: [defineRevisionHistory({ waitMs })] });
      managers.push(manager);
      const results = () =>
        manager.logs.flatMap(({ msg, key, result }) =>
          msg === 'reconciled' && key === `${namespace}/${name}` ? result : [],
        );
      await eventually(() => expect(results()).not.toEqual([]));
      /** Its last pass had nothing to do, now or later. */
      const expectIdle = () => eventually(() => expect(results().at(-1)).toBe('success'));
      return { ...manager, results, expectIdle };
    },

    /** A new leader finds nothing to do. */
    async expectSettled() {
      await Promise.all(managers.map((manager) => manager.stop()));
      const successor = await scene.start();
      expect([successor.results()[0], successor.writes]).toEqual(['success', []]);
    },
  };
  return scene;
}
