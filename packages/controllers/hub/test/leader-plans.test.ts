import { describe, expect, it } from 'vitest';
import { configOf, planRepair } from '../src/leaders/config-map.ts';
import { planLeaders } from '../src/leaders/election.ts';
import { planRules } from '../src/leaders/pool-scope.ts';

const NOW = Date.parse('2030-01-02T03:04:05Z');
const member = (name, { ips = ['10.0.0.1'], ready = 'True', labels = {} } = {}) => ({
  metadata: { name, labels },
  status: {
    addresses: [
      { type: 'ExternalIP', address: '192.0.2.1' },
      ...ips.map((address) => ({ type: 'InternalIP', address })),
    ],
    conditions: [{ type: 'Ready', status: ready }],
  },
});
const leader = (nodeName, address = '10.0.0.1') => ({ nodeName, address });
const pool = (spec, leaders = []) => ({
  metadata: { name: 'p', uid: 'u' },
  spec: { enableLeaderElection: true, ...spec },
  status: { leaderEndpoints: leaders, leaderNum: leaders.length },
});
const elected = (...leaderEndpoints) => ({
  leaderEndpoints,
  leaderNum: leaderEndpoints.length,
  leaderLastElectedTime: '2030-01-02T03:04:05Z',
});
const entry = (group, resource, version = 'v1') => ({ group, version, resource });
const abc = ['a', 'b', 'c'].map((name) => member(name));

describe('election', () => {
  it('elects only ready members with an internal IP, however many are wanted', () => {
    const members = [member('a'), member('b'), member('c', { ips: [] }), member('d', { ready: 'Unknown' })];
    expect(planLeaders(pool({ leaderReplicas: 3 }), members, NOW)).toEqual(elected(leader('a'), leader('b')));
  });

  it('keeps sitting leaders in their order, and drops the last when there are too many', () => {
    const sitting = [leader('c'), leader('a'), leader('b')];
    expect(planLeaders(pool({ leaderReplicas: 3 }, sitting), abc, NOW)).toBeUndefined();
    expect(planLeaders(pool({ leaderReplicas: 2 }, sitting), abc, NOW)).toEqual(elected(leader('c'), leader('a')));
  });

  it.each([undefined, 0, -1])('reads %s replicas as 1', (leaderReplicas) => {
    expect(planLeaders(pool({ leaderReplicas }), abc, NOW)).toEqual(elected(leader('a')));
  });

  it.each([
    ['mark', { hub: 'yes', 'apps.openyurt.io/nodepool': 'other' }, 'b'],
    ['mark', undefined, 'a'],
    ['Mark', { hub: 'yes' }, 'b'],
    ['random', { hub: 'yes' }, 'a'],
    [undefined, { hub: 'yes' }, 'a'],
  ])('under %s with the selector %j elects %s', (leaderElectionStrategy, leaderNodeLabelSelector, name) => {
    const members = [member('a'), member('b', { labels: { hub: 'yes' } })];
    const plan = planLeaders(pool({ leaderElectionStrategy, leaderNodeLabelSelector }), members, NOW);
    expect(plan).toEqual(elected(leader(name)));
  });

  it.each([
    [['fd00::1', '10.0.0.9'], '10.0.0.9'],
    [['a,b/c', 'fd00::1'], 'fd00::1'],
  ])('of the addresses %j publishes %s', (ips, address) => {
    expect(planLeaders(pool({}, [leader('a')]), [member('a', { ips })], NOW)).toEqual(elected(leader('a', address)));
  });

  it('drops a repeated leader, and corrects a count without calling it an election', () => {
    const twice = pool({ leaderReplicas: 2 }, [leader('b'), leader('b')]);
    expect(planLeaders(twice, abc, NOW)).toEqual(elected(leader('b'), leader('a')));
    const miscounted = { ...pool({}), status: { leaderEndpoints: [leader('b')], leaderNum: 7 } };
    expect(planLeaders(miscounted, abc, NOW)).toEqual({ leaderNum: 1 });
  });

  it('plans nothing with election off, even for a pool with no spec', () => {
    expect(planLeaders({ metadata: { name: 'p' } }, abc, NOW)).toBeUndefined();
  });
});

describe('the ConfigMap', () => {
  it('sorts its lists and leaves out entries that would corrupt them', () => {
    const poolScopeMetadata = [entry('apps', 'daemonsets'), entry('', 'x,/v1/secrets'), entry('', 'services')];
    const config = configOf(pool({ poolScopeMetadata, interConnectivity: true }, [leader('c'), leader('a')]));
    expect(config.data).toEqual({
      leaders: 'a/10.0.0.1,c/10.0.0.1',
      'pool-scoped-metadata': '/v1/services,apps/v1/daemonsets',
      interconnectivity: 'true',
      'enable-leader-election': 'true',
    });
    expect(planRepair(structuredClone(config), config)).toBeUndefined();
  });
});

describe('the role', () => {
  it('ignores versions, and never grants Secrets, wildcards or subresources', () => {
    const refused = [
      entry('', 'secrets'),
      entry('*', 'secrets'),
      entry('', '*'),
      entry('', 'nodes/proxy'),
      entry('', ''),
    ];
    const granted = [entry('constructor', 'secrets'), entry('', 'services', 'v2'), entry('', 'services')];
    expect(planRules([pool({ poolScopeMetadata: refused }), pool({ poolScopeMetadata: granted })])).toEqual([
      { apiGroups: [''], resources: ['services'], verbs: ['list', 'watch'] },
      { apiGroups: ['constructor'], resources: ['secrets'], verbs: ['list', 'watch'] },
    ]);
  });
});
