import { conditionOf, DaemonSets, defineResource, Events, mergePatch, Pods, ref, strategicPatch } from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import {
  daemonSet,
  eventually,
  grantRights,
  nodeNames,
  parseMetrics,
  startFaultProxy,
  startFleet,
} from '@yurt/testing';
import { expect } from 'vitest';
import { daemonPodUpdater, storedState } from '../src/index.ts';
import { BUDGET, STRATEGY } from './literals.ts';

const USER = 'updater';

/** The updater runs with exactly the rights that it declares. */
export const grantDeclaredRights = (plane) => grantRights(plane, USER, daemonPodUpdater.permissions);

export const imageOf = (pod) => pod.spec.containers[0].image;
const isServing = (pod) => !pod.metadata.deletionTimestamp && conditionOf(pod, 'Ready')?.status === 'True';

export const times = (count, value) => Array.from({ length: count }, () => value);

/** Rollout annotations, from their names without the prefix. */
export const settings = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [`yurt-manager/${name}`, value]));

/** Scenes run side by side, so each one's updater leaves the DaemonSets of the others alone. */
const updaterFor = (namespace) => ({
  ...daemonPodUpdater,
  reconcile: async (subject, context) =>
    subject.metadata.namespace === namespace ? daemonPodUpdater.reconcile(subject, context) : undefined,
});

/** Nodes of its own, a DaemonSet that runs `v1` on all of them, and a proxy for the updater. `bad-*` images crash. */
export async function startScene(plane, { onTestFinished }, options = {}) {
  const { size = 3, strategy = 'AdvancedRollingUpdate', budget = '1', spec, policy = {}, labelsOf } = options;
  const { client } = plane;
  const namespace = await plane.createNamespace();
  const nodes = nodeNames(size, namespace);
  const labels = { scene: namespace };
  const agent = ref('agent', namespace);
  const proxy = await startFaultProxy(plane);
  const fleet = await startFleet(plane, {
    namespace,
    nodes: nodes.map((name, index) => ({ name, labels: { ...labels, ...labelsOf?.(index, namespace) } })),
    leasePeriodMs: Math.max(300, size * 30),
    behaviour: (pod) => ({ kind: imageOf(pod).startsWith('bad') ? 'crash-loop' : 'ready', afterMs: 50 }),
  });
  const watching = new AbortController();
  const managers = [];
  onTestFinished(async () => {
    watching.abort();
    proxy.releaseAll();
    await Promise.all(managers.map((manager) => manager.stop()));
    await Promise.all([client.delete(DaemonSets, agent), fleet.stop(), proxy.stop()]);
  });

  const scene = {
    nodes,
    fleet,
    proxy,
    agent,
    pods: async () =>
      (await client.list(Pods, { namespace })).sort((a, b) => (a.spec.nodeName < b.spec.nodeName ? -1 : 1)),
    events: async (type) =>
      (await client.list(Events, { namespace })).filter(
        (event) => event.source.component === daemonPodUpdater.name && event.type === type,
      ),
    /** The messages of its events with this reason, each as often as it was recorded. */
    said: async (reason) =>
      (await client.list(Events, { namespace, fieldSelector: `reason=${reason}` }))
        .flatMap(({ count, message }) => times(count, message))
        .sort(),
    expectSaid: (reason, patterns) =>
      eventually(async () =>
        expect(await scene.said(reason)).toEqual(patterns.map((pattern) => expect.stringMatching(pattern))),
      ),
    state: async () => storedState(await client.get(DaemonSets, agent)),
    expectState: (state) => eventually(async () => expect(await scene.state()).toMatchObject(state)),
    /** The names of the pods that the updater has asked to delete. */
    deletions: () => proxy.seen({ method: 'DELETE' }).map(({ path }) => path.split('/').at(-1)),
    annotate: (annotations) => client.patch(DaemonSets, agent, mergePatch({ metadata: { annotations } })),
    release: (image) =>
      client.patch(
        DaemonSets,
        agent,
        strategicPatch({ spec: { template: { spec: { containers: [{ name: 'main', image }] } } } }),
      ),
    expectStatus: (status) =>
      eventually(async () => expect((await client.get(DaemonSets, agent)).status).toMatchObject(status)),

    /** Makes the status lag, by refusing every change to it. Gives a way to let it catch up. */
    async freezeStatus() {
      const [apiVersion, metadata] = ['admissionregistration.k8s.io/v1', { name: namespace }];
      const define = (kind, plural) => defineResource({ apiVersion, kind, plural, namespaced: false });
      const Policies = define('ValidatingAdmissionPolicy', 'validatingadmissionpolicies');
      const Bindings = define('ValidatingAdmissionPolicyBinding', 'validatingadmissionpolicybindings');
      const matchConstraints = {
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
        resourceRules: [
          { apiGroups: ['apps'], apiVersions: ['v1'], resources: ['daemonsets/status'], operations: ['UPDATE'] },
        ],
      };
      await client.create(Policies, { metadata, spec: { matchConstraints, validations: [{ expression: 'false' }] } });
      await client.create(Bindings, { metadata, spec: { policyName: namespace, validationActions: ['Deny'] } });
      const trial = () => client.patch(DaemonSets, agent, mergePatch({}), { subresource: 'status', dryRun: true });
      await eventually(() => expect(trial()).rejects.toThrow('denied request'));
      return async () => {
        await client.delete(Bindings, { metadata });
        await eventually(trial);
      };
    },

    /** By node. A pod that does not serve has its image in brackets. */
    expectImages: (images) =>
      eventually(async () => {
        const pods = await scene.pods();
        expect(pods.map((pod) => (isServing(pod) ? imageOf(pod) : `(${imageOf(pod)})`))).toEqual(images);
      }),

    async startUpdater(tuning) {
      const kubeconfig = await proxy.kubeconfigFor({ user: USER });
      const manager = await startControllers({ kubeconfig, controllers: [updaterFor(namespace)], tuning });
      managers.push(manager);
      const passes = () => manager.logs.filter(({ msg, key }) => msg === 'reconciled' && key === `${namespace}/agent`);
      await eventually(() => expect(manager.logs.map(({ msg }) => msg)).toContain('the controller has started'));
      return {
        ...manager,
        passes: () => passes().length,
        metric: async (name, labels) => parseMetrics(await manager.registry.metrics()).value(name, labels),
        /** Waits for these counts of nodes, and none in any other state. */
        expectNodes: (counts) =>
          eventually(async () => {
            const { samples } = parseMetrics(await manager.registry.metrics());
            const present = samples.filter(({ name, value }) => name === 'yurt_rollout_nodes' && value > 0);
            expect(Object.fromEntries(present.map(({ labels, value }) => [labels.state, value]))).toEqual(counts);
          }),
        /** Makes it plan twice more without changing what it should decide, so that a wrong plan has shown. */
        async replan() {
          for (let round = 0; round < 2; round++) {
            const before = passes().length;
            const { spec } = await client.get(DaemonSets, agent);
            const patch = mergePatch({ spec: { revisionHistoryLimit: spec.revisionHistoryLimit + 1 } });
            const { metadata } = await client.patch(DaemonSets, agent, patch);
            await scene.expectStatus({ observedGeneration: metadata.generation });
            await eventually(() => expect(passes().length).toBeGreaterThan(before));
          }
        },
      };
    },

    /** Follows every change to the pods, and gives a way to ask for the most nodes that were ever down at once. */
    async watchOutages(among = nodes) {
      const { value: page } = await client.listPages(Pods, { namespace }).next();
      const pods = new Map(page.items.map((pod) => [pod.metadata.uid, pod]));
      const down = () =>
        among.filter((node) => ![...pods.values()].some((pod) => pod.spec.nodeName === node && isServing(pod))).length;
      let worst = down();
      let failure;
      const follow = async () => {
        const options = { namespace, resourceVersion: page.resourceVersion, timeoutSeconds: 300 };
        for await (const { type, object } of client.with({ signal: watching.signal }).watch(Pods, options)) {
          if (type === 'DELETED') pods.delete(object.metadata.uid);
          else if (type !== 'BOOKMARK') pods.set(object.metadata.uid, object);
          worst = Math.max(worst, down());
        }
      };
      follow().catch((error) => (failure = error));
      return async () => {
        const versions = (all) => all.map(({ metadata }) => metadata.resourceVersion).sort();
        await eventually(async () => expect(versions([...pods.values()])).toEqual(versions(await scene.pods())));
        expect(failure).toBeUndefined();
        return worst;
      };
    },
  };

  const annotations = { [STRATEGY]: strategy, [BUDGET]: budget, ...settings(policy) };
  const fields = { ...agent.metadata, annotations, image: 'v1', nodeSelector: labels, spec };
  await client.create(DaemonSets, daemonSet(fields));
  await scene.expectImages(nodes.map(() => 'v1'));
  await scene.expectStatus({ desiredNumberScheduled: size, numberAvailable: size });
  return scene;
}
