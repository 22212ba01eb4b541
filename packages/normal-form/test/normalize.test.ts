import { canonicalJson } from '@yurt/kube';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MalformedError, normalize, roundUpToMilli, sameContent } from '../src/index.ts';
import { canonicalQuantity } from '../src/quantity.ts';
import { SCALARS } from '../src/scalars.ts';
import { fieldsOf } from '../src/shapes.ts';

const podSpec = (spec) => normalize('PodTemplate', { spec }).value.spec;
const withContainer = (fields) => ({ spec: { containers: [{ name: 'c', ...fields }] } });
const container = (fields) => normalize('PodTemplate', withContainer(fields)).value.spec.containers[0];
const volume = (source) => podSpec({ volumes: [{ name: 'v', ...source }] }).volumes[0];
const withPatch = (patch) => ({
  workloadTweaks: [{ tweaks: { patches: [{ operation: 'add', path: '/a', ...patch }] } }],
});
const patch = (fields) => normalize('Workload', withPatch(fields)).value.workloadTweaks[0].tweaks.patches[0];
const BARE = { name: 'c', resources: {} };

describe('a normal form', () => {
  it('drops and names unknown fields, also those that every object inherits', () => {
    const given = JSON.parse(
      '{"spec":{"HostPID":true,"__proto__":{"tty":1},"containers":[{"name":"c","toString":1}]}}',
    );
    expect(normalize('PodTemplate', given)).toStrictEqual({
      value: { metadata: {}, spec: { containers: [BARE] } },
      unknownFields: ['spec.HostPID', 'spec.__proto__', 'spec.containers[0].toString'],
    });
  });

  it('drops nulls, empty lists and empty maps, but no other empty object', () => {
    const metadata = { creationTimestamp: null, labels: {}, annotations: {} };
    const spec = { nodeSelector: {}, tolerations: [], affinity: null, securityContext: {} };
    expect(normalize('Pod', { metadata, spec }).value).toStrictEqual({ metadata: {}, spec: { securityContext: {} } });
    expect(container({ resources: { limits: {}, requests: {} } })).toStrictEqual(BARE);
    expect(volume({ emptyDir: {} })).toStrictEqual({ name: 'v', emptyDir: {} });
  });

  it('drops empty strings, but for items, map values, required fields and pointers', () => {
    expect(container({ image: '', args: [''], env: [{ name: '', value: '' }] })).toStrictEqual({
      ...BARE,
      args: [''],
      env: [{ name: '' }],
    });
    const kept = {
      nodeSelector: { a: '' },
      runtimeClassName: '',
      dnsConfig: { options: [{ name: 'a', value: '' }] },
      volumes: [{ name: 'v', hostPath: { path: '/', type: '' }, csi: { driver: 'd', fsType: '' } }],
    };
    expect(podSpec(kept)).toStrictEqual(kept);
  });

  it('drops false and 0 only where Go cannot tell them from absence', () => {
    expect(podSpec({ hostNetwork: false, hostPID: false, hostUsers: false })).toStrictEqual({ hostUsers: false });
    const securityContext = { runAsUser: 0, privileged: false };
    expect(container({ tty: false, livenessProbe: { periodSeconds: 0 }, securityContext })).toStrictEqual({
      ...BARE,
      livenessProbe: {},
      securityContext,
    });
    expect(volume({ csi: { readOnly: false }, fc: { readOnly: false } })).toStrictEqual({
      name: 'v',
      csi: { driver: '', readOnly: false },
      fc: {},
    });
    const { spec } = normalize('Deployment', { spec: { replicas: 0, paused: false, minReadySeconds: 0 } }).value;
    expect(spec).toStrictEqual({ replicas: 0, strategy: {}, template: { metadata: {}, spec: {} } });
  });

  it('adds what Go always writes', () => {
    const given = {
      workloadTemplate: {
        statefulSetTemplate: {
          spec: {
            ordinals: {},
            updateStrategy: { rollingUpdate: { partition: 0 } },
            volumeClaimTemplates: [{ spec: { storageClassName: '', dataSource: { kind: 'K', name: 'n' } } }],
          },
        },
      },
      workloadTweaks: [{ nodepoolSelector: { matchLabels: {} } }],
    };
    const claim = { storageClassName: '', resources: {}, dataSource: { apiGroup: null, kind: 'K', name: 'n' } };
    expect(normalize('Workload', given).value).toStrictEqual({
      workloadTemplate: {
        statefulSetTemplate: {
          metadata: {},
          spec: {
            serviceName: '',
            ordinals: { start: 0 },
            updateStrategy: { rollingUpdate: { partition: 0 } },
            template: { metadata: {}, spec: {} },
            volumeClaimTemplates: [{ metadata: {}, spec: claim, status: {} }],
          },
        },
      },
      workloadTweaks: [{ nodepoolSelector: {}, tweaks: {} }],
    });
    expect(normalize('StatefulSet', {}).value.spec.updateStrategy).toStrictEqual({});
    expect(
      container({
        env: [{ name: 'A', valueFrom: { resourceFieldRef: { resource: 'limits.cpu' } } }],
        livenessProbe: { grpc: { port: 1 }, httpGet: { port: 1, httpHeaders: [{ name: 'h' }] } },
      }),
    ).toMatchObject({
      env: [{ valueFrom: { resourceFieldRef: { divisor: '0' } } }],
      livenessProbe: { grpc: { service: null }, httpGet: { httpHeaders: [{ name: 'h', value: '' }] } },
    });
    expect(volume({ projected: { sources: [] } }).projected).toStrictEqual({ sources: null });
    expect(patch({}).value).toBeNull();
  });

  it.each([[{ a: null, b: [], cpu: 0.5, c: { d: '' } }], [false], [0], [''], [[]]])(
    'copies the patch value %j',
    (value) => {
      expect(patch({ value }).value).toStrictEqual(value);
    },
  );

  it('keeps any key of a map or a patch value as a key', () => {
    const text = '{"__proto__":"a","constructor":"b"}';
    expect(JSON.stringify(podSpec({ nodeSelector: JSON.parse(text) }).nodeSelector)).toBe(text);
    expect(JSON.stringify(patch({ value: JSON.parse(text) }).value)).toBe(text);
    const selecting = (value) => JSON.parse(`{"spec":{"nodeSelector":{"__proto__":"${value}"}}}`);
    expect(sameContent('Pod', selecting('a'), selecting('b'))).toBe(false);
  });

  it('has the bytes that the Go manager hashes', () => {
    const labels = { app: 'a' };
    const template = { metadata: { labels }, spec: { containers: [{ name: 'c', image: 'nginx' }] } };
    const deploymentTemplate = { spec: { selector: { matchLabels: labels }, template } };
    const { value } = normalize('Workload', { workloadTemplate: { deploymentTemplate } });
    expect(canonicalJson({ spec: { workload: { ...value, $patch: 'replace' } } })).toBe(
      '{"spec":{"workload":{"$patch":"replace","workloadTemplate":{"deploymentTemplate":{"metadata":{},"spec":{"selector":{"matchLabels":{"app":"a"}},"strategy":{},"template":{"metadata":{"labels":{"app":"a"}},"spec":{"containers":[{"image":"nginx","name":"c","resources":{}}]}}}}}}}}',
    );
  });

  it('is its own normal form, and leaves its source alone', () => {
    const scalars = {
      string: ['', 'a'],
      boolean: [false, true],
      int32: [0, -0, 7],
      int64: [0, 2 ** 40],
      intOrString: [0, '', '5%'],
      quantity: [0, 0.5, '1024Mi', '1.953125Ki', '12e4'],
      time: ['2024-02-03T04:05:06.7+01:00'],
      json: [{ a: [null] }, 0],
    };
    const valueOf = (type) => (type in scalars ? fc.constantFrom(...scalars[type]) : structOf(type));
    const fieldOf = ({ type, collection }) => {
      const item = fc.option(valueOf(type));
      if (collection === 'list') return fc.array(item, { maxLength: 2 });
      return collection ? fc.dictionary(fc.constantFrom('a', '__proto__'), item, { noNullPrototype: true }) : item;
    };
    const structOf = (type) =>
      fc.record(Object.fromEntries([...fieldsOf(type)].map(([name, field]) => [name, fieldOf(field)])), {
        requiredKeys: [],
      });
    expect(Object.keys(scalars)).toEqual([...SCALARS.keys(), 'json']);

    for (const shape of ['Workload', 'StatefulSet', 'Pod']) {
      const property = fc.property(structOf(shape), (given) => {
        const before = JSON.stringify(given);
        const { value } = normalize(shape, given);
        expect(JSON.stringify(given)).toBe(before);
        expect(canonicalJson(normalize(shape, JSON.parse(JSON.stringify(value))))).toBe(
          canonicalJson({ value, unknownFields: [] }),
        );
        expect(sameContent(shape, given, value)).toBe(true);
      });
      fc.assert(property, { seed: 1, numRuns: 100 });
    }
  });
});

describe('a malformed value', () => {
  it.each([
    [{ image: 1 }, 'image'],
    [{ tty: 'true' }, 'tty'],
    [{ args: 'a' }, 'args'],
    [{ args: [{}] }, 'args[0]'],
    [{ resources: [] }, 'resources'],
    [{ resources: { limits: [] } }, 'resources.limits'],
    [{ resources: { limits: { cpu: 'much' } } }, 'resources.limits[cpu]'],
    [{ ports: [{ containerPort: 1.5 }] }, 'ports[0].containerPort'],
    [{ ports: [{ containerPort: 2 ** 31 }] }, 'ports[0].containerPort'],
    [{ securityContext: { runAsUser: 2 ** 53 } }, 'securityContext.runAsUser'],
    [{ livenessProbe: { tcpSocket: { port: true } } }, 'livenessProbe.tcpSocket.port'],
  ])('%j is refused at %s', (fields, path) => {
    expect(() => container(fields)).toThrow(
      expect.objectContaining({ name: 'MalformedError', path: `spec.containers[0].${path}` }),
    );
  });

  it('is refused when too deep or too large', () => {
    expect(() => patch({ value: JSON.parse('['.repeat(5000) + ']'.repeat(5000)) })).toThrow(MalformedError);
    expect(() => container({ args: Array(200_000).fill('') })).toThrow(/limit of 200000 values/);
  });

  it('does not have the same content as itself', () => {
    expect(sameContent('Pod', { spec: 1 }, { spec: 1 })).toBe(false);
  });
});

describe('content', () => {
  it('is the same however it is spelled', () => {
    const { spec } = withContainer({ resources: { limits: { cpu: 0.5 } } });
    const stored = withContainer({ resources: { limits: { cpu: '500m' } } });
    expect(sameContent('PodTemplate', { spec: { hostNetwork: false, ...spec } }, stored)).toBe(true);
  });

  it.each([
    [{ securityContext: {} }, { securityContext: { runAsUser: 0 } }],
    [{ args: ['a', 'b'] }, { args: ['b', 'a'] }],
  ])('differs between %j and %j', (a, b) => {
    expect(sameContent('PodTemplate', withContainer(a), withContainer(b))).toBe(false);
  });
});

describe('a quantity', () => {
  it.each([
    [0.5, '500m'],
    ['1000m', '1'],
    ['1024Mi', '1Gi'],
    ['1.5Gi', '1536Mi'],
    [1_000_000, '1M'],
    [1e21, '1e21'],
    ['9007199254740993', '9007199254740993'],
    ['0.1n', '1n'],
    // Go leaves the next three as they are, writes 2000 until it reads that again, and loses the suffix of the last.
    ['+1', '1'],
    ['1.500', '1500m'],
    ['1E3', '1e3'],
    ['1.953125Ki', '2k'],
    ['1000E', '1000E'],
  ])('%j is written %s', (given, canonical) => {
    expect(canonicalQuantity(given)).toBe(canonical);
  });

  it.each(['', '.', 'Mi', '1K', '1 Mi', '1e', '1e1Ki', '0x10', '1e999999999', '1e-999999999', '1'.repeat(101), true])(
    '%j is not one',
    (given) => expect(canonicalQuantity(given)).toBeUndefined(),
  );

  it.each([
    ['100u', '1m'],
    ['1000001n', '2m'],
    ['999999u', '1'],
    ['-1n', '-1m'],
    ['1Gi', '1Gi'],
  ])('%s rounds up to %s', (given, rounded) => {
    expect(roundUpToMilli(given)).toBe(rounded);
  });
});
