import { YurtStaticSets } from '@yurt/apis';
import { ConfigMaps, Events, isTerminating, mergePatch, Nodes, Pods, ref, strategicPatch } from '@yurt/kube';
import { eventually, node } from '@yurt/testing';
import { expect } from 'vitest';
import { HASH_ANNOTATION, RECORD_ANNOTATION } from '../src/index.ts';
import { mirrorPod, upstreamSet } from './upstream-fixtures.ts';

const STATUS = { subresource: 'status' };
const ready = (isReady) => ({ conditions: [{ type: 'Ready', status: isReady ? 'True' : 'False' }] });

/** A namespace with nodes of its own, where the test plays the kubelets. Nodes go by their numbers. */
export async function createScene(plane, nodeCount, { release = 'v1.7', unready = [] } = {}) {
  const { client } = plane;
  const namespace = await plane.createNamespace();
  const numbers = Array.from({ length: nodeCount }, (_, index) => index);
  const nodeName = (number) => `${namespace}-${String(number).padStart(2, '0')}`;
  const numberOf = (pod) => Number(pod.spec.nodeName.slice(-2));
  const set = upstreamSet(release, namespace);
  const configMap = ref('yurt-static-set-yurt-hub', namespace);
  const pods = async (prefix) =>
    (await client.list(Pods, { namespace })).filter(({ metadata }) => metadata.name.startsWith(prefix));
  await Promise.all(
    numbers.map((number) =>
      client.create(Nodes, node({ name: nodeName(number), status: ready(!unready.includes(number)) })),
    ),
  );

  const scene = {
    namespace,
    set,
    nodeName,
    configMap,
    createSet: (spec) => client.create(YurtStaticSets, { ...set, spec: { ...set.spec, ...spec } }),
    patchSet: (spec) => client.patch(YurtStaticSets, set, mergePatch({ spec })),
    /** Changes the template. Null changes it back. */
    release: (version) => scene.patchSet({ template: { metadata: { labels: { version } } } }),
    record: async () => (await client.get(YurtStaticSets, set)).metadata.annotations?.[RECORD_ANNOTATION],
    setNodeReady: (number) =>
      client.patch(Nodes, ref(nodeName(number)), strategicPatch({ status: ready(true) }), STATUS),

    async addMirror(number, hash, edit = (pod) => pod) {
      const pod = await client.create(Pods, edit(mirrorPod(set, nodeName(number), hash)));
      await client.patch(Pods, pod, strategicPatch({ status: ready(true) }), STATUS);
    },
    addMirrors: (hashOf) => Promise.all(numbers.map((number) => scene.addMirror(number, hashOf(number)))),
    workers: async () => (await pods('yss-upgrade-worker-')).filter((pod) => !isTerminating(pod)),
    setPhase: (worker, phase) => client.patch(Pods, worker, mergePatch({ status: { phase } }), STATUS),

    /** The node's pod takes the worker's hash, and the worker succeeds. */
    async finish(worker) {
      const mirror = ref(`yurt-hub-${worker.spec.nodeName}`, namespace);
      await client.patch(Pods, mirror, mergePatch({ metadata: { annotations: worker.metadata.annotations } }));
      await scene.setPhase(worker, 'Succeeded');
    },

    expectWorkers: (expected) =>
      eventually(async () => {
        const workers = await scene.workers();
        expect(workers.map(numberOf)).toEqual(expected);
        return workers;
      }),
    expectStatus: (status) =>
      eventually(async () => {
        const stored = await client.get(YurtStaticSets, set);
        expect(stored.status).toMatchObject({ ...status, observedGeneration: stored.metadata.generation });
      }),
    expectOffers: (expected) =>
      eventually(async () => {
        const offerOf = ({ status }) => status.conditions.find(({ type }) => type === 'PodNeedUpgrade')?.status;
        expect((await pods('yurt-hub-')).map(offerOf)).toEqual(expected);
      }),
    expectConfigMap: (check = () => {}) =>
      eventually(async () => {
        const { metadata, data } = await client.get(ConfigMaps, configMap);
        const found = { metadata, data, hash: metadata.annotations?.[HASH_ANNOTATION] };
        check(found);
        return found;
      }),
    expectWarning: (reason) =>
      eventually(async () => {
        const event = (await client.list(Events, { namespace })).find((one) => one.reason === reason);
        expect(event?.type).toBe('Warning');
        return event.message;
      }),
  };
  return scene;
}
