import { CachedNodes, CachedPods } from '@yurt/apis';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { endpointSliceWebhook, endpointsWebhook, podWebhook } from '../src/index.ts';
import { DURATION } from './names.ts';

const node = (ready, annotations?, lastTransitionTime = '2020-01-01T00:00:00Z') =>
  CachedNodes.subset({
    metadata: { annotations },
    status: { conditions: [{ type: 'Ready', status: ready, lastTransitionTime }] },
  });
const pod = ({ ready = 'False', reason, containers = 'True', waiting } = {}) =>
  CachedPods.subset({
    metadata: { uid: 'first' },
    status: {
      conditions: [
        { type: 'Ready', status: ready, reason },
        { type: 'ContainersReady', status: containers },
      ],
      containerStatuses: [{ state: { waiting: { reason: waiting } } }],
    },
  });

const nodes = new Map([
  ['silent', node('Unknown', { [DURATION]: '1h' })],
  ['healthy', node('True', { [DURATION]: '1h' })],
  ['mistyped', node('Unknown', { [DURATION]: '1d' })],
  ['plain', node('Unknown')],
]);
let pods;

beforeEach(() => {
  vi.useFakeTimers();
  nodes.set('just returned', node('True', { [DURATION]: '1h' }, new Date().toISOString()));
  pods = new Map([
    ['shop/marked', pod()],
    ['shop/looping', pod({ waiting: 'CrashLoopBackOff' })],
    ['shop/failing', pod({ containers: 'False' })],
    ['shop/unheard-of', CachedPods.subset({ metadata: { uid: 'first' } })],
    ['shop/gated', pod({ reason: 'ReadinessGatesNotReady' })],
    ['shop/lagging', pod({ ready: 'True' })],
  ]);
});
afterEach(() => vi.useRealTimers());

/** The context has no client, so an API call would fail the test. */
function admit(webhook, fields, signal = new AbortController().signal) {
  const cache = { of: (source) => (source === CachedNodes ? nodes : pods) };
  return webhook.entries[0].handle({ object: { metadata: { namespace: 'shop' }, ...fields } }, { cache, signal });
}

const backend = (name, nodeName, ref = {}) => ({ nodeName, targetRef: { namespace: 'shop', name, ...ref } });
const OUT = { ready: false, serving: false, terminating: false };
const IN = { ready: true, serving: true, terminating: false };

it('keeps the paths and entry names that existing configurations have', () => {
  const entries = [endpointsWebhook, endpointSliceWebhook, podWebhook].flatMap((webhook) =>
    webhook.entries.map(({ path, name, operations }) => `${webhook.name} ${path} ${name} ${operations.join()}`),
  );
  expect(entries).toEqual([
    'endpoints /mutate-core-openyurt-io-v1-endpoints mutate.core.v1.endpoints.openyurt.io UPDATE',
    'endpointslice /mutate-discovery-k8s-io-v1-endpointslice mutate.discovery.v1.endpointslice.k8s.io UPDATE',
    'pod /mutate-core-openyurt-io-v1-pod mutate.core.v1.pod.openyurt.io CREATE',
  ]);
});

describe.each(
  [
    [endpointsWebhook, (all) => ({ subsets: [{ notReadyAddresses: all }] })],
    [endpointSliceWebhook, (all) => ({ endpoints: all.map((each) => ({ ...each, conditions: OUT })) })],
  ].map(([webhook, objectOf]) => ({ name: webhook.name, webhook, objectOf })),
)('the $name webhook', ({ webhook, objectOf }) => {
  const promotes = async (...all) => (await admit(webhook, objectOf(all))) !== undefined;

  it.each([
    ['a pod of a silent autonomous node', backend('marked', 'silent', { uid: 'first' })],
    ['a pod whose node is back before its kubelet has reported it', backend('marked', 'healthy')],
    ['a pod of a node whose duration does not parse', backend('marked', 'mistyped')],
    ['a pod that is named without its namespace', backend('marked', 'silent', { namespace: undefined })],
  ])('keeps %s in service', async (_, address) => {
    expect(await promotes(address)).toBe(true);
  });

  it.each([
    ['a pod of a plain node', backend('lagging', 'plain')],
    ['a pod of a node that is gone', backend('marked', 'gone')],
    ['a crash loop', backend('looping', 'silent')],
    ['a pod that fails its probe', backend('failing', 'silent')],
    ['a pod whose readiness gate is shut', backend('gated', 'healthy')],
    ['a pod that has never reported', backend('unheard-of', 'healthy')],
    ['a pod that is gone', backend('gone', 'silent')],
    ['another pod of the same name', backend('marked', 'silent', { uid: 'second' })],
    ['an address without a node', backend('marked', undefined)],
    ['an address without a pod', { nodeName: 'silent' }],
  ])('lets %s leave, without waiting', async (_, address) => {
    expect(await promotes(address)).toBe(false);
  });

  it('leaves an empty object alone', async () => {
    expect(await admit(webhook, { endpoints: null })).toBeUndefined();
  });

  it.each([
    ['was only marked', 'healthy', pod(), true],
    ['failed its probe', 'silent', pod({ containers: 'False' }), false],
  ])('answers as soon as a lagging cache shows that the pod %s', async (_, nodeName, latest, expected) => {
    const answer = promotes(backend('lagging', nodeName));
    await vi.advanceTimersByTimeAsync(500);
    pods.set('shop/lagging', latest);
    await vi.advanceTimersByTimeAsync(10);
    expect(await answer).toBe(expected);
  });

  it.each([
    ['silent', true],
    ['just returned', true],
    ['healthy', false],
  ])('waits one second in all for 100 lagging pods, then goes by the %s node', async (nodeName, expected) => {
    const startedAt = performance.now();
    const answer = promotes(...Array.from({ length: 100 }, () => backend('lagging', nodeName)));
    await vi.runAllTimersAsync();
    expect(await answer).toBe(expected);
    expect(performance.now() - startedAt).toBe(1000);
  });

  it('stops waiting when the caller has gone', async () => {
    const caller = new AbortController();
    const answer = admit(webhook, objectOf([backend('lagging', 'silent')]), caller.signal);
    caller.abort(new Error('gone'));
    await expect(answer).rejects.toThrow('gone');
    expect(vi.getTimerCount()).toBe(0);
  });
});

it('appends promoted addresses to their own subset, and keeps every order', async () => {
  const [ready, a, b, c, d] = [
    { ip: '10.0.0.9' },
    backend('marked', 'silent'),
    backend('looping', 'silent'),
    backend('marked', 'plain'),
    backend('marked', 'healthy'),
  ];
  const ports = [{ port: 80 }];
  const subsets = [
    { addresses: [ready], notReadyAddresses: [a, b, c, d], ports },
    { notReadyAddresses: [a] },
    { notReadyAddresses: [c] },
  ];
  const sent = structuredClone(subsets);
  expect((await admit(endpointsWebhook, { subsets: sent })).subsets).toStrictEqual([
    { addresses: [ready, a, d], notReadyAddresses: [b, c], ports },
    { addresses: [a] },
    { notReadyAddresses: [c] },
  ]);
  expect(sent).toEqual(subsets);
});

it('sets only the conditions that an endpoint has, and spares one that terminates', async () => {
  const terminating = { ...OUT, terminating: true };
  const given = [OUT, terminating, { ready: false }, { serving: false }, { ready: true, serving: false }, undefined];
  const endpoints = given.map((conditions) => ({ ...backend('marked', 'silent'), conditions }));
  const result = await admit(endpointSliceWebhook, { endpoints });
  expect(result.endpoints.map(({ conditions }) => conditions)).toStrictEqual([
    IN,
    terminating,
    { ready: true },
    { serving: true },
    { ready: true, serving: false },
    undefined,
  ]);
});

describe('the pod webhook', () => {
  const AVOID = { key: 'nodepool.openyurt.io/hostnetwork', operator: 'NotIn', values: ['true'] };
  const asking = (affinity, value = 'true') => ({
    metadata: { annotations: { 'apps.openyurt.io/exclude-host-network-pool': value } },
    spec: { containers: [], affinity },
  });
  const requiring = (...nodeSelectorTerms) => ({
    podAffinity: {},
    nodeAffinity: {
      preferredDuringSchedulingIgnoredDuringExecution: [],
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms },
    },
  });

  it('adds the requirement to each term that lacks exactly it, once', () => {
    const similar = { ...AVOID, values: ['true', 'yes'] };
    const matchFields = [{ key: 'metadata.name', operator: 'In', values: ['shop'] }];
    const terms = [{ matchExpressions: [AVOID] }, { matchExpressions: [similar] }, { matchFields }];
    const once = admit(podWebhook, asking(requiring(...terms)));
    expect(once).toEqual(
      asking(requiring(terms[0], { matchExpressions: [similar, AVOID] }, { matchFields, matchExpressions: [AVOID] })),
    );
    expect(admit(podWebhook, once)).toEqual(once);
  });

  it.each([undefined, {}, requiring()])('creates what is missing from %j', (affinity) => {
    const { nodeAffinity } = admit(podWebhook, asking(affinity)).spec.affinity;
    expect(nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution).toEqual({
      nodeSelectorTerms: [{ matchExpressions: [AVOID] }],
    });
  });

  it('leaves a pod alone unless the annotation is exactly true', () => {
    expect(admit(podWebhook, asking(undefined, 'True'))).toBeUndefined();
    expect(admit(podWebhook, { spec: { containers: [] } })).toBeUndefined();
  });
});
