import { describe, expect, it } from 'vitest';
import { InvalidNodeError } from '../src/index.ts';
import { kubeletUrlOf } from '../src/location.ts';
import { draftNode } from '../src/registration.ts';

const EDGE = 'openyurt.io/is-edge-worker';
const POOL = 'apps.openyurt.io/nodepool';

describe("a kubelet's URL", () => {
  it.each([
    ['the name and 10250 when nothing was reported', {}, undefined, 'https://till-1:10250'],
    ['10250 for a port of zero', { InternalIP: '10.0.0.7' }, 0, 'https://10.0.0.7:10250'],
    ['the reported port', { Hostname: 'till' }, 443, 'https://till:443'],
    ['brackets for IPv6', { InternalIP: 'fd00::7' }, 1234, 'https://[fd00::7]:1234'],
    [
      'the internal address first',
      { Hostname: 'a', ExternalIP: '192.0.2.1', InternalIP: '10.0.0.7' },
      1,
      'https://10.0.0.7:1',
    ],
    ['no empty address', { InternalIP: '', ExternalIP: '192.0.2.1' }, 1, 'https://192.0.2.1:1'],
  ])('has %s', (_, byType, Port, url) => {
    const addresses = Object.entries(byType).map(([type, address]) => ({ type, address }));
    const status = { addresses, daemonEndpoints: { kubeletEndpoint: { Port } } };
    expect(kubeletUrlOf({ metadata: { name: 'till-1' }, status })).toBe(url);
  });
});

describe('a registration', () => {
  it.each([
    [{}, { [EDGE]: 'true' }],
    [{ edge: false }, { [EDGE]: 'false' }],
    [{ labels: { [EDGE]: 'false' } }, { [EDGE]: 'false' }],
    [
      { pool: 'a', labels: { [POOL]: 'a', floor: '' } },
      { [EDGE]: 'true', [POOL]: 'a', floor: '' },
    ],
  ])('of %j has the labels %j', (fields, labels) => {
    expect(draftNode({ name: 'till-1', ...fields }).metadata.labels).toEqual(labels);
  });

  it.each([
    [{ name: '' }, 'needs a name'],
    [{ name: undefined }, 'needs a name'],
    [{ pool: '' }, 'pool is empty'],
    [{ pool: 'a', labels: { [POOL]: 'b' } }, 'cannot be both "b" and "a"'],
    [{ edge: true, labels: { [EDGE]: 'false' } }, 'cannot be both'],
    ...['', '300', '1d', '24H', '1h30', '2562048h'].map((autonomy) => [{ autonomy }, 'is not a duration']),
  ])('of %j is refused', (fields, message) => {
    const draft = () => draftNode({ name: 'till-1', ...fields });
    expect(draft).toThrow(InvalidNodeError);
    expect(draft).toThrow(message);
  });
});
