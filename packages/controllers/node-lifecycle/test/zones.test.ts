import { describe, expect, it } from 'vitest';
import { isCounted, Zone, zoneKeyOf, Zones } from '../src/zones.ts';
import { DEFAULTS, node } from './literals.ts';

const site = (zoneKey, down, size, fields = {}) =>
  Array.from({ length: size }, (_, i) => ({
    name: `${zoneKey}${i}`,
    zoneKey,
    readiness: i < down ? 'Unknown' : 'True',
    isCounted: true,
    isEvicting: false,
    ...fields,
  }));

function pass(nodes, zones = new Zones(DEFAULTS), now = 0) {
  zones.queue(nodes);
  zones.census(nodes, now);
  return zones;
}

/** The seconds, within 5 minutes, at which nodes get their turn. */
const turns = (zone) => Array.from({ length: 300 }, (_, second) => second).filter((second) => zone.take(second * 1000));

describe('a zone', () => {
  it.each([
    [3, 10, 'Normal', [0, 10, 20]],
    [3, 5, 'PartialDisruption', []],
    [2, 3, 'Normal', [0, 10]],
    [11, 20, 'PartialDisruption', []],
    [30, 50, 'PartialDisruption', []],
    [30, 51, 'PartialDisruption', [0, 100, 200]],
    [3, 3, 'FullDisruption', [0, 10, 20]],
  ])('with %i of %i down, beside a healthy one, is %s and taints at %j', (down, size, state, seconds) => {
    const zone = pass([...site('a', down, size), ...site('b', 0, 1)]).of('a');
    expect(zone).toMatchObject({ state, size, notReady: down });
    expect(turns(zone)).toEqual(seconds);
  });

  it('changes its rate when it crosses the size threshold in the same state', () => {
    const zones = pass(site('a', 30, 50));
    expect(pass(site('a', 30, 51), zones).of('a').rate).toBe(0.01);
    expect(pass(site('a', 30, 50), zones).of('a').rate).toBe(0);
  });

  it('does not count a node whose update failed, and is forgotten once it was reported empty', () => {
    const zones = new Zones(DEFAULTS);
    zones.census(site('a', 0, 3), 0, new Set(['a0']));
    expect([...zones.values()]).toMatchObject([{ size: 2 }]);
    expect([...pass([], zones).values()]).toMatchObject([{ size: 0, state: 'Normal' }]);
    expect([...pass([], zones).values()]).toEqual([]);
  });

  it('is named by the beta labels before the stable ones', () => {
    const labels = { 'topology.kubernetes.io/region': 'r', 'topology.kubernetes.io/zone': 'z' };
    expect(zoneKeyOf(node('True'))).toBe('');
    expect(zoneKeyOf(node('True', { labels }))).toBe('r:\0:z');
    expect(zoneKeyOf(node('True', { labels: { ...labels, 'failure-domain.beta.kubernetes.io/zone': 'old' } }))).toBe(
      'r:\0:old',
    );
  });
});

describe('the whole cluster', () => {
  it('stops tainting when every zone is down, and resumes without a burst', () => {
    const zones = pass([...site('a', 2, 2), ...site('b', 2, 2)]);
    expect([zones.isAllDown, turns(zones.of('a')), turns(zones.of('b'))]).toEqual([true, [], []]);
    pass([...site('a', 2, 2), ...site('b', 0, 2)], zones);
    expect([zones.isAllDown, turns(zones.of('a')), turns(zones.of('b'))]).toEqual([false, [10, 20], []]);
  });

  it('is down if only an excluded node is ready, but not if no node is counted', () => {
    expect(isCounted(node('True', { labels: { 'node.kubernetes.io/exclude-disruption': '' } }))).toBe(false);
    expect(pass([...site('a', 2, 2), ...site('b', 0, 1, { isCounted: false })]).isAllDown).toBe(true);
    expect(turns(pass(site('a', 2, 2, { isCounted: false })).of('a'))).toEqual([0, 10]);
  });
});

describe('a queue', () => {
  it('is first in, first out, and drops nodes that recover, lose Ready, get a taint, move or go', () => {
    const nodes = site('a', 7, 20);
    const zones = pass(nodes.toReversed());
    Object.assign(nodes[1], { readiness: 'True' });
    Object.assign(nodes[2], { readiness: undefined });
    Object.assign(nodes[3], { isEvicting: true });
    Object.assign(nodes[4], { zoneKey: 'b' });
    Object.assign(nodes[7], { readiness: 'False' });
    pass(nodes.slice(1), zones);
    expect([[...zones.of('a').waiting], [...zones.of('b').waiting]]).toEqual([['a6', 'a5', 'a7'], ['a4']]);
  });

  it('serves nobody at rate 0, and resumes at a rate of exactly 1', () => {
    const zone = new Zone('a', 0);
    zone.waiting.add('a0').add('a1');
    expect(turns(zone)).toEqual([]);
    zone.setRate(1, 0);
    expect(turns(zone)).toEqual([1, 2]);
  });
});
