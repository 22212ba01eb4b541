import { describe, expect, it } from 'vitest';
import { policyOf } from '../src/policy.ts';
import { problemOf, problemsOf } from '../src/problems.ts';
import { warningsOf } from '../src/webhook.ts';

const STRATEGY = 'apps.openyurt.io/update-strategy';
const MANAGED = { [STRATEGY]: 'AdvancedRollingUpdate' };

function agent(settings, others = MANAGED, type = 'OnDelete') {
  const own = Object.entries(settings).map(([name, value]) => [`yurt-manager/${name}`, value]);
  return { metadata: { annotations: { ...others, ...Object.fromEntries(own) } }, spec: { updateStrategy: { type } } };
}

describe('a policy', () => {
  it('is read as people type it', () => {
    const typed = { paused: ' True\n', 'max-failures': '5 %', soak: '0', 'on-failure': 'Rollback', waves: 'a=b ; c;' };
    expect(policyOf(agent({ ...typed, 'progress-deadline': '1h30m', 'max-pulls': '03' }))).toMatchObject({
      paused: true,
      maxFailures: { amount: 5, unit: 'percent' },
      soakMs: 0,
      progressDeadlineMs: 5_400_000,
      rollsBack: true,
      waves: [{ text: 'a=b' }, { text: 'c' }],
      maxPulls: 3,
      mistakes: [],
    });
  });

  it.each([
    ['paused', 'yes'],
    ['max-failures', '-1'],
    ['max-failures', '1.5%'],
    ['progress-deadline', '0s'],
    ['soak', '5'],
    ['soak', '-5m'],
    ['on-failure', 'undo'],
    ['waves', ' ; '],
    ['waves', 'canary: true'],
    ['max-unavailable-per-pool', '0'],
    ['pre-pull', ''],
    ['max-pulls', '10%'],
    ['ignore-windows', '1'],
  ])('with %s: %j is one problem, whose example is valid', (name, text) => {
    const problems = problemsOf(agent({ [name]: text }));
    expect(problems).toEqual([
      { reason: 'InvalidRolloutPolicy', message: expect.stringContaining(`yurt-manager/${name} is "${text}"`) },
    ]);
    const [, example] = /for example, "(.*)"$/.exec(problems[0].message);
    expect(problemsOf(agent({ [name]: example }))).toEqual([]);
  });

  it('has all its problems reported, briefly, and its window left to the plan', () => {
    const others = { ...MANAGED, 'apps.openyurt.io/max-unavailable': 'two' };
    const daemonSet = agent({ soak: 'x', waves: '('.repeat(200_000), window: 'weekdays' }, others);
    const problems = problemsOf(daemonSet);
    expect(problems.map(({ message }) => message.split(' ')[0])).toEqual([
      'apps.openyurt.io/max-unavailable',
      'yurt-manager/soak',
      'yurt-manager/waves',
    ]);
    expect(problems[2].message.length).toBeLessThan(256);
    expect(problemOf(daemonSet)).toEqual(problems[0]);
  });
});

describe('admission', () => {
  it.each([
    ['valid settings', agent({ soak: '1m', window: 'Sun 1:00-2:00 UTC', 'rollout-state': '{}' }), []],
    ["somebody else's DaemonSet", agent({}, { constructor: 'x' }, 'RollingUpdate'), []],
    ['a state that is left over', agent({ 'rollout-state': '{}' }, {}, 'RollingUpdate'), []],
    ['two mistakes', agent({ soak: '5', window: 'weekdays' }), [/soak is "5"/, /window is "weekdays".*Mon-Fri/]],
    ['a typo', agent({ pause: 'true' }), [/^yurt-manager\/pause is unknown.* paused,/]],
    ['no strategy', agent({ paused: 'true' }, {}), [/paused has no effect unless .*update-strategy is set$/]],
    [
      "Kubernetes' own rolling update",
      agent({ paused: 'true' }, MANAGED, 'RollingUpdate'),
      [/update-strategy has no effect unless spec.*OnDelete$/, /paused has no effect unless spec.*OnDelete$/],
    ],
  ])('says what it should of %s', (_, daemonSet, patterns) => {
    expect(warningsOf(daemonSet)).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
  });

  it('names only a few of many unknown annotations', () => {
    const many = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`x${index}`, '']));
    expect(warningsOf(agent(many))).toHaveLength(5);
  });
});
