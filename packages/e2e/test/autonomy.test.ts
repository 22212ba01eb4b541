import { isNodeReady } from '@yurt/apis';
import {
  compareNames,
  conditionOf,
  Endpoints,
  EndpointSlices,
  mergePatch,
  Nodes,
  Pods,
  ref,
  Services,
} from '@yurt/kube';
import { eventually, pod, startControlPlane, startFleet } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startManager } from '../src/manager.ts';

const CONTROLLERS = '-platformadmin,-nodelifecycle,*';
const EDGE = { 'openyurt.io/is-edge-worker': 'true' };
const AUTONOMOUS = { 'node.openyurt.io/autonomy-duration': '3600s' };
const AVOID_HOST_NETWORK = { 'apps.openyurt.io/exclude-host-network-pool': 'true' };
const KINDS = [Endpoints, EndpointSlices];
/** The EndpointSlice controller answers a change to one of its slices after a second. */
const QUIET_MS = 3000;

let plane, client, fleet, manager;
const failingProbes = new Set();
const behaviour = ({ metadata }) => ({ kind: failingProbes.has(metadata.name) ? 'never-ready' : 'ready' });

beforeAll(async () => {
  plane = await startControlPlane({
    audit: true,
    controllers: ['nodelifecycle', 'endpoint', 'endpointslice'],
    controllerManagerArgs: ['--node-monitor-period=500ms', '--node-monitor-grace-period=5s'],
  });
  ({ client } = plane);
  fleet = await startFleet(plane, { nodes: ['cloud'], leasePeriodMs: 500, hasNodeController: true, behaviour });
  manager = await startManager(plane, { values: { controllers: CONTROLLERS } });
  await manager.ready();
  await eventually(async () => expect(await affinityOnAdmission(AVOID_HOST_NETWORK)).toBeDefined());
});
afterAll(() => plane?.stop());

async function affinityOnAdmission(annotations) {
  const draft = pod({ name: 'trial', namespace: 'default', annotations });
  return (await client.create(Pods, draft, { dryRun: true })).spec.affinity;
}

/** The names of the pods that an Endpoints object or an EndpointSlice sends traffic to. */
function readyIn({ subsets, endpoints }) {
  const ready = [
    ...(subsets ?? []).flatMap(({ addresses = [] }) => addresses),
    ...(endpoints ?? []).filter(({ conditions }) => conditions.ready && conditions.serving),
  ];
  return ready.map(({ targetRef }) => targetRef.name).toSorted(compareNames);
}

/** A Service in a namespace of its own, with a ready pod on each of these new nodes, named after it. */
async function openShop(nodes) {
  const namespace = await plane.createNamespace('shop');
  const names = Object.keys(nodes);
  const service = ref('shop', namespace);
  const addPod = (name, nodeName) => client.create(Pods, pod({ name, namespace, nodeName, labels: { app: 'shop' } }));
  const expectServing = (expected) =>
    eventually(async () => {
      for (const kind of KINDS) expect((await client.list(kind, { namespace })).map(readyIn)).toEqual([expected]);
    });

  await fleet.addNodes(names.map((name) => ({ name, labels: EDGE, annotations: nodes[name] })));
  await Promise.all(names.map((name) => addPod(name, name)));
  await client.create(Services, { ...service, spec: { selector: { app: 'shop' }, ports: [{ port: 80 }] } });
  await expectServing(names.toSorted());

  return {
    namespace,
    service,
    addPod,
    expectServing,
    updates: () => plane.auditLog((entry) => entry.namespace === namespace && isEndpointUpdate(entry)),
    /** Resolves once the stock node controller has noticed, and has marked the pods. */
    async cutOff() {
      await fleet.cutOff(names);
      await eventually(async () => {
        for (const name of names) {
          expect(isNodeReady(await client.get(Nodes, ref(name)))).toBe(false);
          expect(conditionOf(await client.get(Pods, ref(name, namespace)), 'Ready').status).toBe('False');
        }
      });
    },
  };
}

function isEndpointUpdate({ verb, resource }) {
  return verb === 'update' && KINDS.some(({ plural }) => plural === resource);
}

/** What every version of the namespace's one object of this kind serves, from now until one serves `last`. */
async function record(kind, namespace, last) {
  const [present] = await client.list(kind, { namespace });
  return async () => {
    const versions = [];
    const { resourceVersion } = present.metadata;
    for await (const { type, object } of client.watch(kind, { namespace, resourceVersion })) {
      if (type !== 'BOOKMARK') versions.push(type === 'DELETED' ? [] : readyIn(object));
      if (versions.at(-1)?.includes(last)) return versions;
    }
    throw new Error(`${last} never appeared in ${kind.plural}`);
  };
}

describe.concurrent('beside the stock node controller', () => {
  it('keeps the addresses of a silent autonomous node at every moment, while a plain node’s leave', async () => {
    const shop = await openShop({ autonomous: AUTONOMOUS, plain: {} });
    const histories = await Promise.all(KINDS.map((kind) => record(kind, shop.namespace, 'later')));

    await shop.cutOff();
    await shop.expectServing(['autonomous']);
    // Controllers that have seen this pod have seen the marking of the others.
    await shop.addPod('later', 'cloud');
    await shop.expectServing(['autonomous', 'later']);

    for (const history of histories) {
      const versions = await history();
      expect(versions.length).toBeGreaterThan(1);
      expect(versions.filter((ready) => !ready.includes('autonomous'))).toEqual([]);
    }
    const metrics = await manager.metrics();
    for (const webhook of ['/mutate-core-openyurt-io-v1-endpoints', '/mutate-discovery-k8s-io-v1-endpointslice']) {
      expect(metrics.value('controller_runtime_webhook_requests_total', { webhook, code: '200' })).toBeGreaterThan(0);
    }
  });

  it('lets a pod that fails its probe leave, and does not bring it back when its node falls silent', async () => {
    const { addPod, cutOff, expectServing } = await openShop({ sick: AUTONOMOUS, well: AUTONOMOUS });
    failingProbes.add('sick');
    fleet.setBehaviour(behaviour);
    await expectServing(['well']);

    await cutOff();
    await addPod('later', 'cloud');
    await expectServing(['later', 'well']);
  });

  it('lets a kept pod leave once it is known to be broken, or its node is no longer autonomous', async () => {
    const { addPod, cutOff, expectServing } = await openShop({ breaks: AUTONOMOUS, demoted: AUTONOMOUS });
    await cutOff();
    await addPod('later', 'cloud');
    await expectServing(['breaks', 'demoted', 'later']);

    failingProbes.add('breaks');
    await fleet.reconnect(['breaks']);
    await expectServing(['demoted', 'later']);
    await client.patch(Nodes, ref('demoted'), mergePatch({ metadata: { annotations: null } }));
    await expectServing(['later']);
  });

  it('shows a pod that is added after a whole update was undone, and then goes quiet', async () => {
    const shop = await openShop({ alone: AUTONOMOUS });
    await shop.cutOff();

    // Touching the Service makes the controller try again, until not even its time stamp is left to change.
    const version = async () => (await client.get(Endpoints, shop.service)).metadata.resourceVersion;
    const attempts = async () =>
      (await shop.updates()).filter((it) => it.resource === 'endpoints' && it.status === 200);
    await eventually(async () => {
      const [before, { length }] = [await version(), await attempts()];
      await client.patch(Services, shop.service, mergePatch({ metadata: { annotations: { at: `${Date.now()}` } } }));
      await eventually(async () => expect((await attempts()).length).toBeGreaterThan(length));
      expect(await version()).toBe(before);
    });

    await shop.addPod('later', 'cloud');
    await shop.expectServing(['alone', 'later']);
    await eventually(async () =>
      expect(Date.now() - (await shop.updates()).at(-1).answeredAt).toBeGreaterThan(QUIET_MS),
    );
    await shop.expectServing(['alone', 'later']);
  });

  it('stretches the tolerations of an autonomous node’s pods under the chart’s role', async () => {
    const { namespace } = await openShop({ stretched: AUTONOMOUS, usual: {} });
    const seconds = async (name) =>
      (await client.get(Pods, ref(name, namespace))).spec.tolerations.map(({ tolerationSeconds }) => tolerationSeconds);
    await eventually(async () => expect(await seconds('stretched')).toEqual([3600, 3600]));
    expect(await seconds('usual')).toEqual([300, 300]);
  });

  it('keeps a pod out of host-network pools only if it asks', async () => {
    const matchExpressions = [{ key: 'nodepool.openyurt.io/hostnetwork', operator: 'NotIn', values: ['true'] }];
    expect(await affinityOnAdmission(AVOID_HOST_NETWORK)).toEqual({
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] } },
    });
    expect(await affinityOnAdmission({})).toBeUndefined();
  });

  it('says at start that it leaves node lifecycle to kube-controller-manager', () => {
    expect(manager.logs.map(({ msg }) => msg)).toContainEqual(
      expect.stringContaining('left to kube-controller-manager'),
    );
  });
});

it('with the webhooks off, lets the addresses of a silent autonomous node leave', async () => {
  await manager.child.stop();
  manager = await startManager(plane, { values: { controllers: CONTROLLERS, disableIndependentWebhooks: '*' } });
  await manager.ready();

  const { cutOff, expectServing } = await openShop({ unprotected: AUTONOMOUS });
  await cutOff();
  await expectServing([]);
});
