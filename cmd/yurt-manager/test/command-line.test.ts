import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UsageError } from '@yurt/runtime/cli';
import { allFlags, controllers, unimplemented } from '../src/catalogue.ts';
import { readCommandLine } from '../src/command-line.ts';

const UPDATER = 'daemon-pod-updater-controller';
const IMPLEMENTED = controllers.map(({ name }) => name);

function settingsOf(...args) {
  const command = readCommandLine(args);
  if (command.kind !== 'run') throw new Error(`the command is ${command.kind}`);
  return command.settings;
}

function problemsOf(...args) {
  try {
    readCommandLine(args);
    return [];
  } catch (error) {
    if (error instanceof UsageError) return error.problems;
    throw error;
  }
}

const valueOf = (name, ...args) => settingsOf(...args).flags.get(allFlags.find((flag) => flag.name === name)!);
const enabledBy = (...args) => settingsOf(...args).controllers.map(({ name }) => name);
const warningsOf = (...args) => JSON.stringify(settingsOf(...args).warnings);

it("accepts the command line of OpenYurt's chart as it is", () => {
  const line =
    '--metrics-addr=:10271 --health-probe-addr=:10272 --webhook-port=10273 --v=4 --working-namespace=kube-system --leader-elect-resource-name=cloud-yurt-manager --controllers=-platformadmin,-nodelifecycle,*';
  const args = line.split(' ');
  expect(settingsOf(...args)).toMatchObject({
    metricsAddress: { port: 10271 },
    healthAddress: { port: 10272 },
    election: { type: 'leases', namespace: 'kube-system', name: 'cloud-yurt-manager' },
  });
  expect(enabledBy(...args)).toContain(UPDATER);
  expect(valueOf('v', ...args)).toBe(4);
});

describe('syntax', () => {
  it.each([
    ['v', ['-v', '4'], 4],
    ['v', ['-v4'], 4],
    ['v', ['-v=4'], 4],
    ['v', ['--v', '-1'], -1],
    ['v', ['--v=1', '-v', '2', '--v=0x10'], 16],
    ['v', ['--v=1', '--v=1'], 1],
    ['v', ['', '--v=2', '--', ''], 2],
    ['leader-elect', ['--leader-elect=F'], false],
    ['leader-elect', ['--leader-elect=0', '--leader-elect'], true],
    ['kubeconfig', ['--kubeconfig', '--help'], '--help'],
    ['kubeconfig', ['--kubeconfig', '--'], '--'],
    ['kubeconfig', ['--kubeconfig', '-v4'], '-v4'],
    ['kubeconfig', ['--kubeconfig="a=b"'], '"a=b"'],
    ['kubeconfig', ['--kubeconfig', '007'], '007'],
    ['kubeconfig', ['--kubeconfig=', '--v=1'], ''],
    ['controllers', ['--controllers', '-nodepool,*', '--controllers=-history'], ['-nodepool', '*', '-history']],
    ['controllers', ['--controllers="*","-nodepool"'], ['*', '-nodepool']],
  ])('reads --%s from %j', (name, args, value) => {
    expect(valueOf(name, ...args)).toEqual(value);
  });

  it.each([
    [['--leader-elect', 'false'], 'unexpected argument "false"'],
    [['--leader-elect=no'], '--leader-elect: "no" is not true or false'],
    [['--node-monitor-grace-period=40'], '--node-monitor-grace-period: "40" is not a duration'],
    [['--logtostderr'], 'unknown flag "--logtostderr"'],
    [['--zap-devel', 'true'], 'unknown flag "--zap-devel"'],
    [['--kubeconf=x'], 'the nearest is --kubeconfig'],
    [['-kubeconfig=x'], 'unknown flag "-kubeconfig"; the nearest is --kubeconfig'],
    [['--no-leader-elect'], 'unknown flag'],
    [['--leaderElect'], 'unknown flag'],
    [['--kubeconfig'], '--kubeconfig needs a value'],
    [['-v'], '--v needs a value'],
    [['--v=x', '--v=1'], '--v: "x" is not'],
    [['start'], 'unexpected argument "start"'],
    [['-'], 'unexpected argument "-"'],
    [['--', '--help'], 'unexpected argument "--help"'],
    [['--version=maybe'], '--version: "maybe"'],
  ])('refuses %j', (args, message) => {
    expect(problemsOf(...args)).toEqual([expect.stringContaining(message)]);
  });

  it('skips validation for --version and --help', () => {
    expect(readCommandLine(['--version', '--controllers=bogus'])).toEqual({ kind: 'version' });
    expect(readCommandLine(['--webhook-port=0', '-h'])).toEqual({ kind: 'help' });
    expect(readCommandLine(['--version=false']).kind).toBe('run');
  });

  it('passes any value through untouched, in either form', () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'-="\' \n\\01e.,v'.split(''), 'true') }), (text) => {
        expect(valueOf('kubeconfig', `--kubeconfig=${text}`)).toBe(text);
        expect(valueOf('kubeconfig', '--kubeconfig', text)).toBe(text);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it('answers any arguments with a command or a usage error', () => {
    const odd = ['', '-', '--', '*', '-*', '"', '0', '-1', '1e999', '1s', '-1s', '9999999h', '-v', '-h', '__proto__'];
    const text = fc.oneof(fc.constantFrom(...odd), fc.string({ unit: 'binary', maxLength: 6 }));
    const flag = fc.constantFrom(...allFlags.map(({ name }) => name), '_', '$0', '__proto__', 'constructor', 'v.x');
    const argument = fc.oneof(
      { weight: 6, arbitrary: fc.tuple(flag, text).map(([name, value]) => `--${name}=${value}`) },
      flag.map((name) => `--${name}`),
      text,
    );
    const outcomes = new Set();
    fc.assert(
      fc.property(fc.array(argument, { maxLength: 4 }), (args) => {
        const problems = problemsOf(...args);
        outcomes.add(problems.length > 0 ? 'refused' : 'accepted');
        for (const problem of problems) expect(problem).toMatch(/^(--[a-z]|unknown flag|unexpected argument).*$/);
      }),
      { seed: 2, numRuns: 500 },
    );
    expect(outcomes.size).toBe(2);
  });
});

describe('--controllers', () => {
  it.each([[[]], [['--controllers=*,-nodelifecycle']], [['--controllers=-nodelifecycle,*']]])(
    'runs all but node lifecycle for %j',
    (args) => {
      expect(enabledBy(...args)).toEqual(IMPLEMENTED.filter((name) => name !== 'node-life-cycle-controller'));
      expect(warningsOf(...args)).not.toContain('node-life-cycle-controller');
    },
  );

  it.each(['', '-nodepool', `-daemonpodupdater,${UPDATER}`])('runs none for %j, with a warning', (list) => {
    expect(enabledBy(`--controllers=${list}`)).toEqual([]);
    expect(warningsOf(`--controllers=${list}`)).toContain('turns on no controller');
  });

  it('lets the first mention decide, even after *', () => {
    expect(enabledBy(`--controllers=daemonpodupdater,-${UPDATER}`)).toEqual([UPDATER]);
    expect(enabledBy('--controllers=*,-daemonpodupdater')).not.toContain(UPDATER);
  });

  it.each([
    ['*,-delegatelease', '"-delegatelease"'],
    ['delegate-lease-controller', '"delegate-lease-controller"'],
    ['*, nodepool', '" nodepool" is not a known controller; the nearest is nodepool'],
    ['-*', '"-*"'],
    ['*,', '""'],
    ['--nodepool', '"--nodepool"'],
    ['DaemonPodUpdater', 'the nearest is daemonpodupdater'],
  ])('refuses %j, quoting the item', (list, message) => {
    expect(problemsOf(`--controllers=${list}`)).toEqual([expect.stringContaining(message)]);
  });

  it('accepts a controller that is not implemented only when it is not asked for by name', () => {
    expect(problemsOf('--controllers=-platformadmin,platformadmin')).toEqual([]);
    expect(problemsOf('--controllers=platformadmin')).toEqual(['--controllers: "platformadmin" is not implemented']);
  });

  it('lists what * skips in one warning', () => {
    expect(settingsOf('--controllers=*').warnings).toEqual([
      { message: expect.any(String), fields: { controllers: unimplemented.map(({ name }) => name) } },
    ]);
  });
});

describe('values', () => {
  it('reports every problem together', () => {
    const args = [
      '--webhook-port=0',
      '--max-nodes-per-bucket=0',
      '--controllers=x,y',
      '--leader-elect-retry-period=9s',
    ];
    expect(problemsOf(...args).map((problem) => problem.split(':')[0])).toEqual([
      '--max-nodes-per-bucket',
      '--webhook-port',
      '--controllers',
      '--controllers',
      '--leader-elect-retry-period',
    ]);
  });

  it.each([
    'leader-elect-renew-deadline=15s',
    'leader-elect-lease-duration=10500ms',
    'leader-elect-lease-duration=soon',
    'leader-elect-retry-period=-1s',
    'leader-elect-resource-name=',
    'leader-elect-resource-lock=secrets',
    'leader-elect-resource-namespace=a/b',
    'working-namespace=',
    'metrics-addr=10271',
    'health-probe-addr=:65536',
    'webhook-port=65536',
    'webhook-bind-address=127.0.0.1:443',
    'feature-gates=Other=true',
    'feature-gates=AllAlpha',
    'vmodule=reflector',
    'logging-format=klog',
    'concurrent-yurtnodeconversion-workers=0',
    'concurrent-history-workers=2147483648',
    'node-eviction-rate=fast',
  ])('refuses --%s, naming the flag', (flag) => {
    expect(problemsOf(`--${flag}`)).toEqual([expect.stringMatching(`^--${flag.split('=')[0]}: `)]);
  });

  it.each([
    'feature-gates=RavenL7Proxy=true, AllBeta=false,',
    'vmodule=reflector*=4,leader=2',
    'webhook-bind-address=::1',
    'concurrent-daemonpod-updater-workers=0',
    'node-startup-grace-period=-1h',
  ])('accepts --%s', (flag) => {
    expect(problemsOf(`--${flag}`)).toEqual([]);
  });

  it('honours the election flags, with defaults for zero and empty', () => {
    const blank = ['lease-duration=0s', 'renew-deadline=0', 'retry-period=0s', 'resource-lock='];
    expect(settingsOf('--working-namespace=edge', ...blank.map((flag) => `--leader-elect-${flag}`)).election).toEqual({
      type: 'leases',
      namespace: 'edge',
      name: 'yurt-manager',
      leaseDurationMs: 15_000,
      renewDeadlineMs: 10_000,
      retryPeriodMs: 2000,
    });
    const given = ['lease-duration=1m', 'resource-lock=endpointsleases', 'resource-namespace=locks'];
    expect(settingsOf(...given.map((flag) => `--leader-elect-${flag}`)).election).toMatchObject({
      type: 'endpointsleases',
      namespace: 'locks',
      leaseDurationMs: 60_000,
    });
  });

  it('ignores the kind of lock and its timing when there is no election', () => {
    const args = ['--leader-elect=false', '--leader-elect-resource-lock=x', '--leader-elect-renew-deadline=1h'];
    expect(settingsOf(...args).election).toBeUndefined();
  });

  it('turns servers off for 0, and reads empty addresses as the Go manager does', () => {
    const off = { metricsAddress: undefined, healthAddress: undefined };
    expect(settingsOf('--metrics-addr=0', '--health-probe-addr=0')).toMatchObject(off);
    expect(settingsOf('--metrics-addr=', '--health-probe-addr=')).toMatchObject({
      ...off,
      metricsAddress: { port: 8080 },
    });
  });

  it('falls back to 20 requests a second in bursts of 30', () => {
    expect(settingsOf().rateLimit).toEqual({ perSecond: 50, burst: 100 });
    expect(settingsOf('--rest-config-qps=0', '--rest-config-burst=-1').rateLimit).toEqual({ perSecond: 20, burst: 30 });
  });

  it('warns of a misspelt webhook', () => {
    expect(warningsOf('--disable-independent-webhooks=pods')).toContain('the nearest is pod');
    expect(warningsOf('--disable-independent-webhooks=pod,*')).not.toContain('webhook');
  });
});
