import { toMicroTime } from '@yurt/kube';
import { describe, expect, it } from 'vitest';
import { NodeHealth } from '../src/health.ts';
import { Roster } from '../src/roster.ts';
import { CREATED, DEFAULTS, node, NOW } from './literals.ts';

const lease = (ms) => ({ spec: { renewTime: toMicroTime(Date.parse(CREATED) + ms) } });
const firstSeen = (object, timeOfDay = NOW) => new NodeHealth(object, 0, Date.parse(timeOfDay));
function expectExpiryAfter(health, ms) {
  expect(health.graceUsed(ms, DEFAULTS)).toBe(1);
  expect(health.graceUsed(ms + 1, DEFAULTS)).toBeGreaterThan(1);
}

describe('a node', () => {
  it('has the grace period from when it is first seen, however old its heartbeat', () => {
    expectExpiryAfter(firstSeen(node('True')), 40_000);
  });

  it('has the start-up period from its creation if it never reported', () => {
    expectExpiryAfter(firstSeen(node(), CREATED), 60_000);
    expectExpiryAfter(firstSeen(node(), '2030-01-01T00:00:45Z'), 15_000);
  });

  it('lives on a Lease renewed by a clock that is an hour slow', () => {
    const health = firstSeen(node('True'));
    for (let now = 0; now <= 300_000; now += 10_000) health.seeLease(lease(now), now);
    expectExpiryAfter(health, 340_000);
  });

  it('is not heard through a Lease that is the same or missing, or through an edit', () => {
    const health = firstSeen(node('True'));
    health.seeLease(lease(5), 1000);
    for (const stale of [lease(5), {}, undefined]) health.seeLease(stale, 20_000);
    health.seeNode(node('True', { labels: { edited: 'yes' } }), 20_000);
    expectExpiryAfter(health, 41_000);
  });

  it('lives on a Lease whose clock is set back', () => {
    const health = firstSeen(node('True'));
    health.seeLease(lease(3_600_000), 1000);
    health.seeLease(lease(0), 11_000);
    expectExpiryAfter(health, 51_000);
  });

  it('is not heard again merely because a frozen cache differs from the API server', () => {
    const health = firstSeen(node('True'));
    for (const now of [1000, 9000, 17_000]) {
      health.seeLease(lease(1), now);
      health.seeLease(lease(2), now, 'live');
    }
    expectExpiryAfter(health, 41_000);
  });

  it('is heard through a status heartbeat, even one that goes backwards', () => {
    const health = firstSeen(node('False', { heartbeat: NOW }));
    health.seeNode(node('False', { heartbeat: CREATED }), 7000);
    expectExpiryAfter(health, 47_000);
  });

  it('stays Unknown if only its Lease resumes, and has a whole grace period once it reports', () => {
    const health = firstSeen(node('Unknown'));
    health.seeLease(lease(0), 100_000);
    expect([health.readiness, health.graceUsed(900_000, DEFAULTS)]).toEqual(['Unknown', 0]);
    health.seeNode(node('True'), 900_000);
    expectExpiryAfter(health, 940_000);
  });
});

describe('our own blindness', () => {
  function watched() {
    let clock = 0;
    const roster = new Roster(DEFAULTS, () => clock);
    const health = roster.add(node('True'), roster.now(0), Date.parse(NOW));
    return (atMs, blindMs) => {
      clock = atMs;
      return health.graceUsed(roster.now(blindMs), DEFAULTS);
    };
  }

  it('gives a fresh grace period after a long gap', () => {
    const used = watched();
    expect([used(30_000, 0), used(150_000, 120_000), used(190_000, 120_000)]).toEqual([0.75, 0, 1]);
  });

  it('only stops the clock for short gaps, so that a dead node expires in spite of them', () => {
    const used = watched();
    expect([used(22_000, 2000), used(44_000, 4000)]).toEqual([0.5, 1]);
  });
});
