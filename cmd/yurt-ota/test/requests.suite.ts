import { conditionOf, Pods, strategicPatch, type Pod } from '@yurt/kube';
import { eventually, grantRights, parseMetrics, type ControlPlane } from '@yurt/testing';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { openApiDocument } from '../src/openapi.ts';
import { createDevice, OFFER, owner, type Device } from './device.ts';

const PULLED = { type: 'PodImageReady', status: 'True', reason: 'PullImageSuccess', message: OFFER.message };
const PULL_FAILED = { ...PULLED, status: 'False', reason: 'PullImageFail', message: 'pull image job j failed' };

export function requestsSuite(plane: () => ControlPlane): void {
  let device: Device;
  const key = (name: string) => `${device.namespace}/${name}`;
  const reread = (pod: Pod) => plane().client.get(Pods, pod);
  const isDeleted = async (pod: Pod) => (await reread(pod)).metadata.deletionTimestamp !== undefined;

  beforeAll(async () => {
    device = await createDevice(plane());
    await device.start();
  });
  afterEach(() => device.link.releaseAll());
  afterAll(() => device.child.kill());

  it('lists no pods as an empty list', async () => {
    await device.child.waitForLine('the pod list is current');
    const { body, headers } = await device.send('GET', '/pods');
    expect(body).toBe('{"kind":"PodList","apiVersion":"v1","metadata":{},"items":[]}');
    expect(headers['content-type']).toBe('application/json');
  });

  it("lists this node's pods whole, under both paths, and follows their removal", async () => {
    await device.addPod({ name: 'elsewhere', nodeName: 'other' });
    const pod = await device.addPod({ name: 'here', annotations: { note: 'größe ✓' } });
    for (const path of ['/pods', '/openyurt.io/v1/pods?ignored=1']) {
      await eventually(async () => expect(JSON.parse((await device.send('GET', path)).body).items).toEqual([pod]));
    }
    await plane().client.delete(Pods, pod, { gracePeriodSeconds: 0 });
    await device.untilListed();
  });

  it("describes pods in an owner's terms", async () => {
    await device.addPod({ name: 'a' }, [OFFER, PULL_FAILED, { type: 'Ready', status: 'True' }]);
    const ownerReferences = [{ ...owner('ReplicaSet'), name: 'shop-5d8f' }];
    await device.addPod({ name: 'b', ownerReferences, labels: { 'pod-template-hash': '5d8f' } }, []);
    const common = { namespace: device.namespace, images: ['app:v1'] };
    await eventually(async () =>
      expect(await device.status()).toEqual({
        node: device.name,
        online: true,
        lastContact: expect.stringMatching(/^\d{4}-.*Z$/),
        pods: [
          {
            ...common,
            name: 'a',
            workload: 'agent',
            kind: 'daemon',
            ready: true,
            state: 'download-failed',
            detail: PULL_FAILED.message,
          },
          { ...common, name: 'b', workload: 'shop', kind: 'other', ready: false, state: 'unmanaged' },
        ],
      }),
    );
  });

  describe.each(['update', 'upgrade', 'imagepull'])('%s', (verb) => {
    const stateRefusal = (name: string, detail: string) => [
      403,
      verb === 'imagepull'
        ? `Failed to check pod status ${key(name)}, error: ${detail}, can not be updated`
        : `Pre check update pod failed, Failed to check pod ${key(name)} status, error: ${detail}, can not be updated`,
    ];

    it.each([
      ['current', [{ ...OFFER, status: 'False' }], 'DaemonSet'],
      ['unmarked', [], 'ReplicaSet'],
    ])('refuses a pod that is %s, whoever owns it', async (what, conditions, kind) => {
      const name = `${verb}-${what}`;
      const pod = await device.addPod({ name, ownerReferences: [owner(kind)] }, conditions);
      expect(await device.post(name, verb)).toEqual(stateRefusal(name, `Pod: ${key(name)} update status is False`));
      expect(await reread(pod)).toEqual(pod);
    });

    it.each([
      ['no owner', [], 'Pod has no owner references'],
      ['another kind of owner', [owner('ReplicaSet')], 'Not support ota upgrade pod type ReplicaSet'],
    ])('refuses a pod with %s', async (_, ownerReferences, message) => {
      const pod = await device.addPod({ name: `${verb}-owners-${ownerReferences.length}`, ownerReferences });
      expect(await device.post(pod.metadata.name, verb)).toEqual([400, message]);
      expect(await reread(pod)).toEqual(pod);
    });

    it("passes on the Node authorizer's refusal to show a pod that is not this node's", async () => {
      expect(await device.post('elsewhere', verb)).toEqual([
        500,
        expect.stringMatching(/^Get pod failed, pods "elsewhere" is forbidden/),
      ]);
    });

    it("with the right to read any pod, refuses a missing one, another node's, and first of all a terminating one", async () => {
      await using reader = await createDevice(plane());
      await grantRights(plane(), `system:node:${reader.name}`, [{ group: '', resource: 'pods', verbs: ['get'] }]);
      await reader.start();
      await eventually(async () =>
        expect(await reader.post('x', verb)).toEqual([500, 'Get pod failed, pods "x" not found']),
      );

      const name = `${verb}-away`;
      const pod = await device.addPod({ name, nodeName: 'other' });
      const ask = () => reader.send('POST', device.pathOf(name, verb)).then(({ status, body }) => [status, body]);
      expect(await ask()).toEqual(stateRefusal(name, `Pod: ${key(name)} is running on other`));
      await plane().client.delete(Pods, pod);
      expect(await ask()).toEqual(stateRefusal(name, `Pod ${key(name)} is deleting`));
    });
  });

  it.each([
    ['update', 'plain', [OFFER], [owner('DaemonSet')]],
    ['upgrade', 'downloaded', [OFFER, PULLED], [owner('DaemonSet')]],
    ['update', 'second-owner', [OFFER], [owner('Thing', false), owner('DaemonSet')]],
  ])('%s deletes the %s pod with its default grace', async (verb, name, conditions, ownerReferences) => {
    const pod = await device.addPod({ name, ownerReferences }, conditions);
    expect(await device.send('POST', device.pathOf(name, verb))).toMatchObject({
      status: 200,
      body: `Start updating pod ${key(name)}`,
      headers: { 'content-type': 'application/json' },
    });
    expect((await reread(pod)).metadata.deletionGracePeriodSeconds).toBe(30);
  });

  it.each([
    ['failed', PULL_FAILED],
    ['outdated', { ...PULLED, message: 'controllerrevision: v1' }],
  ])('refuses an update whose download is %s', async (name, image) => {
    const pod = await device.addPod({ name }, [OFFER, image]);
    expect(await device.post(name)).toEqual([
      403,
      `Pre check update pod failed, Failed to check pod ${key(name)} image ready, error: Pod: ${key(name)} image is not ready, reason: ${image.reason}, message: ${image.message}`,
    ]);
    expect(await isDeleted(pod)).toBe(false);
  });

  it('spares a pod that took the name after the checks', async () => {
    const first = await device.addPod({ name: 'reborn' });
    const held = device.link.hold({ method: 'DELETE' });
    const answer = device.post('reborn');
    await eventually(() => expect(device.link.seen({ method: 'DELETE', path: 'reborn' })).toHaveLength(1));
    await plane().client.delete(Pods, first, { gracePeriodSeconds: 0 });
    const second = await device.addPod({ name: 'reborn' });
    held.release();
    expect(await answer).toEqual([500, 'Apply update failed']);
    expect(await isDeleted(second)).toBe(false);
  });

  it('asks for a download over an earlier failure, and keeps what the kubelet wrote meanwhile', async () => {
    const pod = await device.addPod({ name: 'pull' }, [OFFER, PULL_FAILED]);
    const held = device.link.hold({ method: 'PATCH' });
    const answer = device.post('pull', 'imagepull');
    await eventually(() => expect(device.link.seen({ method: 'PATCH', path: '/pull/' })).toHaveLength(1));
    const ready = strategicPatch({ status: { conditions: [{ type: 'Ready', status: 'True' }] } });
    await plane().client.patch(Pods, pod, ready, { subresource: 'status' });
    held.release();

    expect(await answer).toEqual([200, `Image pre-pull requested for pod ${key('pull')}`]);
    const after = await reread(pod);
    expect(conditionOf(after, 'PodImageReady')).toMatchObject({ status: 'False', message: OFFER.message });
    expect(conditionOf(after, 'PodImageReady')).not.toHaveProperty('reason');
    expect(conditionOf(after, 'Ready')?.status).toBe('True');
    expect(after.metadata.managedFields?.map(({ manager }) => manager)).toContain('yurthub-ota');
    expect(await device.post('pull', 'imagepull')).toEqual(await answer);
    expect(await reread(pod)).toEqual(after);
  });

  it('reports writes that the API server refuses', async () => {
    await device.addPod({ name: 'stuck' });
    device.link.respond({ write: true }, { status: 500 });
    expect(await device.post('stuck', 'imagepull')).toEqual([500, 'Patch pod status for imagepull failed']);
    expect(await device.post('stuck')).toEqual([500, 'Apply update failed']);
  });

  it('answers a wrong method with a bare 405, an unknown path with 404, and a bad name with its cause', async () => {
    expect(await device.send('GET', device.pathOf('a', 'upgrade'))).toMatchObject({
      status: 405,
      body: '',
      headers: { allow: 'POST' },
    });
    expect(await device.send('POST', '/pods')).toMatchObject({ status: 405, body: '' });
    for (const path of ['/Pods', '/pods/', '//pods', device.pathOf('%zz', 'update')]) {
      expect((await device.send('POST', path)).status).toBe(404);
    }
    expect(await device.post('a%2Fb')).toEqual([500, 'Get pod failed, "a/b" is not a valid object name']);
  });

  it('serves health, metrics and its OpenAPI document', async () => {
    for (const path of ['/healthz', '/readyz'])
      expect(await device.send('GET', path)).toMatchObject({ status: 200, body: 'ok' });
    expect(JSON.parse((await device.send('GET', '/openapi.json')).body).paths).toEqual(openApiDocument.paths);
    const metrics = parseMetrics((await device.send('GET', '/metrics')).body);
    expect(metrics.value('yurt_ota_online')).toBe(1);
    expect(metrics.value('yurt_ota_pods', { state: 'download-failed' })).toBeGreaterThan(0);
    expect(metrics.value('yurt_ota_requests_total', { route: '/readyz', code: '200' })).toBe(1);
  });

  it('finishes a request that is under way before it stops', async () => {
    await using own = await createDevice(plane());
    const pod = await own.addPod({ name: 'last' });
    await own.start();
    const held = own.link.hold({ method: 'DELETE' });
    const answer = own.post('last');
    await eventually(() => expect(own.link.seen({ method: 'DELETE' })).toHaveLength(1));
    own.child.signal('SIGTERM');
    await own.child.waitForLine('asked to stop');
    held.release();
    expect((await answer)[0]).toBe(200);
    expect(await own.child.exited).toEqual({ code: 0, signal: null });
    expect(await isDeleted(pod)).toBe(true);
  });
}
