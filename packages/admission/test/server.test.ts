import { once } from 'node:events';
import { Agent, request } from 'node:https';
import { connect as connectTcp } from 'node:net';
import { json } from 'node:stream/consumers';
import { connect as connectTls } from 'node:tls';
import { Cache } from '@yurt/informer';
import {
  ConfigMaps,
  defineResource,
  MutatingWebhookConfigurations,
  Secrets,
  ValidatingWebhookConfigurations,
} from '@yurt/kube';
import { createLogger, FlagValues, read } from '@yurt/runtime';
import { eventually, parseMetrics, startControlPlane, type ControlPlane } from '@yurt/testing';
import { Registry } from 'prom-client';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { defineConversion } from '../src/conversion.ts';
import { WebhookServer } from '../src/server.ts';
import { defineWebhook, Refusal } from '../src/webhook.ts';

const MUTATE = '/mutate-core-openyurt-io-v1-configmap';
let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

const addLabel = ({ object }) => ({ ...object, metadata: { ...object.metadata, labels: { seen: 'yes' } } });
const review = (apiVersion = 'admission.k8s.io/v1', operation = 'CREATE') => {
  const object = { metadata: { name: 'a' }, futureField: [1] };
  return JSON.stringify({
    apiVersion,
    kind: 'AdmissionReview',
    request: { uid: 'u', operation, object, oldObject: object },
  });
};

async function serve({ handle = addLabel as (...args) => unknown, spec = {}, ...options } = {}) {
  const registry = new Registry();
  const cache = new Cache(plane.client);
  const mutating = { name: 'mutate.example.com', operations: ['CREATE'], handle };
  const webhook = defineWebhook({
    name: 'test',
    summary: '',
    resource: ConfigMaps,
    failurePolicy: 'Fail',
    mutating,
    ...spec,
  });
  const server = new WebhookServer({
    webhooks: [webhook],
    cache,
    client: plane.client,
    flags: new FlagValues(),
    namespace: 'kube-system',
    log: createLogger({ destination: { write() {} } }),
    registry,
    address: { host: '127.0.0.1', port: 0 },
    ...options,
  });
  server.setCertificate(await plane.authority.issue({ commonName: 'hook', hosts: ['127.0.0.1'] }));
  await server.start();
  onTestFinished(() => server.stop());

  const target = { ...server.address, ca: plane.authority.cert };
  const agent = new Agent({ keepAlive: true });
  const open = (path = MUTATE, headers = {}) =>
    request({ ...target, agent, path, method: 'POST', headers: { 'Content-Type': 'application/json', ...headers } }).on(
      'error',
      () => {},
    );
  const replyTo = async (outgoing) => {
    const [incoming] = await once(outgoing, 'response');
    return {
      status: incoming.statusCode,
      headers: incoming.headers,
      ...(incoming.statusCode === 200 && (await json(incoming))),
    };
  };
  return {
    server,
    cache,
    webhook,
    target,
    open,
    replyTo,
    post: (body = review(), path = MUTATE, headers = {}) => replyTo(open(path, headers).end(body)),
    metric: async (name, labels = {}) => parseMetrics(await registry.metrics()).value(name, labels),
  };
}

it.each(['v1', 'v1beta1'])('mutates, warns and refuses for a real API server that speaks %s', async (version) => {
  const namespace = await plane.createNamespace();
  const validating = {
    name: 'validate.example.com',
    operations: ['CREATE', 'DELETE'],
    handle({ operation, object, user }) {
      if (operation === 'DELETE')
        throw new Refusal(403, 'Forbidden', `${user.username} may not delete ${object.metadata.name}`);
      if (object.data?.bad)
        throw new Refusal(422, 'Invalid', 'bad data', [{ field: 'data.bad', reason: 'FieldValueInvalid' }]);
    },
  };
  const handle = (admission, { warn }) => (warn('mind the gap'), addLabel(admission));
  const { webhook, target, metric } = await serve({ handle, spec: { validating } });
  for (const { kind, name, path, operations } of webhook.entries) {
    await plane.client.create(kind === 'mutating' ? MutatingWebhookConfigurations : ValidatingWebhookConfigurations, {
      metadata: { name: namespace },
      webhooks: [
        {
          name,
          admissionReviewVersions: [version],
          sideEffects: 'None',
          namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
          rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations }],
          clientConfig: { url: `https://127.0.0.1:${target.port}${path}`, caBundle: btoa(target.ca) },
        },
      ],
    });
  }

  const create = (data = {}) => plane.client.create(ConfigMaps, { metadata: { generateName: 'a', namespace }, data });
  await eventually(() =>
    expect(create({ bad: '1' })).rejects.toMatchObject({ status: 422, causes: [{ field: 'data.bad' }] }),
  );
  await eventually(async () => expect((await create()).metadata.labels).toEqual({ seen: 'yes' }));
  await expect(plane.client.delete(ConfigMaps, await create())).rejects.toThrow(/admin may not delete a.*403/);
  await expect(plane.kubectl(['create', 'configmap', 'b', '-n', namespace, '--warnings-as-errors'])).rejects.toThrow(
    'mind the gap',
  );
  expect(await metric('controller_runtime_webhook_requests_total', { webhook: MUTATE, code: '200' })).toBeGreaterThan(
    2,
  );
  expect(await metric('controller_runtime_webhook_requests_in_flight')).toBe(0);
});

it('echoes the version and uid, and patches only what changed', async () => {
  const { post } = await serve();
  const { apiVersion, response } = await post(review('admission.k8s.io/v1beta1'), `${MUTATE}?timeout=10s`);
  expect([apiVersion, response.uid, response.patchType]).toEqual(['admission.k8s.io/v1beta1', 'u', 'JSONPatch']);
  expect(JSON.parse(atob(response.patch))).toEqual([{ op: 'add', path: '/metadata/labels', value: { seen: 'yes' } }]);
  expect((await post(review(undefined, 'UPDATE'))).response).toEqual({
    uid: 'u',
    allowed: true,
    status: { code: 200 },
  });
});

describe('a bad request is refused, and the next is served', () => {
  const refusal = (code) => ({ status: 200, response: { allowed: false, status: { code } } });
  const megabytes = (count) => Buffer.alloc(count * 1024 * 1024, ' ');

  it.each([
    ['an empty body', ({ post }) => post(''), refusal(400)],
    ['another content type', ({ post }) => post(review(), MUTATE, { 'Content-Type': 'text/plain' }), refusal(400)],
    ['endless nesting', ({ post }) => post('['.repeat(1_000_000)), refusal(400)],
    ['an unknown path', ({ post }) => post(review(), '/other'), { status: 404 }],
    ['a declared 7 MiB, unread', ({ post }) => post('{', MUTATE, { 'Content-Length': 7 * 1024 * 1024 }), refusal(413)],
    [
      'an undeclared 7 MiB',
      ({ open, replyTo }) => {
        const outgoing = open();
        outgoing.write(megabytes(7));
        return replyTo(outgoing);
      },
      refusal(413),
    ],
  ])('%s', async (_, send, expected) => {
    const scene = await serve({ readTimeoutMs: 60_000 });
    expect(await send(scene)).toMatchObject(expected);
    expect((await scene.post()).response.allowed).toBe(true);
  });

  it('a body, headers or a handshake that never end', async () => {
    const { post, target } = await serve({ readTimeoutMs: 1000 });
    const silent = connectTcp(target).resume();
    const halfHeaders = connectTls(target).resume();
    halfHeaders.write(`POST ${MUTATE} HTTP/1.1\r\n`);
    const [reply] = await Promise.all([
      post('{', MUTATE, { 'Content-Length': 100 }),
      once(silent, 'close'),
      once(halfHeaders, 'close'),
    ]);
    expect(reply).toMatchObject(refusal(408));
    expect((await post()).response.allowed).toBe(true);
  });

  it('more unfinished bodies than it will hold', async () => {
    const { open, post, metric } = await serve({ readTimeoutMs: 60_000 });
    const hoarders = Array.from({ length: 12 }, () => open());
    for (const hoarder of hoarders) hoarder.write(megabytes(6));
    await eventually(async () =>
      expect(await metric('yurt_webhook_verdicts_total', { verdict: 'refused' })).toBeGreaterThan(0),
    );
    for (const hoarder of hoarders) hoarder.destroy();
    await eventually(async () => expect(await metric('controller_runtime_webhook_requests_in_flight')).toBe(0));
    expect((await post(review() + megabytes(6).toString())).response.allowed).toBe(true);
  });
});

it.each([
  ['Ignore', true],
  ['Fail', false],
])('leaves a crash or a hang to the policy %s', async (failurePolicy, allowed) => {
  const handlers = [() => Promise.reject(new TypeError('a bug')), () => new Promise(() => {})];
  const { post, metric } = await serve({
    handle: () => handlers.shift()!(),
    spec: { failurePolicy },
    handlerTimeoutMs: 50,
  });
  expect([(await post()).response.allowed, (await post()).response.allowed]).toEqual([allowed, allowed]);
  expect(await metric('controller_runtime_webhook_panics_total')).toBe(1);
  expect(await metric('yurt_webhook_verdicts_total', { verdict: 'failed' })).toBe(2);
});

it('is not ready, and runs no handler, until what it reads is cached', async () => {
  await plane.client.create(Secrets, { metadata: { name: 's', namespace: 'default' } });
  const handle = (_, { cache, warn }) => warn(`secrets: ${cache.of(Secrets).size}`);
  const { server, cache, post, metric } = await serve({ handle, spec: { reads: [read(Secrets)] } });
  expect(server.readinessProblem()).toBe('not cached yet: secrets');
  const early = post();
  await eventually(async () => expect(await metric('controller_runtime_webhook_requests_in_flight')).toBe(1));

  const ending = new AbortController();
  onTestFinished(() => ending.abort());
  void cache.run(ending.signal);
  expect((await early).response.warnings).toEqual(['secrets: 1']);
  expect(server.readinessProblem()).toBeUndefined();
});

it('does not wait for an optional input that is not cached yet', async () => {
  const handle = (_, { cache, warn }) => warn(`secrets: ${cache.of(Secrets).size}`);
  const { post } = await serve({ handle, spec: { reads: [read(Secrets, { optional: true })] } });
  expect((await post()).response.warnings).toEqual(['secrets: 0']);
});

it('answers the request in hand when it stops, and tells the caller to go elsewhere', async () => {
  const [entered, proceed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const { server, post } = await serve({ handle: () => (entered.resolve(), proceed.promise) });
  const reply = post();
  await entered.promise;
  const stopped = server.stop();
  expect(server.readinessProblem()).toBe('stopping');
  proceed.resolve();
  expect(await reply).toMatchObject({ headers: { connection: 'close' }, response: { allowed: true } });
  await stopped;
});

describe('conversion', () => {
  const Widgets = defineResource({
    apiVersion: 'example.com/v3',
    kind: 'Widget',
    plural: 'widgets',
    namespaced: false,
  });
  const scaled = (factor) => ({
    toStored: (widget) => ({ ...widget, size: widget.size.valueOf() * factor }),
    fromStored: (widget) => ({ ...widget, size: widget.size / factor }),
  });
  const conversions = [defineConversion({ resource: Widgets, versions: { v1: scaled(100), v2: scaled(10) } })];
  const widget = (version, size) => ({
    apiVersion: `example.com/${version}`,
    kind: 'Widget',
    metadata: { name: 'w' },
    size,
  });
  const ask = (objects, changes = {}, apiVersion = 'apiextensions.k8s.io/v1') =>
    JSON.stringify({
      apiVersion,
      kind: 'ConversionReview',
      request: { uid: 'u', desiredAPIVersion: 'example.com/v2', objects, ...changes },
    });

  it.each(['v1', 'v1beta1'])('answers a %s review in kind, and in order', async (version) => {
    const { post, metric } = await serve({ conversions });
    const apiVersion = `apiextensions.k8s.io/${version}`;
    expect(
      await post(ask([widget('v1', 1), widget('v2', 2), widget('v3', 30)], {}, apiVersion), '/convert?timeout=30s'),
    ).toMatchObject({
      apiVersion,
      kind: 'ConversionReview',
      response: {
        uid: 'u',
        result: { status: 'Success' },
        convertedObjects: [10, 2, 3].map((size) => widget('v2', size)),
      },
    });
    expect(await metric('yurt_webhook_verdicts_total', { webhook: '/convert', verdict: 'converted' })).toBe(1);
  });

  it('takes a list that is larger than any admission review, up to its own limit', async () => {
    const { post, open, replyTo } = await serve({ conversions, readTimeoutMs: 30_000 });
    const list = Array.from({ length: 2000 }, () => ({ ...widget('v1', 1), padding: 'x'.repeat(4000) }));
    expect((await post(ask(list), '/convert')).response.convertedObjects).toHaveLength(2000);

    const oversized = open('/convert', { 'Content-Length': 32 * 1024 * 1024 });
    oversized.flushHeaders();
    expect((await replyTo(oversized)).response.result.message).toBe('the body is 32 MiB or larger');
  });

  it('names the cause of a failure, and converts nothing', async () => {
    const { post, metric } = await serve({ conversions });
    const cases = [
      ['{', 'not a JSON object'],
      [review(), 'expected a ConversionReview'],
      [ask([], { uid: 1 }), 'request.uid'],
      [ask([], { desiredAPIVersion: null }), 'request.desiredAPIVersion'],
      [ask({}), 'request.objects is not a list'],
      [ask([null]), 'lacks its apiVersion, kind or metadata'],
      [ask([{ ...widget('v1', 1), kind: 'Gadget' }]), 'does not convert Gadget'],
      [ask([widget('constructor', 1)]), 'example.com/constructor is not one of'],
      [ask([widget('v1', 1)], { desiredAPIVersion: 'example.com/v9' }), 'example.com/v9 is not one of'],
      [ask([widget('v1', 1), widget('v1', null)]), 'cannot convert Widget w to example.com/v2'],
    ];
    for (const [body, cause] of cases) {
      const { result, convertedObjects } = (await post(body, '/convert')).response;
      expect([result, convertedObjects]).toEqual([
        { status: 'Failure', message: expect.stringContaining(cause) },
        undefined,
      ]);
    }
    expect(await metric('yurt_webhook_verdicts_total', { webhook: '/convert', verdict: 'failed' })).toBe(cases.length);
  });

  it('is ready before a converted kind is cached, since listing it may take a conversion', async () => {
    const spec = { reads: [read(Widgets)] };
    expect((await serve({ spec })).server.readinessProblem()).toContain('widgets.example.com');
    expect((await serve({ spec, conversions })).server.readinessProblem()).toBeUndefined();
  });
});
