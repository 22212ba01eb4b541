import { describe, expect, it } from 'vitest';
import { Ledger } from '../src/ledger.ts';
import { Marker } from '../src/marker.ts';
import { names, pod } from './literals.ts';

describe('the ledger of deletions', () => {
  const cached = pod('a');
  const changed = pod('a', { metadata: { resourceVersion: '2' } });
  const after = (...outcomes) => {
    const ledger = new Ledger();
    for (const outcome of outcomes) {
      ledger.begin(cached);
      ledger.record(cached, outcome, 0);
    }
    return ledger;
  };
  const seen = (ledger, version, now = 0) => ledger.review([version], now).get('a');

  it('expects a deleted pod to go, however long the cache takes', () => {
    const ledger = after('deleted');
    expect(seen(ledger, changed, 3_600_000)).toBe('expected');
    expect(seen(ledger, pod('a', { metadata: { deletionTimestamp: 'now' } }))).toBeUndefined();
  });

  it.each(['conflict', 'unknown'])('holds the place after %s until the cache has a later version', (outcome) => {
    const ledger = after(outcome);
    expect([seen(ledger, cached), seen(ledger, changed)]).toEqual(['expected', undefined]);
  });

  it('has an unanswered request repeated, and gives up on it after five minutes', () => {
    const ledger = after('unknown');
    expect([ledger.recheckAt(0), seen(ledger, cached, 1000)]).toEqual([1000, 'unconfirmed']);
    expect([ledger.recheckAt(1000), seen(ledger, cached, 301_000)]).toEqual([301_000, undefined]);
  });

  it('backs off from a pod whose deletion is refused', () => {
    const ledger = after('refused', 'refused', 'refused');
    expect([ledger.recheckAt(0), seen(ledger, cached, 3999)]).toEqual([4000, 'refused']);
    expect([ledger.recheckAt(4000), seen(ledger, cached, 4000)]).toEqual([Infinity, undefined]);
  });

  it('stays in doubt about an unanswered request when its repeat is refused', () => {
    expect(seen(after('unknown', 'refused'), cached)).toBe('expected');
  });

  it('learns nothing from a request that never left', () => {
    expect([seen(after('withheld'), cached), seen(after('unknown', 'withheld'), cached)]).toEqual([
      undefined,
      'expected',
    ]);
  });
});

it('marks 250 pods a pass, each version once, and those that failed last', async () => {
  const marks = names(300).map((name) => ({ pod: pod(name), patch: {} }));
  const patch = async (_, { metadata }) => {
    if (metadata.name === 'n000') throw new Error('refused');
  };
  const marker = new Marker();
  await expect(marker.write(marker.due(marks), { patch })).rejects.toThrow('refused');
  expect(marker.due(marks)).toEqual([...marks.slice(250), marks[0]]);
});
