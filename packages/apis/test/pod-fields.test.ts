import { once } from 'node:events';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { isRecord, KubeClient, loadCredentials, mergePatch, Pods, Transport } from '@yurt/kube';
import { message, repeated, string } from '@yurt/kube/protobuf';
import { installCrds, pod, startControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { CachedPods, MIRROR_POD_ANNOTATION, NodePools, PRE_PULLED } from '../src/index.ts';
import { POD_FIELDS } from '../src/pod-fields.ts';

const TIME = '2026-03-01T10:20:30Z';
const term = {
  matchExpressions: [{ key: 'zone', operator: 'In', values: ['', 'a'] }],
  matchFields: [{ key: 'metadata.name', operator: 'In', values: ['edge-1'] }],
};
const container = { name: 'main', image: 'app', imageID: '', ready: false, restartCount: 3 };
const owner = (kind) => [{ apiVersion: 'apps/v1', kind, name: 'owner', uid: 'u-1', controller: true }];

let plane;
let namespace;
beforeAll(async () => {
  plane = await startControlPlane();
  namespace = await plane.createNamespace();
  const { client } = plane;
  const add = async (fields, status?) => {
    const created = await client.create(Pods, pod({ namespace, ...fields }));
    if (status) await client.patch(Pods, created, mergePatch({ status }), { subresource: 'status' });
    return created;
  };
  const nodeAffinity = {
    requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term, term] },
    preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 5, preference: term }],
  };
  await add({ name: 'bare' });
  await add({ name: 'unbound', ownerReferences: owner('DaemonSet'), spec: { affinity: { nodeAffinity } } });
  const tolerations = [0, -5, 2 ** 40].map((tolerationSeconds) => ({
    key: 'k',
    operator: 'Equal',
    value: 'v',
    effect: 'NoExecute',
    tolerationSeconds,
  }));
  const leaving = await add(
    {
      name: 'leaving',
      nodeName: 'edge-1',
      ownerReferences: owner('YurtStaticSet'),
      labels: { 'controller-revision-hash': '' },
      annotations: { [MIRROR_POD_ANNOTATION]: 'ü😀' },
      spec: { tolerations: [...tolerations, { operator: 'Exists' }] },
    },
    {
      phase: 'Running',
      conditions: [
        { type: 'Ready', status: 'False' },
        { type: PRE_PULLED, status: 'False', reason: 'R', message: 'm', lastTransitionTime: TIME, lastProbeTime: TIME },
      ],
      containerStatuses: [
        {
          ...container,
          state: { waiting: { reason: 'CrashLoopBackOff' } },
          lastState: { terminated: { exitCode: -1, reason: 'Error' } },
        },
      ],
    },
  );
  await client.delete(Pods, leaving, { gracePeriodSeconds: 3600 });
});
afterAll(() => plane?.stop());

async function listed(protobuf, { client = plane.client, resource = Pods, ...options } = {}) {
  const pages = client.mapPages(resource, { pageSize: 2, protobuf, ...options }, (item) => item);
  return (await Array.fromAsync(pages)).flatMap(({ items }) => items);
}

it('caches a listed pod exactly as a watched one', async () => {
  const [decoded, parsed] = await Promise.all([listed(POD_FIELDS), listed(undefined)]);
  expect(decoded.map(({ spec }) => spec.containers)).toEqual([undefined, undefined, undefined]);
  expect(decoded.map(CachedPods.subset)).toEqual(parsed.map(CachedPods.subset));
});

it('describes every field that the cache reads, and the pods here have each', async () => {
  const isFound = new Map();
  const spy = (value, path) => {
    if (Array.isArray(value)) return value.map((item) => spy(item, path));
    if (!isRecord(value) || /labels|annotations/.test(path)) return value;
    return new Proxy(value, {
      get(target, key) {
        const field = `${path}.${String(key)}`;
        if (key !== 'toJSON') isFound.set(field, isFound.get(field) || target[key] !== undefined);
        return spy(target[key], field);
      },
    });
  };
  for (const each of await listed(POD_FIELDS)) CachedPods.subset(spy(each, ''));
  expect([...isFound].flatMap(([field, found]) => (found ? [] : field))).toEqual(['.status.crashed']);
});

it('goes on in JSON when a message that must be whole has an unknown field', async () => {
  const tolerations = [22, repeated(message({ key: [1, string] }, { whole: true }))];
  const older = message({ metadata: [1, message({ name: [1, string] })], spec: [2, message({ tolerations })] });
  expect(await listed(older)).toEqual(await listed(undefined));
});

/** As a program in Go asks. */
async function inProtobuf(method, path, body?) {
  const credentials = await loadCredentials({ kubeconfig: plane.kubeconfig });
  const { tls, headers } = await credentials.current();
  const type = 'application/vnd.kubernetes.protobuf';
  const options = { ...tls, method, headers: { ...headers, accept: type, 'content-type': type } };
  const [response] = await once(https.request(new URL(path, credentials.server), options).end(body), 'response');
  expect(response.statusCode).toBe(200);
  return buffer(response);
}

it('goes on in JSON from the page of a pod with a time that no date can hold', async () => {
  const odd = await plane.client.create(Pods, pod({ namespace, name: 'zany' }));
  onTestFinished(() => plane.client.delete(Pods, odd));
  const conditions = [{ type: 'Ready', status: 'True', lastTransitionTime: '1969-12-31T23:59:59Z' }];
  await plane.client.patch(Pods, odd, mergePatch({ status: { conditions } }), { subresource: 'status' });
  // JSON cannot carry such a time to the server, so second -1 is overwritten with one that is millions of years ago.
  const path = `/api/v1/namespaces/${namespace}/pods/zany/status`;
  const bytes = await inProtobuf('GET', path);
  bytes[bytes.indexOf('ffffffffffffffffff01', 0, 'hex') + 6] = 0x80;
  await inProtobuf('PUT', path, bytes);

  const [decoded, parsed] = await Promise.all([listed(POD_FIELDS), listed(undefined)]);
  expect(parsed.at(-1).status.conditions[0].lastTransitionTime).toMatch(/^-\d{8}-/);
  expect(decoded.map(({ spec }) => 'containers' in spec)).toEqual([false, false, true, true]);
  expect(decoded.map(CachedPods.subset)).toEqual(parsed.map(CachedPods.subset));
});

it('reads a kind that has no protobuf as JSON', async () => {
  await installCrds(plane);
  const pool = await plane.client.create(NodePools, { metadata: { name: 'shop' }, spec: {} });
  expect(await listed(message({}), { resource: NodePools })).toEqual([pool]);
});

it("keeps the server's words and causes when it refuses in protobuf", async () => {
  const transport = new Transport(await loadCredentials({ kubeconfig: await plane.kubeconfigFor({ user: 'nobody' }) }));
  onTestFinished(() => transport.close());
  await expect(listed(POD_FIELDS, { client: new KubeClient(transport) })).rejects.toMatchObject({
    status: 403,
    reason: 'Forbidden',
    detail: expect.stringContaining('User "nobody" cannot list'),
  });
  await expect(listed(POD_FIELDS, { notOlderThan: '999999999' })).rejects.toMatchObject({
    causes: [{ reason: 'ResourceVersionTooLarge' }],
  });
});
