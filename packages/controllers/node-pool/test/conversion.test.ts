import { CUSTOM_KINDS } from '@yurt/apis/schemas';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CARRIED_ANNOTATION, SELECTOR_ANNOTATION } from '../src/conversion-annotations.ts';
import { nodePoolConversion, withStoredStatus } from '../src/conversion.ts';
import { DEFAULT_POOL_SCOPE_METADATA } from '../src/pool-defaults.ts';

const HOST = 'nodepool.openyurt.io/hostnetwork';
const OLDER = ['v1alpha1', 'v1beta1'];
const RUNS = { seed: 7, numRuns: 300 };
const DEFAULTS = {
  leaderElectionStrategy: 'random',
  leaderReplicas: 1,
  poolScopeMetadata: DEFAULT_POOL_SCOPE_METADATA,
};

const wire = (value) => JSON.parse(JSON.stringify(value));
const to = (version, object) => wire(nodePoolConversion.convert(object, `apps.openyurt.io/${version}`));
const pool = (version, spec = {}, annotations?, status = {}) =>
  wire({
    apiVersion: `apps.openyurt.io/${version}`,
    kind: 'NodePool',
    metadata: { name: 'p', annotations },
    spec,
    status: { readyNodeNum: 0, unreadyNodeNum: 0, ...status },
  });
const schemaOf = (version) =>
  CUSTOM_KINDS.find(({ resource }) => resource.kind === 'NodePool').versions.find(({ name }) => name === version)
    .schema;

/** Made from the schemas, so that a field added to one is tested with no change here. */
function arbitraryOf(schema) {
  if (schema.format === 'date-time') return fc.constantFrom('2025-01-02T03:04:05Z', '2024-02-29T23:59:59.5+08:00');
  if (schema.type === 'string') return fc.string({ unit: 'grapheme', maxLength: 4 });
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'integer') return fc.integer();
  if (schema.type === 'array') return fc.array(arbitraryOf(schema.items), { maxLength: 2 });
  if (!schema.properties) return fc.dictionary(fc.constantFrom('a', 'constructor', '__proto__'), fc.string());
  const fields = Object.entries(schema.properties).map(([name, field]) => [name, arbitraryOf(field)]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
}

function pools(version) {
  const annotations = fc.option(
    fc.dictionary(fc.constantFrom(HOST, 'note'), fc.constantFrom('true', 'TRUE', 'false', ''), { minKeys: 1 }),
    { nil: undefined },
  );
  return fc
    .tuple(arbitraryOf(schemaOf(version).toJSONSchema({ io: 'input' })), annotations)
    .map(([{ spec, status }, given]) => pool(version, spec, given, status));
}

describe.each(OLDER)('through %s', (version) => {
  it('a stored pool comes back as it was', () => {
    const property = fc.property(pools('v1beta2'), (stored) => {
      const older = to(version, stored);
      // The API server prunes what the schema does not know.
      const { spec, status } = schemaOf(version).parse(older);
      expect([Object.keys(older.spec).toSorted(), older.status]).toEqual([Object.keys(spec).toSorted(), status]);
      expect(to('v1beta2', older)).toEqual(stored);
    });
    fc.assert(property, RUNS);
  });

  it.each([...OLDER.filter((other) => other !== version), 'v1beta2'])('a pool comes back from %s', (other) => {
    const property = fc.property(pools(version), (given) => {
      const back = to(version, to(other, given));
      const expected = wire(given);
      // The two ways to ask for the host network are made to agree.
      const isAnnotated = given.metadata.annotations?.[HOST]?.toLowerCase() === 'true';
      if (isAnnotated && version === 'v1beta1') expected.spec.hostNetwork = true;
      expected.metadata.annotations = {
        ...given.metadata.annotations,
        ...(given.spec.hostNetwork && !isAnnotated && { [HOST]: 'true' }),
        [CARRIED_ANNOTATION]: expect.any(String),
      };
      expect(back).toEqual(expected);
    });
    fc.assert(property, RUNS);
  });

  it('a change to a shared field wins, and the rest is kept', () => {
    const property = fc.property(pools('v1beta2'), (stored) => {
      const edit = ({ spec, status, ...rest }) => ({
        ...rest,
        spec: { ...spec, labels: { edited: 'yes' }, taints: [] },
        status: { ...status, readyNodeNum: 9 },
      });
      expect(to('v1beta2', edit(to(version, stored)))).toEqual(edit(stored));
    });
    fc.assert(property, RUNS);
  });

  it.each([
    'not JSON',
    'null',
    '[]',
    '{"spec":{"leaderReplicas":"3"}}',
    '{"spec":{"leaderReplicas":1.5}}',
    '{"spec":{"leaderReplicas":2147483648}}',
    '{"spec":{"type":"Cloud"}}',
    '{"spec":{"constructor":1}}',
    '{"spec":{"__proto__":{}}}',
    '{"spec":{"hostNetwork":null}}',
    '{"spec":{"leaderNodeLabelSelector":{"a":1}}}',
    '{"spec":{"poolScopeMetadata":[{"resource":"secrets"}]}}',
    '{"status":{"leaderEndpoints":[null]}}',
    '{"status":{"leaderLastElectedTime":"2025-02-30T00:00:00Z"}}',
    '{"status":{"leaderLastElectedTime":"2025-13-01T00:00:00Z"}}',
    '{"metadata":{"name":"other"}}',
  ])('the annotation %s gives the defaults, and is not stored', (text) => {
    const stored = to('v1beta2', pool(version, { type: 'Edge' }, { [CARRIED_ANNOTATION]: text }));
    expect(stored).toEqual(pool('v1beta2', { type: 'Edge', ...DEFAULTS }));
  });

  it.each([0, 43, 44])('a pool with %i bytes of annotations to spare stays within the limit', (spare) => {
    const annotations = { a: 'b', big: 'x'.repeat(256 * 1024 - 'abbig'.length - spare) };
    const older = to(version, pool('v1beta2', { type: 'Edge', ...DEFAULTS }, annotations));
    expect(Object.entries(older.metadata.annotations).flat().join('').length).toBeLessThanOrEqual(256 * 1024);
    expect(older.metadata.annotations.a).toBe('b');
    expect('big' in older.metadata.annotations).toBe(spare === 44);
    expect(() => to('v1beta2', older)).toThrow('write it as v1beta2');
  });

  it('a pool too large to carry can be read, but not written back', () => {
    const older = to(
      version,
      pool('v1beta2', { type: 'Edge' }, undefined, { conditions: [{ message: 'x'.repeat(300_000) }] }),
    );
    expect(JSON.stringify(older).length).toBeLessThan(1000);
    expect(() => to('v1beta2', older)).toThrow('write it as v1beta2');
  });
});

describe('the host network', () => {
  it.each([
    ['v1alpha1', {}, 'TRUE', true],
    ['v1alpha1', {}, 'yes', undefined],
    ['v1beta1', { hostNetwork: true }, undefined, true],
    ['v1beta1', { hostNetwork: false }, 'true', true],
    ['v1beta1', { hostNetwork: false }, undefined, false],
  ])('of a new %s pool with %j and annotation %s is %s', (version, spec, annotation, hostNetwork) => {
    const annotations = annotation && { [HOST]: annotation };
    expect(to('v1beta2', pool(version, spec, annotations))).toEqual(
      pool('v1beta2', { ...DEFAULTS, hostNetwork }, annotations),
    );
  });

  it.each([
    ['v1beta1', 'the field', true, (older) => (older.spec.hostNetwork = false)],
    ['v1beta1', 'the field', false, (older) => (older.spec.hostNetwork = true)],
    ['v1beta1', 'the annotation', false, (older) => (older.metadata.annotations[HOST] = 'true')],
    ['v1alpha1', 'the annotation', false, (older) => (older.metadata.annotations[HOST] = 'true')],
    ['v1alpha1', 'the annotation', true, (older) => delete older.metadata.annotations[HOST]],
  ])('follows an edit in %s of %s, from %s', (version, _, hostNetwork, edit) => {
    const older = to(version, pool('v1beta2', { hostNetwork }));
    edit(older);
    expect(to('v1beta2', older).spec.hostNetwork ?? false).toBe(!hostNetwork);
  });
});

it('leaves a selector annotation that is no selector as an annotation', () => {
  const stored = pool('v1beta2', {}, { [SELECTOR_ANNOTATION]: '{"matchLabels":7}' });
  expect(to('v1alpha1', stored).spec).toEqual({});
  expect(to('v1beta2', to('v1alpha1', stored))).toEqual(stored);
});

it('takes leaders and conditions from the stored pool, never from the request', () => {
  const asked = pool('v1beta2', {}, undefined, { leaderNum: 5, conditions: [] });
  const stored = pool('v1beta2', {}, undefined, { leaderNum: 1 });
  expect(withStoredStatus(asked, stored)).toEqual(stored);
  expect(withStoredStatus(asked)).toEqual(pool('v1beta2'));
});
