import path from 'node:path';
import { DaemonSets, Pods, ref, strategicPatch } from '@yurt/kube';
import { daemonSet, eventually, nodeNames, run, startChild, startFleet } from '@yurt/testing';
import { expect } from 'vitest';
import { BUDGET, STRATEGY } from './literals.ts';

export const PLUGIN = path.resolve(import.meta.dirname, '../../../dist/bin/kubectl-yurt');

/** A namespace and nodes of its own, with the DaemonSet `agent` at `v1` on all of them. `bad` images crash. */
export async function startScene(plane, { size = 3, strategy = 'AdvancedRollingUpdate', spec, labelsOf } = {}) {
  const { client } = plane;
  const namespace = await plane.createNamespace();
  const nodes = nodeNames(size, namespace);
  const labels = { scene: namespace };
  const agent = ref('agent', namespace);
  const fleet = await startFleet(plane, {
    namespace,
    nodes: nodes.map((name, index) => ({ name, labels: { ...labels, ...labelsOf?.(index) } })),
    leasePeriodMs: 250,
    behaviour: (pod) => ({ kind: imageOf(pod) === 'bad' ? 'crash-loop' : 'ready', afterMs: 50 }),
  });
  const argsOf = (line, kubeconfig = plane.kubeconfig) => [
    ...line.split(' '),
    '-n',
    namespace,
    '--kubeconfig',
    kubeconfig,
  ];

  const scene = {
    namespace,
    nodes,
    agent,
    fleet,
    yurt: (line, kubeconfig) => run(PLUGIN, argsOf(line, kubeconfig)),
    start: (line, kubeconfig) => startChild(PLUGIN, argsOf(line, kubeconfig)),
    pods: async () =>
      (await client.list(Pods, { namespace })).sort((a, b) => (a.spec.nodeName < b.spec.nodeName ? -1 : 1)),
    image: async () => imageOf((await client.get(DaemonSets, agent)).spec.template),
    expectImages: (images) => eventually(async () => expect((await scene.pods()).map(imageOf)).toEqual(images)),
    expectStatus: (status) =>
      eventually(async () => expect((await client.get(DaemonSets, agent)).status).toMatchObject(status)),
    async release(image, annotations = {}) {
      const template = { spec: { containers: [{ name: 'main', image }] } };
      const patch = strategicPatch({ metadata: { annotations }, spec: { template } });
      const { metadata } = await client.patch(DaemonSets, agent, patch);
      await scene.expectStatus({ observedGeneration: metadata.generation });
    },
  };
  const annotations = strategy ? { [STRATEGY]: strategy, [BUDGET]: '1' } : {};
  const fields = { ...agent.metadata, annotations, image: 'v1', nodeSelector: labels, spec };
  await client.create(DaemonSets, daemonSet(fields));
  await scene.expectStatus({ desiredNumberScheduled: size, numberAvailable: size });
  return scene;
}

const imageOf = ({ spec }) => spec.containers[0].image;
