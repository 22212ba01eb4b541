import { serveWebhooks } from '@yurt/admission/testing';
import { YurtStaticSets } from '@yurt/apis';
import { ApiError, mergePatch } from '@yurt/kube';
import { createLogger } from '@yurt/runtime';
import { eventually, grantRights, installCrds, run, startControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { PodTemplates } from '../src/admission/dry-run.ts';
import { EMPTY_RECORD, RECORD_ANNOTATION, yurtStaticSetWebhook as webhook } from '../src/index.ts';

const [mutating, validating] = webhook.entries;
const log = createLogger({ destination: { write() {} } });
let plane, client, served, inherited;

const setOf = (name, { container, podSpec, namespace = 'default', ...spec } = {}) => ({
  apiVersion: YurtStaticSets.apiVersion,
  kind: YurtStaticSets.kind,
  metadata: { name, namespace },
  spec: {
    staticPodManifest: 'pod',
    template: { spec: { containers: [{ name: 'c', image: 'nginx:1.19', ...container }], ...podSpec } },
    ...spec,
  },
});
const create = (set, options) => client.create(YurtStaticSets, set, options);
const kubectl = (verb, object) =>
  run('kubectl', [verb, '-f-', `--kubeconfig=${plane.kubeconfig}`, `--cache-dir=${plane.dir}/cache`], {
    input: JSON.stringify(object),
  });
const refusedFields = (set) =>
  create(set).then(
    () => [],
    (error) => (error.status === 422 ? error.causes.map(({ field }) => field) : Promise.reject(error)),
  );
const BAD_NAME = { container: { name: 'Not a name' } };

beforeAll(async () => {
  plane = await startControlPlane({ apiServerArgs: ['--allow-privileged=false'] });
  ({ client } = plane);
  await Promise.all([installCrds(plane), grantRights(plane, 'manager', webhook.permissions)]);
  inherited = await create(setOf('inherited', { ...BAD_NAME, podSpec: { future: true } }));

  const manager = await plane.connect(await plane.kubeconfigFor({ user: 'manager' }));
  served = await serveWebhooks(plane, { client: manager, webhooks: [webhook] });
  await eventually(async () => {
    expect((await create(setOf('probe'), { dryRun: true })).spec.revisionHistoryLimit).toBe(10);
    await expect(create(setOf('probe', BAD_NAME), { dryRun: true })).rejects.toMatchObject({ status: 422 });
  });
});
afterAll(async () => {
  await served?.stop();
  await plane?.stop();
});

it('has the names and paths that existing configurations use, and fails closed', () => {
  expect(webhook).toMatchObject({
    failurePolicy: 'Fail',
    entries: ['mutate', 'validate'].map((verb) => ({
      name: `${verb}.apps.v1alpha1.yurtstaticset.openyurt.io`,
      path: `/${verb}-apps-openyurt-io-v1alpha1-yurtstaticset`,
    })),
  });
});

describe.concurrent('behind an API server', () => {
  it('stores a set with defaults and an empty record, and nothing else', async () => {
    const { metadata, spec } = await create(setOf('plain'));
    expect(metadata.annotations).toEqual({ [RECORD_ANNOTATION]: EMPTY_RECORD });
    expect(spec).toMatchObject({
      upgradeStrategy: { type: 'AdvancedRollingUpdate', maxUnavailable: '10%' },
      template: {
        metadata: { name: 'plain', namespace: 'default' },
        spec: { containers: [{ imagePullPolicy: 'Always' }] },
      },
    });
    expect(await client.list(PodTemplates)).toEqual([]);
  });

  it.each(['apply', 'replace'])('changes nothing when kubectl is to %s the same file again', async (verb) => {
    const container = { resources: { limits: { cpu: 0.5 } }, livenessProbe: { grpc: { port: 1 } } };
    const file = setOf(verb, { container, podSpec: { hostNetwork: false } });
    expect(await kubectl('apply', file)).toMatchObject({ code: 0 });
    expect(await kubectl(verb, file)).toMatchObject({ code: 0 });
    const { metadata } = await client.get(YurtStaticSets, file);
    expect(metadata).toMatchObject({ generation: 1, annotations: { [RECORD_ANNOTATION]: EMPTY_RECORD } });
  });

  it('drops an unknown field with a warning', async () => {
    const file = setOf('typo', { container: { comand: ['sh'] } });
    const stderr = expect.stringContaining('unknown field "spec.template.spec.containers[0].comand"');
    expect(await kubectl('create', file)).toMatchObject({ code: 0, stderr });
    expect((await client.get(YurtStaticSets, file)).spec.template.spec.containers[0]).not.toHaveProperty('comand');
  });

  it('stores any key of a map', async () => {
    const volumeAttributes = JSON.parse('{"__proto__":"a","constructor":"b","toJSON":"c"}');
    const { spec } = await create(
      setOf('keys', { podSpec: { volumes: [{ name: 'v', csi: { driver: 'd', volumeAttributes } }] } }),
    );
    expect(Object.entries(spec.template.spec.volumes[0].csi.volumeAttributes)).toEqual(
      Object.entries(volumeAttributes),
    );
  });

  it('answers a value of the wrong type with 400', async () => {
    await expect(create(setOf('bad', { container: { args: 'a' } }))).rejects.toMatchObject({
      status: 400,
      detail: expect.stringContaining('spec.containers[0].args must be a list'),
    });
  });

  it.each([
    [{ staticPodManifest: '' }, 'spec.StaticPodManifest'],
    [{ staticPodManifest: 'my pod' }, 'spec.StaticPodManifest'],
    [{ staticPodManifest: '..a' }, 'spec.StaticPodManifest'],
    [{ staticPodManifest: 'a\n' }, 'spec.StaticPodManifest'],
    [{ upgradeStrategy: { maxUnavailable: -1 } }, 'spec.upgradeStrategy'],
    [{ upgradeStrategy: { type: 'OTA', maxUnavailable: '3' } }, 'spec.upgradeStrategy'],
    [{ upgradeStrategy: { type: 'Auto' } }, 'spec.upgradeStrategy'],
    [{ upgradeStrategy: { type: 'advancedrollingupdate' } }, 'spec.upgradeStrategy'],
    [{ revisionHistoryLimit: -1 }, 'spec.revisionHistoryLimit'],
    [{ template: undefined }, 'template.spec.containers'],
  ])('refuses %j for %s', async (fields, field) => {
    expect(await refusedFields(setOf('bad', fields))).toEqual([field]);
  });

  it('leaves a strategy of the wrong type to the schema', async () => {
    expect(await refusedFields(setOf('bad', { upgradeStrategy: 'OTA' }))).toContain('spec.upgradeStrategy');
  });

  it('reports every error at once', async () => {
    const set = setOf('n'.repeat(240), { ...BAD_NAME, podSpec: { dnsPolicy: 'Any' }, staticPodManifest: '' });
    expect(await refusedFields(set)).toEqual([
      'metadata.name',
      'spec.StaticPodManifest',
      'template.spec.containers[0].name',
      'template.spec.dnsPolicy',
    ]);
  });

  it('admits privilege and a short startup probe, whatever the cluster allows its pods', async () => {
    const namespace = await plane.createNamespace();
    await plane.kubectl(['label', 'namespace', namespace, 'pod-security.kubernetes.io/enforce=restricted']);
    const container = { securityContext: { privileged: true }, startupProbe: { tcpSocket: { port: 1 } } };
    const { spec } = await create(setOf('hub', { namespace, container, upgradeStrategy: { type: 'ota' } }));
    expect(spec.template.spec.containers[0].startupProbe).toEqual(container.startupProbe);
  });

  const metadata = { name: 'no-templates' };
  const policyIn = (namespace) => {
    const apiVersion = 'admissionregistration.k8s.io/v1';
    const matchConstraints = {
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
      resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['podtemplates'], operations: ['CREATE'] }],
    };
    return [
      {
        apiVersion,
        kind: 'ValidatingAdmissionPolicy',
        metadata,
        spec: { matchConstraints, validations: [{ expression: 'false' }] },
      },
      {
        apiVersion,
        kind: 'ValidatingAdmissionPolicyBinding',
        metadata,
        spec: { policyName: metadata.name, validationActions: ['Deny'] },
      },
    ];
  };
  it.each([
    ['a policy', (namespace) => kubectl('create', { apiVersion: 'v1', kind: 'List', items: policyIn(namespace) })],
    [
      'a quota',
      async (namespace) => {
        const none = { 'count/podtemplates': '0' };
        const status = JSON.stringify({ status: { hard: none, used: none } });
        await plane.kubectl(['create', 'quota', 'none', '--hard=count/podtemplates=0', '-n', namespace]);
        await plane.kubectl(['patch', 'quota', 'none', '--subresource=status', '-p', status, '-n', namespace]);
      },
    ],
  ])('tells valid from invalid where %s refuses the dry run', async (_, forbid) => {
    const namespace = await plane.createNamespace();
    await forbid(namespace);
    const set = setOf('hub', { namespace });
    const trial = { metadata: set.metadata, template: set.spec.template };
    await eventually(() => expect(client.create(PodTemplates, trial, { dryRun: true })).rejects.toThrow(ApiError));

    expect(await refusedFields(setOf('bad', { namespace, ...BAD_NAME }))).toEqual(['template.spec.containers[0].name']);
    expect(await kubectl('create', set)).toMatchObject({ code: 0, stderr: expect.stringContaining('policy or quota') });
  });

  it('lets an inherited invalid set be labelled and paused, but not changed to another invalid one', async () => {
    const patch = (change) => client.patch(YurtStaticSets, inherited, mergePatch(change));
    expect((await patch({ metadata: { labels: { a: 'b' } } })).spec).toEqual(inherited.spec);
    const paused = await patch({ spec: { upgradeStrategy: { maxUnavailable: 0 } } });
    expect(paused.spec.template).toEqual(inherited.spec.template);
    expect(paused.metadata.annotations).toBeUndefined();
    await expect(patch({ spec: { template: { spec: { hostPID: true } } } })).rejects.toMatchObject({ status: 422 });
  });

  it('gives no verdict without the right to a dry run', async () => {
    const context = { client: await plane.connect(await plane.kubeconfigFor({ user: 'nobody' })), log, warn() {} };
    const object = setOf('hub', { upgradeStrategy: { type: 'OTA' } });
    await expect(validating.handle({ object }, context)).rejects.toMatchObject({ name: 'ApiError', status: 403 });
  });
});

describe('when the API server fails', () => {
  const failing = () => ({ client: { create: vi.fn().mockRejectedValue(new ApiError({}, 503, 'down')) } });

  it('no new template is admitted', async () => {
    await expect(validating.handle({ object: setOf('hub') }, failing())).rejects.toMatchObject({ status: 503 });
  });

  it('an update that leaves even a malformed spec alone is admitted, and asks nothing', async () => {
    const context = failing();
    const oldObject = setOf('hub', { container: { args: 1 }, staticPodManifest: '' });
    const request = { object: structuredClone(oldObject), oldObject };
    expect(mutating.handle(request, context)).toEqual(oldObject);
    await validating.handle(request, context);
    expect(context.client.create).not.toHaveBeenCalled();
  });
});
