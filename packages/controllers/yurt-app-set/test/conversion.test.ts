import { CUSTOM_KINDS } from '@yurt/apis/schemas';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CARRIED_ANNOTATION } from '../src/conversion-annotation.ts';
import { yurtAppSetConversion } from '../src/conversion.ts';
import { patching, template, wire } from './templates.ts';

const KEY = 'apps.openyurt.io/nodepool';
const { versions } = CUSTOM_KINDS.find(({ resource }) => resource.kind === 'YurtAppSet');
const schemaOf = (version) => versions.find(({ name }) => name === version).schema;
const to = (version, set) => wire(yurtAppSetConversion.convert(wire(set), `apps.openyurt.io/${version}`));
const setOf = (version, rest) => ({ apiVersion: `apps.openyurt.io/${version}`, metadata: { name: 's' }, ...rest });
const legacyPool = (name, replicas, matchExpressions = [{ key: KEY, operator: 'In', values: [name] }]) => ({
  name,
  replicas,
  nodeSelectorTerm: { matchExpressions },
});

const workloadTemplate = { deploymentTemplate: template({}, { replicas: 2 }) };
const workloadTweaks = [patching(['remove', '/spec/x']), { pools: ['a'], tweaks: { replicas: 5 } }];
const stored = setOf('v1beta1', {
  spec: {
    pools: ['b', 'a'],
    nodepoolSelector: {},
    revisionHistoryLimit: 3,
    workload: { workloadTemplate, workloadTweaks },
  },
  status: { currentRevision: 'r', totalWorkloads: 3, readyWorkloads: 1 },
});

it('shows the named pools in order, with their replicas', () => {
  const { spec, status } = to('v1alpha1', stored);
  const topology = { pools: [legacyPool('b', 2), legacyPool('a', 5)] };
  expect(spec).toEqual({
    selector: { matchLabels: { app: 'a' } },
    workloadTemplate,
    topology,
    revisionHistoryLimit: 3,
  });
  expect(status).toEqual({
    currentRevision: 'r',
    templateType: 'Deployment',
    replicas: 6,
    readyReplicas: 2,
    poolReplicas: { a: 2, b: 2 },
  });
});

it('stores an old set with a tweak for each entry that names pools, and counts the ready workloads', () => {
  const pools = [legacyPool('x', 4, [{ key: 'k', operator: 'In', values: ['b', 'a'] }]), { name: 'bare', replicas: 1 }];
  const workloadSummary = [2, 1, 0].map((readyReplicas) => ({ replicas: 2, readyReplicas }));
  const old = {
    spec: { workloadTemplate, topology: { pools } },
    status: { currentRevision: 'r', poolReplicas: { a: 1, b: 1 }, workloadSummary },
  };
  expect(to('v1beta1', setOf('v1alpha1', old))).toEqual(
    setOf('v1beta1', {
      spec: {
        pools: ['b', 'a'],
        workload: { workloadTemplate, workloadTweaks: [{ pools: ['b', 'a'], tweaks: { replicas: 4 } }] },
      },
      status: { currentRevision: 'r', totalWorkloads: 2, readyWorkloads: 1 },
    }),
  );
});

it('scales one pool through v1alpha1 and keeps the rest', () => {
  const shown = to('v1alpha1', stored);
  shown.spec.topology.pools[1].replicas = 7;
  const scaled = [workloadTweaks[0], { pools: ['a'], tweaks: { replicas: 7 } }];
  expect(to('v1beta1', shown).spec).toEqual({ ...stored.spec, workload: { workloadTemplate, workloadTweaks: scaled } });
});

it('shows a set whose fields do not fit into the annotation, and does not take it back', () => {
  const shown = to('v1alpha1', { ...stored, metadata: { name: 's', annotations: { a: 'x'.repeat(256 * 1024 - 1) } } });
  expect(shown.metadata.annotations).toEqual({ [CARRIED_ANNOTATION]: 'too large' });
  expect(() => to('v1beta1', shown)).toThrow('write it as v1beta1');
});

it.each(['{', '{"replicas":1,"pools":[1]}'])('does not store the carried fields %s', (text) => {
  const metadata = { name: 's', annotations: { [CARRIED_ANNOTATION]: text } };
  expect(() => to('v1beta1', { ...to('v1alpha1', stored), metadata })).toThrow('is damaged');
});

function anyOf({ type, format, properties, required = [], items, additionalProperties, enum: choices }) {
  const word = fc.constantFrom('a', 'b', 'In', KEY, 'constructor', '');
  if (choices) return fc.constantFrom(...choices);
  if (properties) {
    const fields = Object.entries(properties).map(([name, field]) => [name, anyOf(field)]);
    return fc.record(Object.fromEntries(fields), { requiredKeys: required });
  }
  const unchecked = fc.record({
    selector: fc.jsonValue({ maxDepth: 1 }),
    replicas: fc.oneof(fc.integer(), fc.jsonValue({ maxDepth: 0 })),
  });
  const byType = {
    string: () => (format === 'date-time' ? fc.constant('2025-01-02T03:04:05Z') : word),
    integer: () => fc.integer(),
    array: () => fc.array(anyOf(items), { maxLength: 3 }),
    object: () => fc.dictionary(word, anyOf(additionalProperties)),
  };
  return byType[type]?.() ?? fc.oneof(unchecked, word);
}

it.each([
  ['v1beta1', 'v1alpha1'],
  ['v1alpha1', 'v1beta1'],
])('turns any %s set into a valid %s one, and loses nothing that is stored', (from, other) => {
  const holds = (fields) => {
    const set = wire(setOf(from, fields));
    const converted = to(other, set);
    expect(schemaOf(other).safeParse(converted).error).toBeUndefined();
    const asStored = from === 'v1beta1' ? set : converted;
    expect(to('v1beta1', to('v1alpha1', asStored))).toEqual(asStored);
  };
  fc.assert(fc.property(anyOf(schemaOf(from).toJSONSchema({ io: 'input' })), holds), { seed: 3, numRuns: 200 });
});

it('converts a spec without a workload', () => {
  const { spec } = to('v1alpha1', setOf('v1beta1', { spec: { pools: ['a'] } }));
  expect(spec).toEqual({ selector: {}, topology: { pools: [legacyPool('a', 0)] } });
});

/** Any subset of the fields, at every depth. The others are missing or null. */
function partOf(value) {
  if (Array.isArray(value)) return fc.tuple(...value.map(partOf));
  if (typeof value !== 'object') return fc.constant(value);
  const fields = Object.entries(value).map(([key, field]) => [
    key,
    fc.option(fc.option(partOf(field)), { nil: undefined }),
  ]);
  return fc.record(Object.fromEntries(fields));
}

it.each([
  ['v1beta1', 'v1alpha1'],
  ['v1alpha1', 'v1beta1'],
])('converts any part of a %s set to %s and back', (from, other) => {
  const nodepoolSelector = { matchExpressions: [{ key: 'k', operator: 'In', values: ['v'] }] };
  const images = { nodepoolSelector, tweaks: { containerImages: [{ name: 'c', targetImage: 'i' }] } };
  const workload = { workloadTemplate, workloadTweaks: [...workloadTweaks, images] };
  const { metadata, spec, status } = to(from, { ...stored, spec: { ...stored.spec, nodepoolSelector, workload } });
  const holds = (part) => {
    const back = to(from, to(other, setOf(from, { metadata, ...part })));
    expect(back.spec?.revisionHistoryLimit).toBe(part.spec?.revisionHistoryLimit ?? undefined);
  };
  fc.assert(fc.property(partOf({ spec, status }), holds), { seed: 3, numRuns: 500 });
});
