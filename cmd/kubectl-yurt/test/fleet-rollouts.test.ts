import { planRollout, formatState } from '@yurt/daemon-pod-updater';
import { describe, expect, it } from 'vitest';
import { forecastRollout } from '../src/rollout/forecast.ts';
import { planResumption } from '../src/rollout/pause.ts';
import { renderForecast } from '../src/rollout/plan.ts';
import { renderReport } from '../src/rollout/render.ts';
import { reportRollout } from '../src/rollout/report.ts';
import { BUDGET, fleet, node, NOW, pod, revision, STRATEGY } from './literals.ts';

const ago = (minutes) => new Date(NOW - minutes * 60_000).toISOString();
const since = (type, status, minutes) => ({ type, status, lastTransitionTime: ago(minutes) });
const old = (...names) => names.map((name) => pod(name, 'v1'));
const fresh = (name, minutes = 20, ready = true) => ({
  ...pod(name, 'v2', { metadata: { creationTimestamp: ago(minutes) } }),
  status: {
    conditions: ['Ready', 'ContainersReady'].map((type) => since(type, ready ? 'True' : 'False', minutes)),
    containerStatuses: ready ? [] : [{ state: { waiting: { reason: 'CrashLoopBackOff' } } }],
  },
});
const broken = (name) => fresh(name, 20, false);
const pulling = (reason) => ({
  ...since('yurt-manager/PrePulled', 'False', 1),
  reason,
  message: 'controllerrevision: v2',
});
const poolWindow = (window) => ({
  get: (name) =>
    name === 'north' ? { metadata: { name, annotations: { 'yurt-manager/window': window } } } : undefined,
});
const SATURDAYS = poolWindow('Sat 23:00-02:00 Asia/Tokyo');

/** A rollout that began an hour ago. A name such as `north/canary-1` gives a node its pool and labels. */
function rollout(pods, settings = {}, { budget = '1', state, strategy = 'AdvancedRollingUpdate', ...rest } = {}) {
  const own = Object.entries(settings).map(([name, value]) => [`yurt-manager/${name}`, value]);
  const annotations = { [STRATEGY]: strategy, [BUDGET]: budget, ...Object.fromEntries(own) };
  const get = (name) => ({
    ...node(),
    metadata: {
      name,
      labels: { 'apps.openyurt.io/nodepool': /(.*)\//.exec(name)?.[1], canary: String(name.includes('canary')) },
    },
    status: { conditions: [name.includes('off') ? since('Ready', 'Unknown', 19) : since('Ready', 'True', 999)] },
  });
  const sighting = { ...fleet(pods, { annotations }), nodes: { get }, ...rest };
  const { template } = planRollout(sighting).state;
  annotations['yurt-manager/rollout-state'] = formatState({ template, began: ago(60), waves: 1, ...state });
  return sighting;
}

const CANARY = { waves: 'canary=true' };

describe('the status of a managed rollout', () => {
  it.each([
    ['later-wave', 'in wave 2; wave 1 is not finished', old('canary', 'z'), CANARY],
    ['later-wave', 'in wave 2; every canary is offline', old('canary-off', 'z'), CANARY],
    ['later-wave', 'in wave 2; wave 1 matches no node', old('z'), CANARY],
    ['later-wave', 'in wave 2; wave 1 soaks until Tue 2030-01-01 00:03 UTC', [fresh('canary', 2), ...old('z')], CANARY],
    [
      'outside-window',
      'the window of NodePool north opens Sat 2030-01-05 14:00 UTC',
      old('north/a'),
      {},
      { pools: SATURDAYS },
    ],
    [
      'queued',
      "waiting for room in its pool's budget of 1",
      old('north/a', 'north/b'),
      { 'max-unavailable-per-pool': '1' },
      { budget: '5' },
    ],
    ['queued', 'waiting to pull, 1 at a time', old('a', 'b'), { 'pre-pull': 'true', 'max-pulls': '1' }],
    [
      'pulling',
      'pulling the new images',
      [pod('a', 'v1', { conditions: [pulling('Pulling')] })],
      { 'pre-pull': 'true' },
    ],
    [
      'failed',
      'the new images could not be pulled',
      [pod('a', 'v1', { conditions: [pulling('PullFailed')] })],
      { 'pre-pull': 'true' },
    ],
    ['failed', 'no new pod was available within 10m0s: CrashLoopBackOff', [broken('a')]],
    ['failed', 'went offline during its update', [fresh('off')]],
    ['paused', 'the rollout is paused', old('a'), { paused: 'true' }],
    ['paused', 'the rollout is halted', [broken('a'), ...old('z')]],
    ['paused', 'the rollout is blocked', old('a'), { soak: 'long' }],
  ])('calls a node %s: %s', (standing, reason, ...args) => {
    expect(reportRollout(rollout(...args)).nodes.at(-1)).toMatchObject({ standing, reason });
  });

  it('waits for a heartbeat, and reads the same through the later ones', () => {
    const at = (renewed, now) => {
      const leases = { get: () => ({ spec: { renewTime: ago(renewed) } }) };
      const window = 'Mon-Sun 00:00-24:00 UTC';
      return reportRollout(rollout([fresh('a', 0.2), ...old('b')], { window }, { leases, now }));
    };
    expect(at(0.3, NOW).nodes[0]).toMatchObject({
      state: 'updating',
      reason: 'the new pod works; awaiting a heartbeat',
    });
    expect(at(0.1, NOW).counts.updated).toBe(1);
    expect(at(0, NOW + 9000)).toEqual(at(0.1, NOW));
  });

  it('shows a halt by pool and state', () => {
    const pods = [fresh('north/a'), broken('north/b'), ...old('south/a', 'south/off', 'z')];
    expect(renderReport(reportRollout(rollout(pods)))).toMatchInlineSnapshot(`
      "daemonset/agent: revision 2, AdvancedRollingUpdate, at most 1 node at a time
      [####>>>>--------....] 1/5 updated, 1 updating, 2 waiting, 1 deferred (1 failed)

      POOL     NODES   UPDATED   FAILED   OFFLINE   PAUSED
      north    2       1         1        -         -
      south    2       -         -        1         1
      <none>   1       -         -        -         1

      NODE        POOL     STATE     REVISION   REASON
      north/b     north    failed    2          no new pod was available within 10m0s: CrashLoopBackOff
      south/a     south    paused    1          the rollout is halted
      z           <none>   paused    1          the rollout is halted
      south/off   south    offline   1          offline

      Halted: 1 of 2 touched nodes failed (north/b), which fills the budget
      Release a fix, go back with "rollout undo", or go on with "rollout resume"."
    `);
  });

  const tolerant = { 'max-failures': '1' };
  it.each([
    [{ phase: 'blocked', blockedBy: 'rollback' }, rollout([fresh('a')], {}, { state: { rollback: true } })],
    [
      { phase: 'finished', rollback: true },
      rollout([fresh('a')], {}, { state: { rollback: true } }),
      { allowRollback: true },
    ],
    [{ phase: 'blocked', blockedBy: 'annotation' }, rollout(old('a'), { window: 'weekdays' })],
    [{ phase: 'progressing', message: 'paused, with 1 node to go' }, rollout(old('a'), { paused: 'true' })],
    [
      { phase: 'finished', message: '1 node failed; every other node is up to date' },
      rollout([fresh('a'), broken('b')], tolerant, { budget: '2' }),
    ],
    [{ phase: 'progressing' }, rollout([fresh('a'), broken('b')], tolerant, { budget: '2' }), { requireAll: true }],
    [
      { phase: 'progressing', message: 'soaking until Tue 2030-01-01 00:03 UTC' },
      rollout([fresh('a', 2)]),
      { requireSoak: true },
    ],
    [{ phase: 'finished' }, rollout([fresh('a', 6)]), { requireSoak: true }],
    [{ blockedBy: 'halt' }, rollout(old('a'), {}, { state: { halted: 'budget-full' }, gaps: { leases: 'denied' } })],
    [
      { phase: 'progressing' },
      rollout(
        [broken('a'), ...old('b')],
        {},
        { strategy: undefined, daemonSet: fleet([], { annotations: {} }).daemonSet },
      ),
    ],
  ])('concludes %j', (expected, sighting, demands) => expect(reportRollout(sighting, demands)).toMatchObject(expected));

  it('waits through a halt for the rollback, if one can come', () => {
    const former = fleet([], { spec: { template: revision(1).data.spec.template } });
    const state = { lastCompleted: planRollout(former).state.template, halted: 'budget-full' };
    const report = (settings, more, pods = [broken('a'), ...old('b')]) =>
      reportRollout(rollout(pods, { 'on-failure': 'rollback', ...settings }, { state, ...more }));
    const waiting = { phase: 'progressing', message: expect.stringContaining('a rollback follows') };
    expect(report()).toMatchObject(waiting);
    expect(report({}, { gaps: { leases: 'denied' } }, old('a'))).toMatchObject(waiting);
    expect(report({ paused: 'true' }).blockedBy).toBe('halt');
    expect(report({ 'on-failure': 'halt' }).blockedBy).toBe('halt');
    expect(report({}, { state: { lastCompleted: 'pruned' } }).blockedBy).toBe('halt');
  });

  it('is not finished while a halt is held back', () => {
    const pods = [fresh('a'), fresh('b'), broken('off')];
    expect(reportRollout(rollout(pods, { 'progress-deadline': '30m', soak: '1h' }))).toMatchObject({
      phase: 'progressing',
      message: 'the failed nodes have until Tue 2030-01-01 00:10 UTC to recover',
    });
  });

  it('is blocked if a malformed annotation keeps it from the completion that is asked for', () => {
    const sighting = rollout([fresh('a')], { soak: 'long' });
    expect(reportRollout(sighting).phase).toBe('finished');
    expect(reportRollout(sighting, { requireSoak: true })).toMatchObject({
      blockedBy: 'annotation',
      message: expect.stringContaining('yurt-manager/soak'),
    });
  });

  it('stays short for many pools, and keeps the one that fails in view', () => {
    const pods = [...Array.from({ length: 2000 }, (_, index) => pod(`p${index % 500}/${index}`, 'v1')), broken('z/a')];
    const text = renderReport(reportRollout(rollout(pods)));
    expect(text.split('\n').length).toBeLessThan(40);
    expect(text).toMatch(/^z +1 +- +1 +-\n\.\.\. and 491 more/m);
  });
});

describe('the plan of a rollout', () => {
  it('shows what a new template would meet', () => {
    const pods = ['canary', 'north/a', 'south/a', 'south/b', 'south/off', 'west/a'].map((name) => fresh(name));
    const settings = { waves: 'canary=true; ring=2', 'max-unavailable-per-pool': '1' };
    const done = { budget: '2', pools: SATURDAYS, state: { completed: ago(1) } };
    expect(renderForecast(forecastRollout(rollout(pods, settings, done)))).toMatchInlineSnapshot(`
      "daemonset/agent: AdvancedRollingUpdate, no pod is outdated; a new template would go to 6 nodes as follows

      Budget:     2 nodes at a time, 1 in each pool
      Each node:  10m0s to become available, then 5m0s of soak
      Failures:   halt when at least 3 nodes, and half of those touched, fail

      WAVE   SELECTOR      NODES   OFFLINE   TO GO   STATE
      1      canary=true   1       0         1       open
      2      ring=2        0       0         0       shut
      3      (the rest)    5       1         5       shut

      WINDOW                       SET ON           NODES   STATE
      Sat 23:00-02:00 Asia/Tokyo   NodePool north   1       opens Sat 2030-01-05 14:00 UTC

      STEP   WAVE   NOT BEFORE                 NODES
      1      1      -                          canary
      2      3      -                          south/a, west/a
      3      3      -                          south/b
      4      3      Sat 2030-01-05 14:00 UTC   north/a

      Offline, to catch up on return: south/off
      Warning: wave 2 (ring=2) matches no node"
    `);
  });

  it('begins with the pods that the updater would delete', () => {
    const pods = [...old('north/a', 'north/b', 'south/a', 'west/a'), pod('z', 'v1', { ready: false })];
    const sighting = rollout(pods, { 'max-unavailable-per-pool': '1' }, { budget: '3' });
    const { steps, hypothetical } = forecastRollout(sighting);
    expect(hypothetical).toBe(false);
    expect(steps[0].nodes).toEqual(planRollout(sighting).deletions.map(({ spec }) => spec.nodeName));
    expect(steps[1].nodes).toEqual(['north/b', 'west/a']);
  });

  it('names every malformed annotation, and a first wave that can never finish', () => {
    const forecast = forecastRollout(
      rollout([fresh('north/a')], { ...CANARY, soak: '5' }, { pools: poolWindow('weekdays') }),
    );
    expect(forecast).toMatchObject({
      steps: [],
      errors: [expect.stringContaining('soak is "5"'), expect.stringContaining('of NodePool north is malformed')],
      warnings: ['wave 1 (canary=true) matches no node, so no other wave can open'],
    });
  });

  it('stays short for a large fleet', () => {
    const forecast = forecastRollout(
      rollout(old(...Array.from({ length: 2000 }, (_, index) => `n${index}`)), {}, { budget: '20' }),
    );
    expect(renderForecast(forecast)).toMatch(/^15 .* and 15 more\n\.\.\. and 85 more; -o wide lists all$/m);
    expect(renderForecast(forecast, true).match(/\bn\d+/g)).toHaveLength(2000);
  });
});

describe('resuming', () => {
  it('accepts failures only in a halt', () => {
    const resumption = planResumption(rollout([broken('a'), ...old('b')], { paused: 'true' }, { budget: '2' }));
    expect(resumption).toEqual({ liftsPause: true, accepted: [], warnings: [] });
  });

  it('warns that a failed canary opens no wave', () => {
    expect(planResumption(rollout([broken('canary'), ...old('z')], CANARY))).toMatchObject({
      accepted: [{ node: 'canary' }],
      warnings: ['wave 2 stays shut: no canary has taken the release'],
    });
  });

  it('does not guess at failures without the heartbeats', () => {
    const blind = rollout([broken('a'), ...old('b')], {}, { gaps: { leases: 'denied' } });
    expect(() => planResumption(blind)).toThrow('the right to list leases');
  });
});
