import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { POD_TEMPLATES } from '../src/rollout/daemon-sets.ts';
import { renderProgress, renderReport } from '../src/rollout/render.ts';
import { reportRollout } from '../src/rollout/report.ts';
import {
  diffTemplates,
  previousRevision,
  revisionBefore,
  revisionNumbered,
  revisionRows,
  sideOf,
  templateIn,
} from '../src/rollout/revisions.ts';
import { BUDGET, download, fleet, offer, pod, revision, STRATEGY } from './literals.ts';

const crashing = { ready: false, waiting: 'CrashLoopBackOff' };
const reasons = (...args) => reportRollout(fleet(...args)).nodes.map(({ reason }) => reason);

describe('the status of a rollout', () => {
  it('shows who is behind and why', () => {
    const pods = [pod('a', 'v2'), pod('b', 'v2'), pod('c', 'v2', crashing), pod('d', 'v1'), pod('off', 'v1')];
    expect(renderReport(reportRollout(fleet(pods))).split('\n')).toEqual([
      'daemonset/agent: revision 2, AdvancedRollingUpdate, at most 1 node at a time',
      '[########>>>>----....] 2/5 updated, 1 updating, 1 waiting, 1 deferred',
      '',
      'NODE   STATE      REVISION   REASON',
      'c      updating   2          the new pod is not ready: CrashLoopBackOff',
      'd      queued     1          waiting for room in the budget',
      'off    offline    1          offline',
      '',
      'In progress: 2 nodes to go',
    ]);
  });

  it.each([
    [{}, ['next to be replaced', 'waiting for room in the budget']],
    [{ status: { observedGeneration: 1 } }, Array(2).fill('waiting for Kubernetes to see the change')],
    [{ annotations: {} }, Array(2).fill('updates when someone deletes its pod')],
    [{ type: 'RollingUpdate' }, Array(2).fill('waiting for Kubernetes to replace its pod')],
    [{ revisions: [] }, Array(2).fill('the new revision is not recorded yet')],
  ])('explains old pods under %j', (options, expected) => {
    expect(reasons([pod('a', 'v1'), pod('b', 'v1')], options)).toEqual(expected);
  });

  it('explains each stage of an OTA update', () => {
    const stages = [[], [offer()], [offer(), download('False')], [offer(), download('False', 'v2', 'PullImageFail')]];
    const pods = stages.map((conditions, index) => pod(`n${index}`, 'v1', { conditions }));
    expect(reasons(pods, { annotations: { [STRATEGY]: 'ota' } })).toEqual([
      'not offered the update yet',
      'update offered; waiting for its owner',
      'downloading the update',
      'the download failed',
    ]);
  });

  const done = pod('a', 'v2');
  const leaving = pod('b', 'v1', { metadata: { deletionTimestamp: '2030-01-01T00:00:00Z' } });
  it.each([
    ['finished', 'every node is up to date', [done, pod('gone', 'v1')]],
    ['finished', 'every online node is up to date; 1 offline node deferred', [done, pod('off', 'v1')]],
    ['finished', 'no node is meant to run it', []],
    ['finished', 'every node is up to date', [done], { annotations: { [STRATEGY]: 'auto', [BUDGET]: 'x' } }],
    ['progressing', 'every node is offline', [pod('off-1', 'v2'), pod('off-2', 'v2')]],
    ['progressing', '1 node to go', [done, leaving]],
    ['progressing', '1 node to go', [done], { spec: { minReadySeconds: 5 } }],
    ['progressing', '1 node to go, 1 without a pod', [done], { status: { desiredNumberScheduled: 2 } }],
    ['progressing', 'Kubernetes has not seen the latest change yet', [done], { status: { observedGeneration: 1 } }],
    ['blocked', 'max-unavailable is "x"', [pod('a', 'v1')], { annotations: { [STRATEGY]: 'auto', [BUDGET]: 'x' } }],
    ['blocked', 'update-strategy is "OTA "', [pod('a', 'v1')], { annotations: { [STRATEGY]: 'OTA ' } }],
  ])('is %s when %s', (phase, message, pods, options) => {
    expect(reportRollout(fleet(pods, options))).toMatchObject({ phase, message: expect.stringContaining(message) });
  });

  it('waits for offline nodes on request', () => {
    const report = reportRollout(fleet([done, pod('off', 'v1')]), { requireAll: true });
    expect(report).toMatchObject({ phase: 'progressing', message: '1 offline node to go' });
  });

  it('stays short for a large fleet without hiding a rare reason, unless it is wide', () => {
    const starting = Array.from({ length: 2000 }, (_, index) => pod(`n${index}`, 'v2', { ready: false }));
    const report = reportRollout(fleet([...starting, pod('z', 'v2', crashing), pod('off', 'v1')]));
    const text = renderReport(report);
    expect(text.split('\n')).toHaveLength(22);
    expect(text).toMatch(/^z .*CrashLoopBackOff\noff .*offline\n\.\.\. and 1987 more/m);
    expect(renderReport(report, { wide: true }).match(/ agent-/g)).toHaveLength(2002);
  });

  it('keeps the bar at one width, with a mark for exactly the states that have nodes', () => {
    const count = fc.oneof(fc.nat(2), fc.nat(5000));
    const property = fc.property(count, count, count, count, (updated, updating, waiting, deferred) => {
      const counts = { updated, updating, waiting, deferred, total: updated + updating + waiting + deferred };
      const [, bar] = /\[(.*)]/.exec(renderProgress({ counts }));
      expect(bar).toHaveLength(20);
      if (counts.total === 0) return;
      const shown = ['#', '>', '-', '.'].map((mark) => bar.includes(mark));
      expect(shown).toEqual([updated, updating, waiting, deferred].map(Boolean));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('revisions', () => {
  const historyWith = (...revisions) => ({ ...fleet([], { revisions }).history, format: POD_TEMPLATES });
  const malformed = { ...revision(7), data: 'text' };

  it('counts the pods of each, and lists a malformed one too', () => {
    const rows = revisionRows(historyWith(malformed, revision(2), revision(1)), ['v1', 'v1']);
    expect(rows).toMatchObject([
      { revision: 1, users: 2, current: false, images: ['v1'] },
      { revision: 2, users: 0, current: true },
      { revision: 7, images: [] },
    ]);
    expect(() => templateIn(historyWith(), malformed)).toThrow('revision 7 holds no pod template');
  });

  it('passes over twins and malformed ones when going back', () => {
    const history = historyWith(revision(1), revision(2), malformed, revision(8, 'v2'));
    expect(previousRevision(history).revision).toBe(1);
    expect(revisionBefore(history, history.current).revision).toBe(1);
  });

  it('goes back one step even if the present template is not recorded yet', () => {
    expect(previousRevision(historyWith(revision(1), revision(3))).revision).toBe(3);
  });

  it('says what there is when the one asked for is not', () => {
    expect(() => revisionNumbered(historyWith(revision(1), revision(2)), 9)).toThrow('the history holds 1, 2');
    expect(() => previousRevision(historyWith(revision(2)))).toThrow('there is no earlier revision');
  });

  it('compares meaning, not key order or nulls', () => {
    const a = revision(1, 'a', { metadata: { creationTimestamp: null }, spec: { x: 1, y: 'on' } });
    const b = revision(2, 'b', { spec: { y: 'on', x: 1 }, metadata: {} });
    const c = revision(3, 'c', { spec: { y: 'on', x: 2 }, metadata: {} });
    const diff = (from, to) => diffTemplates(sideOf(historyWith(), from), sideOf(historyWith(), to));
    expect(diff(a, b)).toBe('');
    expect(diff(a, c)).toBe(
      '--- revision 1\n+++ revision 3\n@@ -1,4 +1,4 @@\n metadata: {}\n spec:\n-  x: 1\n+  x: 2\n   "y": "on"\n',
    );
  });
});
