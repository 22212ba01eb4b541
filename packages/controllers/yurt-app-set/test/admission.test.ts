import { serveWebhooks } from '@yurt/admission/testing';
import { YurtAppSets } from '@yurt/apis';
import * as kube from '@yurt/kube';
import { allow } from '@yurt/runtime';
import { eventually, grantRights, installCrds, startControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { runTrials } from '../src/admission/trials.ts';
import { yurtAppSetWebhook } from '../src/admission/webhook.ts';
import { CARRIED_ANNOTATION } from '../src/conversion-annotation.ts';
import { yurtAppSetConversion } from '../src/conversion.ts';
import { patching, template } from './templates.ts';

const { defineResource, mergePatch, ref } = kube;
const OlderSets = defineResource({ ...YurtAppSets, apiVersion: 'apps.openyurt.io/v1alpha1' });
const Quotas = defineResource({ apiVersion: 'v1', kind: 'ResourceQuota', plural: 'resourcequotas', namespaced: true });
const ENV = '/spec/template/spec/containers/0/env/-';
const DEPLOYMENT = { deploymentTemplate: template() };
let plane, client, manager, author, served;

const setOf = (name, workloadTemplate = DEPLOYMENT, workloadTweaks?, namespace = 'default') => ({
  metadata: { name, namespace },
  spec: { pools: ['a'], workload: { workloadTemplate, workloadTweaks } },
});
const attempt = (set, as = client) => as.create(YurtAppSets, set, { dryRun: true });
const edit = (name, body, resource = YurtAppSets) => client.patch(resource, ref(name, 'default'), mergePatch(body));
const refusal = (status, field) => ({ status, causes: expect.arrayContaining([expect.objectContaining({ field })]) });

/** Runs the validating handler here, to see its warnings and count its calls. */
async function validate(object, oldObject?, username = 'manager') {
  const seen = { warnings: [], calls: 0 };
  const context = {
    client: manager.with({ fence: () => seen.calls++, limiter: new kube.TokenBucket({ perSecond: 50, burst: 100 }) }),
    signal: new AbortController().signal,
    warn: (text) => seen.warnings.push(text),
  };
  await yurtAppSetWebhook.entries[1].handle({ object, oldObject, user: { username, groups: [] } }, context);
  return seen;
}

async function connectAs(user, rights) {
  await grantRights(plane, user, rights);
  await eventually(() => plane.kubectl(['auth', 'can-i', 'create', rights[0].resource, `--as=${user}`]));
  return plane.connect(await plane.kubeconfigFor({ user }));
}

beforeAll(async () => {
  plane = await startControlPlane();
  ({ client } = plane);
  await installCrds(plane);
  [manager, author] = await Promise.all([
    connectAs('manager', yurtAppSetWebhook.permissions),
    connectAs('author', [allow(YurtAppSets, ['create'])]),
  ]);
  const inherited = template({ resources: { limits: { cpu: '500m' } } }, { strategy: {} });
  inherited.spec.template.metadata.creationTimestamp = null;
  await client.create(YurtAppSets, setOf('inherited', { deploymentTemplate: inherited }));
  await client.create(YurtAppSets, setOf('malformed', { deploymentTemplate: template({ image: 5 }) }));

  served = await serveWebhooks(plane, {
    client: manager,
    webhooks: [yurtAppSetWebhook],
    conversions: [yurtAppSetConversion],
  });
  const webhook = {
    conversionReviewVersions: ['v1'],
    clientConfig: { ...served.clientConfig('/convert'), service: null },
  };
  const conversion = mergePatch({ spec: { conversion: { strategy: 'Webhook', webhook } } });
  await client.patch(kube.CustomResourceDefinitions, ref(yurtAppSetConversion.crd), conversion);
  await eventually(async () => {
    expect((await attempt(setOf('probe'))).spec.revisionHistoryLimit).toBe(10);
    await expect(attempt(setOf('probe', {}))).rejects.toMatchObject({ status: 422 });
    expect((await client.get(OlderSets, ref('inherited', 'default'))).spec.topology).toBeDefined();
  });
});
afterAll(async () => {
  await served?.stop();
  await plane?.stop();
});

it('has the names and paths that existing clusters point to', () => {
  expect(yurtAppSetWebhook).toMatchObject({
    controller: 'yurt-app-set-controller',
    failurePolicy: 'Fail',
    entries: [
      { name: 'myurtappset.kb.io', path: '/mutate-apps-openyurt-io-v1beta1-yurtappset' },
      { name: 'vyurtappset.kb.io', path: '/validate-apps-openyurt-io-v1beta1-yurtappset' },
    ],
  });
});

describe.concurrent.each([
  ['deploymentTemplate', kube.Deployments],
  ['statefulSetTemplate', kube.StatefulSets],
])('a set with a %s', (key, resource) => {
  const of = (given, ...tweaks) => setOf(resource.plural, { [key]: given }, tweaks);

  it('is stored in normal form, privileged or not, and makes no workload', async () => {
    const container = { securityContext: { privileged: true }, resources: { limits: { cpu: 0.5 } }, colour: 'red' };
    const { spec } = await client.create(YurtAppSets, of(template(container, {}, { hostNetwork: false })));
    expect(spec.workload.workloadTemplate[key].spec.template.spec).toEqual({
      containers: [
        { name: 'c', image: 'nginx', securityContext: { privileged: true }, resources: { limits: { cpu: '500m' } } },
      ],
    });
    expect(await client.list(resource)).toEqual([]);
  });

  it.each([
    ['spec.selector', template({}, { selector: {} })],
    ['spec.template.metadata.labels', template({}, { selector: { matchLabels: { app: 'b' } } })],
    ['spec.template.spec.restartPolicy', template({}, {}, { restartPolicy: 'Never' })],
    ['spec.template.spec.containers[0].name', template({ name: 'Not A Name' })],
  ])('is refused for its %s', async (field, given) => {
    await expect(attempt(of(given))).rejects.toMatchObject(refusal(403, field));
  });

  it('has each entry tried, whether or not it matches a pool', async () => {
    const append = patching(
      ['add', ENV, { name: 'P', value: 'x-{{nodepool-name}}' }],
      ['add', '/metadata/labels/x', 'y'],
    );
    await validate(of(template({ env: [{ name: 'A' }] }), append));
    await expect(attempt(of(template(), append))).rejects.toMatchObject(
      refusal(403, 'spec.workload.workloadTweaks[0].tweaks.patches[0]'),
    );
    await expect(attempt(of(template(), { tweaks: {} }, { tweaks: { replicas: -1 } }))).rejects.toThrow(
      /spec.replicas: .*workloadTweaks\[1\]/,
    );
  });

  it('is warned of a template that only its tweaks make valid', async () => {
    const { warnings } = await validate(of(template({}, { replicas: -1 }), { tweaks: { replicas: 1 } }));
    expect(warnings).toEqual([expect.stringMatching(/no tweak matches.*spec.replicas/)]);
  });

  it('is warned of a new selector, and of a patch without effect', async () => {
    const selector = { matchExpressions: [{ key: 'app', operator: 'Exists' }] };
    const { warnings } = await validate(
      of(template({}, { selector }), patching(['add', '/metadata/namespace', 'x'])),
      of(template()),
    );
    expect(warnings).toEqual([
      expect.stringMatching(/^spec.selector .* cannot change/),
      expect.stringContaining('has no effect'),
    ]);
  });
});

describe.concurrent('any set', () => {
  it('needs one template, of a kind that stays', async () => {
    const wrongKind = refusal(422, 'spec.workload.WorkloadTemplate');
    const both = { ...DEPLOYMENT, statefulSetTemplate: template() };
    await expect(attempt(setOf('both', both))).rejects.toMatchObject(wrongKind);
    await expect(attempt(setOf('neither', {}))).rejects.toMatchObject(wrongKind);
    await client.create(YurtAppSets, setOf('swap'));
    await expect(edit('swap', setOf('swap', { ...both, deploymentTemplate: null }))).rejects.toMatchObject(wrongKind);
  });

  it('is refused for a long name, a negative limit or a value of the wrong type', async () => {
    await attempt(setOf('n'.repeat(52)));
    await expect(attempt(setOf('n'.repeat(53)))).rejects.toMatchObject(refusal(422, 'metadata.name'));
    const { metadata, spec } = setOf('bad');
    await expect(attempt({ metadata, spec: { ...spec, revisionHistoryLimit: -1 } })).rejects.toMatchObject(
      refusal(422, 'spec.revisionHistoryLimit'),
    );
    await expect(attempt({ metadata, spec: { ...spec, pools: 7 } })).rejects.toMatchObject(refusal(422, 'spec.pools'));
    await expect(attempt(setOf('bad', { deploymentTemplate: template({ image: 5 }) }))).rejects.toMatchObject({
      status: 400,
    });
  });

  it('keeps its generation when the same content is applied again, and not when it is other content', async () => {
    const before = await client.get(YurtAppSets, ref('inherited', 'default'));
    const apply = (pod) => {
      const { spec } = setOf('inherited', {
        deploymentTemplate: template({ resources: { limits: { cpu: 0.5 } } }, {}, pod),
      });
      return client.update(YurtAppSets, { metadata: before.metadata, spec }, { dryRun: true });
    };
    expect(JSON.stringify(before.spec)).toContain('"creationTimestamp":null');
    const same = await apply({ hostNetwork: false });
    expect([same.metadata.generation, same.spec]).toEqual([1, before.spec]);
    expect((await apply({ securityContext: { runAsUser: 0 } })).metadata.generation).toBe(2);
  });

  it('takes a label even if its stored spec is malformed', async () => {
    expect((await edit('malformed', { metadata: { labels: { a: 'b' } } })).metadata.generation).toBe(1);
  });

  it('costs no call while its workload stays the same', async () => {
    const [old, same] = [0.5, '500m'].map((cpu) =>
      setOf('s', { deploymentTemplate: template({ resources: { limits: { cpu } } }) }),
    );
    expect((await validate(same, old)).calls).toBe(0);
    expect((await validate({ ...same, spec: { ...same.spec, pools: ['b'] } }, old)).calls).toBe(0);
  });

  it('has equal trials made once', async () => {
    const tweaks = Array.from({ length: 20 }, (_, index) => ({
      pools: [`p${index}`],
      tweaks: { replicas: index % 2 },
    }));
    expect(await validate(setOf('equal', DEPLOYMENT, tweaks))).toEqual({ calls: 3, warnings: [] });
  });

  it('gets a verdict on 500 entries from 32 calls, which go to new entries first', async () => {
    const tweaks = Array.from({ length: 500 }, (_, replicas) => ({ tweaks: { replicas } }));
    const old = setOf('many', DEPLOYMENT, tweaks);
    const { calls, warnings } = await validate(old);
    expect(calls).toBeLessThanOrEqual(32);
    expect(warnings).toEqual([expect.stringContaining('of the 500 entries')]);
    const grown = setOf('many', DEPLOYMENT, [...tweaks, { tweaks: { replicas: -1 } }]);
    await expect(validate(grown, old)).rejects.toThrow('workloadTweaks[500]');
  });

  it('has its trials end when their time is up', async () => {
    const clock = new AbortController();
    const dryRun = async ({ spec }) => {
      if (spec.replicas === undefined) return { kind: 'valid' };
      clock.abort();
      throw clock.signal.reason;
    };
    const set = setOf('slow', DEPLOYMENT, [{ tweaks: { replicas: 1 } }, { tweaks: { replicas: 2 } }]);
    expect(await runTrials({ set, dryRun, timeUp: clock.signal })).toEqual({
      template: { kind: 'valid' },
      entries: new Map(),
    });
  });

  it('is admitted over a quota, whose terms only those hear who may create the workload', async () => {
    await client.create(kube.Namespaces, { metadata: { name: 'full' } });
    const hard = { 'count/deployments.apps': '0' };
    const quota = await client.create(Quotas, { metadata: { name: 'private', namespace: 'full' }, spec: { hard } });
    await client.update(Quotas, { ...quota, status: { hard, used: hard } }, { subresource: 'status' });
    const set = setOf('s', DEPLOYMENT, [], 'full');
    await eventually(async () =>
      expect((await validate(set)).warnings).toEqual([expect.stringContaining('quota: private')]),
    );
    expect((await validate(set, undefined, 'author')).warnings).toEqual([
      expect.stringMatching(/would not create it now$/),
    ]);
    await attempt(set);
  });

  it('can be changed in a terminating namespace', async () => {
    await client.create(kube.Namespaces, { metadata: { name: 'ending' } });
    await client.delete(kube.Namespaces, ref('ending'));
    const set = setOf('s', DEPLOYMENT, [{ tweaks: { replicas: 2 } }], 'ending');
    await eventually(async () =>
      expect((await validate(set, setOf('s'))).warnings).toEqual([expect.stringContaining('being terminated')]),
    );
  });

  it('tells a user who may not create the workload only which field is wrong', async () => {
    const set = setOf('s', { deploymentTemplate: template({}, { replicas: -1 }) });
    await expect(attempt(set, author)).rejects.toThrow('spec.replicas: is not valid');
    await expect(attempt(set)).rejects.toThrow('greater than or equal to 0');
  });

  it('is not admitted unchecked when the API server gives no answer', async () => {
    const failing = { with: () => failing, create: () => Promise.reject(new kube.ApiError({}, 503, 'down')) };
    const context = { client: failing, signal: new AbortController().signal, warn() {} };
    await expect(yurtAppSetWebhook.entries[1].handle({ object: setOf('s') }, context)).rejects.toMatchObject({
      status: 503,
    });
  });
});

describe.concurrent('through v1alpha1', () => {
  it('a label or a status leaves the selector and the tweaks, which cannot be dropped unseen', async () => {
    const set = setOf('older', DEPLOYMENT, [patching(['add', '/spec/paused', true])]);
    const { spec } = await client.create(YurtAppSets, { ...set, spec: { ...set.spec, nodepoolSelector: {} } });
    await edit('older', { metadata: { labels: { a: 'b' } } }, OlderSets);
    const status = { currentRevision: 'r', templateType: 'Deployment', replicas: 0 };
    await client.patch(OlderSets, set, mergePatch({ status }), { subresource: 'status' });
    const after = await client.get(YurtAppSets, set);
    expect([after.spec, after.metadata.generation, after.metadata.annotations]).toEqual([spec, 1, undefined]);
    expect(after.status.currentRevision).toBe('r');

    const dropping = edit('older', { metadata: { annotations: { [CARRIED_ANNOTATION]: null } } }, OlderSets);
    await expect(dropping).rejects.toThrow('must be kept');
  });

  it('a set is created and scaled', async () => {
    const nodeSelectorTerm = {
      matchExpressions: [{ key: 'apps.openyurt.io/nodepool', operator: 'In', values: ['a'] }],
    };
    const topology = (replicas) => ({ pools: [{ name: 'a', nodeSelectorTerm, replicas }] });
    const metadata = { name: 'legacy', namespace: 'default' };
    await client.create(OlderSets, {
      metadata,
      spec: { selector: {}, workloadTemplate: DEPLOYMENT, topology: topology(2) },
    });
    await edit('legacy', { spec: { topology: topology(3) } }, OlderSets);
    expect(await client.get(YurtAppSets, { metadata })).toMatchObject({
      metadata: { generation: 2 },
      spec: {
        pools: ['a'],
        revisionHistoryLimit: 10,
        workload: { workloadTweaks: [{ pools: ['a'], tweaks: { replicas: 3 } }] },
      },
    });
  });
});
