import { describe, expect, it } from 'vitest';
import { membershipErrors, needsAdministrator, recordErrors } from '../src/admission/node-rules.ts';
import { firstPoolError, nameWarning } from '../src/admission/pool-rules.ts';
import { withDefaults } from '../src/pool-defaults.ts';

const POOL = 'apps.openyurt.io/nodepool';
const HOST = 'nodepool.openyurt.io/hostnetwork';
const EDGE = 'openyurt.io/is-edge-worker';
const pool = (spec) => ({ metadata: { name: 'p' }, spec });
const defaulted = (spec, isNew = true) => withDefaults(pool(spec), { isNew });
const updateError = (before, after) => firstPoolError(defaulted(after, false), pool(before))?.field;
const taint = { key: 'k', effect: 'NoSchedule' };

describe('defaults', () => {
  it.each([0, -2, undefined])('turn %s leaders into 1', (leaderReplicas) => {
    expect(defaulted({ leaderReplicas }).spec.leaderReplicas).toBe(1);
  });

  it('fill the list of shared resources on update only if it is empty', () => {
    const poolScopeMetadata = [{ group: '', version: 'v1', resource: 'configmaps' }];
    expect(defaulted({ poolScopeMetadata }, false).spec.poolScopeMetadata).toEqual(poolScopeMetadata);
    expect(defaulted({ poolScopeMetadata: [] }, false).spec.poolScopeMetadata).toHaveLength(2);
  });

  it('replace the type and name labels, and keep the others', () => {
    const labels = { 'nodepool.openyurt.io/type': 'edge', 'openyurt.io/pool-name': 'other', own: '1' };
    const { metadata } = withDefaults({ metadata: { name: 'p', labels }, spec: { type: 'Cloud' } }, { isNew: true });
    expect(metadata.labels).toEqual({ 'nodepool.openyurt.io/type': 'cloud', 'openyurt.io/pool-name': 'p', own: '1' });
  });
});

describe('a pool', () => {
  it.each([
    [{ annotations: { 'a b': '' }, type: 'Fog' }, 'annotations'],
    [{ type: 'Fog', labels: { 'a b': '' } }, 'type'],
    [{ labels: { a: 'not valid' } }, 'labels'],
    [{ labels: { [POOL]: '' } }, 'labels'],
    [{ labels: { [HOST]: '' } }, 'labels'],
    [{ labels: { [EDGE]: '' } }, 'labels'],
    [{ annotations: { 'nodepool.openyurt.io/previous-attributes': '{}' } }, 'annotations'],
    [{ taints: [{ ...taint, key: '' }] }, 'taints'],
    [{ taints: [{ ...taint, value: 'a b' }] }, 'taints'],
    [{ taints: [{ ...taint, effect: 'Never' }] }, 'taints'],
    [{ taints: [taint, { ...taint, value: 'v' }] }, 'taints'],
    [{ poolScopeMetadata: [{ group: '', version: 'v1', resource: 'pods/log' }] }, 'poolScopeMetadata'],
    [{ poolScopeMetadata: [{ group: 'a,b', version: 'v1', resource: 'c' }] }, 'poolScopeMetadata'],
  ])('with %j is refused for its %s', (spec, field) => {
    expect(firstPoolError(defaulted(spec))?.field).toBe(`spec.${field}`);
  });

  it('may have one taint key with two effects', () => {
    expect(firstPoolError(defaulted({ taints: [taint, { ...taint, effect: 'NoExecute' }] }))).toBeUndefined();
  });

  it('keeps its type and networking', () => {
    expect(updateError({}, { type: 'Cloud', interConnectivity: true })).toBe('spec.type');
    expect(updateError({ hostNetwork: true }, {})).toBe('spec.hostNetwork');
    expect(updateError({}, { type: 'Edge', hostNetwork: false })).toBeUndefined();
  });

  it('is not refused for what was stored before', () => {
    const labels = { [EDGE]: 'true' };
    expect(updateError({ type: 'Fog' }, { type: 'Fog' })).toBeUndefined();
    expect(updateError({ labels }, { labels, leaderReplicas: 3 })).toBeUndefined();
    expect(updateError({ labels }, { labels: { ...labels, a: '1' } })).toBe('spec.labels');
  });

  it('is warned of a name that labels cannot hold', () => {
    const warnings = [52, 53, 63, 64].map((length) => nameWarning('p'.repeat(length))?.match(/\d+/)[0]);
    expect(warnings).toEqual([undefined, '52', '52', '63']);
  });
});

describe('a node', () => {
  const node = (labels) => ({ metadata: { name: 'n', labels } });

  it.each([
    [{}, { [POOL]: 'p', [HOST]: 'true' }, []],
    [{ [POOL]: '' }, { [POOL]: 'p' }, []],
    [{ [POOL]: 'p' }, { [POOL]: 'q' }, [POOL]],
    [{ [POOL]: 'p', [HOST]: 'true' }, { [POOL]: 'p' }, [HOST]],
    [{ [POOL]: 'p', [HOST]: 'true' }, {}, []],
    [{ [HOST]: 'true' }, { [HOST]: 'false' }, [HOST]],
  ])('going from %j to %j is refused for %j', (before, after, keys) => {
    const fields = membershipErrors(node(after), node(before)).map(({ field }) => field);
    expect(fields).toEqual(keys.map((key) => `metadata.labels.${key}`));
  });

  it('may not rewrite the record of what its pool gave it', () => {
    const forged = { metadata: { name: 'n', annotations: { 'nodepool.openyurt.io/previous-attributes': '{}' } } };
    expect(recordErrors(forged, node({}), 'system:node:n')).toHaveLength(1);
    expect(recordErrors(forged, forged, 'system:node:n')).toEqual([]);
    expect(recordErrors(forged, node({}), 'ada')).toEqual([]);
  });

  it.each([
    ['system:node:n', false],
    ['system:node:other', true],
    ['system:serviceaccount:yurt:yurt-manager-yurt-node-conversion-controller', false],
    ['system:serviceaccount:default:yurt-manager-yurt-node-conversion-controller', true],
  ])('whose edge label %s removes needs an administrator: %s', (user, expected) => {
    expect(needsAdministrator(node({}), node({ [EDGE]: 'true' }), user, 'yurt')).toBe(expected);
  });
});
