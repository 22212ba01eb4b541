import { describe, expect, it } from 'vitest';
import { mutate } from '../src/admission/mutation.ts';
import { EMPTY_RECORD, formatRecord, RECORD_ANNOTATION } from '../src/record.ts';

const setOf = (podSpec, { record, ...spec } = {}) => ({
  metadata: { name: 'hub', namespace: 'edge', ...(record && { annotations: { [RECORD_ANNOTATION]: record } }) },
  spec: { staticPodManifest: 'hub', template: { spec: podSpec }, ...spec },
});
const running = (container) => ({ containers: [{ name: 'c', image: 'nginx:1.19', ...container }] });
const filled = (podSpec) => mutate(setOf(podSpec)).set.spec.template.spec;
const recordAfter = (set, stored) => mutate(set, stored).set.metadata.annotations?.[RECORD_ANNOTATION];
const TERMINATION = { terminationMessagePath: '/dev/termination-log', terminationMessagePolicy: 'File' };

describe('defaults', () => {
  it('of a short manifest are exactly these', () => {
    const given = { name: 'c', image: 'nginx:1.19' };
    const template = {
      metadata: { name: 'other', namespace: 'far' },
      spec: { containers: [given], initContainers: [given] },
    };
    expect(mutate(setOf({}, { template })).set.spec).toStrictEqual({
      staticPodManifest: 'hub',
      revisionHistoryLimit: 10,
      upgradeStrategy: { type: 'AdvancedRollingUpdate', maxUnavailable: '10%' },
      template: {
        metadata: { name: 'hub', namespace: 'edge' },
        spec: {
          containers: [{ ...given, ...TERMINATION, resources: {}, imagePullPolicy: 'Always' }],
          initContainers: [{ ...given, ...TERMINATION, resources: {}, imagePullPolicy: 'IfNotPresent' }],
          dnsPolicy: 'ClusterFirst',
          restartPolicy: 'Always',
          schedulerName: 'default-scheduler',
          securityContext: {},
          terminationGracePeriodSeconds: 30,
        },
      },
    });
  });

  it('leave what is given, zeros too', () => {
    const given = { revisionHistoryLimit: 0, upgradeStrategy: { type: 'AdvancedRollingUpdate', maxUnavailable: 0 } };
    const podSpec = { ...running({ imagePullPolicy: 'Never' }), terminationGracePeriodSeconds: 0 };
    expect(mutate(setOf(podSpec, given)).set.spec).toMatchObject({ ...given, template: { spec: podSpec } });
    expect(mutate(setOf({}, { upgradeStrategy: { type: 'OTA' } })).set.spec.upgradeStrategy).toEqual({ type: 'OTA' });
  });

  it.each([
    ['nginx', 'Always'],
    ['nginx:latest', 'Always'],
    ['registry:5000/nginx', 'Always'],
    ['nginx:latest@sha256:ab', 'Always'],
    ['nginx@sha256:ab', 'IfNotPresent'],
    ['registry:5000/nginx:1', 'IfNotPresent'],
  ])('pull the init image %s %s', (image, policy) => {
    expect(filled({ initContainers: [{ name: 'i', image }] }).initContainers[0].imagePullPolicy).toBe(policy);
  });

  it('fill a container, but not its startup probe, host port or requests', () => {
    const handler = { httpGet: { port: 80 } };
    const httpGet = { port: 80, path: '/', scheme: 'HTTP' };
    const probe = { httpGet, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 };
    const given = running({
      ports: [{ containerPort: 80 }],
      env: [{ name: 'A', valueFrom: { fieldRef: { fieldPath: 'spec.nodeName' } } }],
      resources: { limits: { cpu: '100u', memory: '1024Mi' } },
      livenessProbe: { ...handler, periodSeconds: 0 },
      readinessProbe: handler,
      startupProbe: handler,
      lifecycle: { postStart: handler, preStop: handler },
    });
    expect(filled({ ...given, hostNetwork: true }).containers[0]).toStrictEqual({
      ...given.containers[0],
      ...TERMINATION,
      imagePullPolicy: 'Always',
      ports: [{ containerPort: 80, protocol: 'TCP' }],
      env: [{ name: 'A', valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath: 'spec.nodeName' } } }],
      resources: { limits: { cpu: '1m', memory: '1Gi' } },
      livenessProbe: probe,
      readinessProbe: probe,
      lifecycle: { postStart: { httpGet }, preStop: { httpGet } },
    });
  });

  const downward = (version) => ({ items: [{ path: 'p', fieldRef: { fieldPath: 'metadata.name', ...version } }] });
  const versioned = downward({ apiVersion: 'v1' });
  it.each([
    [{}, { emptyDir: {} }],
    [{ hostPath: { path: '/' } }, { hostPath: { path: '/', type: '' } }],
    [{ secret: {} }, { secret: { defaultMode: 420 } }],
    [{ configMap: {} }, { configMap: { defaultMode: 420 } }],
    [{ downwardAPI: downward() }, { downwardAPI: { ...versioned, defaultMode: 420 } }],
    [
      { projected: { sources: [{ downwardAPI: downward() }, { serviceAccountToken: { path: 't' } }] } },
      {
        projected: {
          defaultMode: 420,
          sources: [{ downwardAPI: versioned }, { serviceAccountToken: { path: 't', expirationSeconds: 3600 } }],
        },
      },
    ],
  ])('fill the volume %j', (given, expected) => {
    expect(filled({ volumes: [{ name: 'v', ...given }] }).volumes).toStrictEqual([{ name: 'v', ...expected }]);
  });
});

describe('a stored template', () => {
  const file = setOf({ ...running({ resources: { limits: { cpu: 0.5 } } }), hostNetwork: false });

  it('is kept verbatim when the file that made it is applied again', () => {
    const { spec } = mutate(file).set;
    spec.template.metadata.creationTimestamp = null;
    expect(mutate(file, { ...file, spec }).set.spec.template).toBe(spec.template);
  });

  it('is kept without defaults if it never had any', () => {
    const stored = setOf(running({ resources: { limits: { cpu: '500m' } } }));
    expect(mutate(file, stored).set.spec.template).toBe(stored.spec.template);
  });

  it('gives way when runAsUser: 0 is added', () => {
    const stored = mutate(setOf(running())).set;
    const { spec } = mutate(setOf({ ...running(), securityContext: { runAsUser: 0 } }), stored).set;
    expect(spec.template.spec.securityContext).toEqual({ runAsUser: 0 });
  });
});

describe('the record', () => {
  const [first, second] = ['5d8f7c9b64', '4444'].map((inherited) => formatRecord({ inherited, template: 'abc' }));
  const [old, next] = [running(), running({ image: 'nginx:2' })];

  it('is empty on a new set, unless that is restored with one', () => {
    expect(recordAfter(setOf(old))).toBe(EMPTY_RECORD);
    expect(recordAfter(setOf(old, { record: 'nonsense' }))).toBe(EMPTY_RECORD);
    expect(recordAfter(setOf(old, { record: first }))).toBe(first);
  });

  it('stays absent from an inherited set until the template changes', () => {
    expect(recordAfter(setOf(old), setOf(old))).toBeUndefined();
    expect(recordAfter(setOf(old, { staticPodManifest: 'b' }), setOf(old))).toBeUndefined();
    expect(recordAfter(setOf(next), setOf(old))).toBe(EMPTY_RECORD);
  });

  it.each([undefined, EMPTY_RECORD, 'nonsense'])('is carried over an update that has %s', (record) => {
    for (const podSpec of [old, next]) {
      expect(recordAfter(setOf(podSpec, { record }), setOf(old, { record: first }))).toBe(first);
    }
  });

  it('can be replaced by the controller', () => {
    expect(recordAfter(setOf(old, { record: second }), setOf(old, { record: first }))).toBe(second);
  });
});
