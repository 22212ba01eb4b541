import { readFileSync } from 'node:fs';
import path from 'node:path';
import { LOCK_TYPES, lockResources } from '@yurt/leader-election';
import { webhooks } from '@yurt/manager/catalogue';
import { readCommandLine } from '@yurt/manager/command-line';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { CHART, managerArgs, renderChart } from '../src/chart.ts';

const read = (...parts) => parse(readFileSync(path.resolve(...parts), 'utf8'));
const { version } = read(CHART, '../../package.json');
const OTA = { ota: { enabled: true } };

const podOf = (manifests, kind = 'Deployment') => find(manifests, kind).spec.template.spec;
const containerFor = async (values) => podOf(await renderChart(values)).containers[0];
const find = (manifests, kind, name?) =>
  manifests.find((it) => it.kind === kind && (!name || it.metadata.name === name));
const configurationsIn = (manifests) => manifests.filter(({ kind }) => kind.endsWith('WebhookConfiguration'));
const namesOf = (entries) => entries.map(({ name }) => name).toSorted();
const rightsIn = (permissions) =>
  new Set(
    permissions.flatMap(({ group, resource, verbs, names }) =>
      verbs.map((verb) => [verb, group, resource, ...(names ?? []).toSorted()].join(' ')),
    ),
  );
const rightsOf = ({ rules }) =>
  rightsIn(
    rules.map((it) => ({
      group: it.apiGroups[0],
      resource: it.resources[0],
      verbs: it.verbs,
      names: it.resourceNames,
    })),
  );

describe.concurrent('selection', () => {
  it.each([
    {},
    { controllers: '' },
    { controllers: '*' },
    { controllers: '*,-nodelifecycle', disableIndependentWebhooks: 'pod' },
    { controllers: '-platformadmin,-podbinding,*', disableIndependentWebhooks: 'endpoints,endpointslice' },
    { controllers: 'podbinding,-pod-binding-controller', disableIndependentWebhooks: '*' },
    { controllers: '-pod-binding-controller,podbinding,nodelifecycle', disableIndependentWebhooks: 'pod,*' },
    { controllers: '-daemonpodupdater', disableIndependentWebhooks: '*' },
    { controllers: '-gatewaydns,gatewaydns,"daemonpodupdater"', disableIndependentWebhooks: '-pod,Endpoints,nod' },
  ])('grants and configures exactly what the manager turns on for %j', async (values) => {
    const manifests = await renderChart(values);
    const { settings } = readCommandLine(managerArgs(manifests));

    const needed = [...settings.controllers, ...settings.webhooks.enabled].flatMap(({ permissions }) => permissions);
    expect(rightsOf(find(manifests, 'ClusterRole', 'yurt-manager-basecontroller'))).toEqual(rightsIn(needed));

    const configurations = configurationsIn(manifests);
    const templates = configurations.flatMap(({ metadata }) =>
      JSON.parse(metadata.annotations['yurt-manager-template']),
    );
    expect(namesOf(configurations.flatMap((it) => it.webhooks))).toEqual(
      namesOf(settings.webhooks.enabled.flatMap(({ entries }) => entries)),
    );
    expect(namesOf(templates)).toEqual(namesOf(webhooks.flatMap(({ entries }) => entries)));
  });

  it.each([
    ['*,-delegatelease', '"-delegatelease"'],
    ['*, podbinding', '" podbinding"'],
    ['-*', '"-*"'],
    ['*,', '""'],
    ['PodBinding', '"PodBinding"'],
    ['--podbinding', '"--podbinding"'],
    ['platformadmin', '"platformadmin" is not implemented'],
  ])('refuses controllers=%s, as the manager does', async (controllers, problem) => {
    expect(() => readCommandLine([`--controllers=${controllers}`])).toThrow(problem);
    await expect(renderChart({ controllers })).rejects.toThrow(problem);
  });

  it('reads a YAML list like the text of the flag', async () => {
    const [list, text] = await Promise.all([
      renderChart({ controllers: ['-podbinding', '*'], disableIndependentWebhooks: ['pod'] }),
      renderChart({ controllers: '-podbinding,*', disableIndependentWebhooks: 'pod' }),
    ]);
    expect(list).toEqual(text);
  });
});

describe.concurrent('roles', () => {
  it.each([...LOCK_TYPES, ''])('confines a lock of type %j to its namespace and name', async (type) => {
    const values = { leaderElectResourceLock: type, leaderElectResourceName: type && 'our-lock' };
    const manifests = await renderChart(values, 'edge');
    const { election } = readCommandLine(managerArgs(manifests)).settings;
    const role = find(manifests, 'Role', 'yurt-manager-leader-election');

    const needed = lockResources(election.type).flatMap(({ group, plural: resource }) => [
      { group, resource, verbs: ['create'] },
      { group, resource, verbs: ['get', 'update', 'watch'], names: [election.name] },
    ]);
    expect([role.metadata.namespace, election.namespace]).toEqual(['edge', 'edge']);
    expect(rightsOf(role)).toEqual(
      rightsIn([...needed, { group: '', resource: 'events', verbs: ['create', 'patch'] }]),
    );
  });

  it('refuses an unknown type of lock', async () => {
    await expect(renderChart({ leaderElectResourceLock: 'lease' })).rejects.toThrow(/"lease" is not one of .*leases/);
  });

  it("keeps the roleRef of each binding that OpenYurt's chart also has", async () => {
    const manifests = await renderChart();
    for (const [kind, binding, name] of [
      ['ClusterRole', 'yurt-manager-controller-role-binding', 'yurt-manager-basecontroller'],
      ['ClusterRole', 'yurt-manager-webhook-role-binding', 'yurt-manager-webhook'],
      ['Role', 'yurt-manager-webhook-role-binding', 'yurt-manager-webhook'],
    ]) {
      expect(find(manifests, `${kind}Binding`, binding).roleRef).toMatchObject({ kind, name });
    }
  });

  it('reaches no Secret but its own, and mints no token', async () => {
    const rules = (await renderChart({ controllers: '*', yurthub: { create: false } })).flatMap(
      ({ kind, rules = [] }) => rules.map((rule) => ({ kind, ...rule })),
    );
    expect(rules.filter(({ resources }) => /secrets|serviceaccounts|\*/.test(resources.join()))).toMatchObject([
      { kind: 'Role', resources: ['secrets'], resourceNames: ['yurt-manager-webhook-certs'] },
    ]);
  });
});

describe.concurrent('values', () => {
  it.each([
    [{ replicas: 3 }, 'replicas'],
    [{ image: { tags: 'v1' } }, 'tags'],
    [{ image: { tag: 1.1 } }, '/image/tag'],
    [{ image: { registry: 'https://registry.example' } }, '/image/registry'],
    [{ ota: { enable: true } }, 'enable'],
    [{ ota: { enabled: 'false' } }, '/ota/enabled'],
    [{ ota: { stateDir: 'state' } }, '/ota/stateDir'],
    [{ ota: { enabled: true, stateDir: '/etc/kubernetes/manifests/ota' } }, 'must be outside ota.manifestDir'],
    [{ metrics: { servicemonitor: {} } }, 'servicemonitor'],
    [{ resources: { limits: { memory: '1GB' } } }, '/resources/limits/memory'],
    [{ resources: { limits: { memroy: '1Gi' } } }, 'memroy'],
    [{ ports: { metrics: 10_273 } }, 'must differ'],
    [{ extraArgs: ['--controllers=*'] }, 'set the value controllers'],
    [{ extraArgs: ['--disable-independent-webhooks', 'pod'] }, 'set the value disableIndependentWebhooks'],
    [{ extraArgs: ['--leader-elect-resource-lock=configmaps'] }, 'set the value leaderElectResourceLock'],
    [{ extraArgs: ['--leader-elect-resource-namespace=edge'] }, "the release's namespace"],
    [{ extraArgs: ['--leader-elect=false'] }, 'two pods act at once'],
    [{ ota: { enabled: true, extraArgs: ['--serve-port=1'] } }, 'set the value ota.port'],
  ])('refuses %j', async (values, problem) => {
    await expect(renderChart(values)).rejects.toThrow(problem);
  });

  it("accepts OpenYurt's values and a parent chart's, but never runs OpenYurt's image", async () => {
    const values = { ...read(import.meta.dirname, 'openyurt-chart/values.yaml'), global: { any: 1 } };
    expect((await containerFor(values)).image).toBe(`localhost/yurt-manager:${version}`);
  });

  it("has the project's version, which is the tag of the image", async () => {
    expect(read(CHART, 'Chart.yaml')).toMatchObject({ version, appVersion: version });
    expect((await containerFor({})).image).toBe(`localhost/yurt-manager:${version}`);
  });

  it("pulls both programs from one's own registry", async () => {
    const image = { registry: 'registry.example:5000/edge', tag: 'v2', pullSecrets: ['a', { name: 'b' }] };
    const manifests = await renderChart({ ...OTA, image });
    for (const kind of ['Deployment', 'DaemonSet']) {
      expect(podOf(manifests, kind)).toMatchObject({
        imagePullSecrets: [{ name: 'a' }, { name: 'b' }],
        containers: [{ image: 'registry.example:5000/edge/yurt-manager:v2' }],
      });
    }
  });

  it("leaves out YurtHub's objects on request, and yurt-ota by default", async () => {
    const manifests = await renderChart({ yurthub: { create: false } });
    expect(manifests.filter(({ metadata }) => !metadata.name.startsWith('yurt-manager'))).toEqual([]);
  });
});

describe.concurrent('the manager', () => {
  it('listens where the probes and the Service look, and takes extra flags', async () => {
    const ports = { metrics: 9001, healthProbe: 9002, webhook: 9003 };
    const manifests = await renderChart({ ports, extraArgs: ['--rest-config-qps', '7'] });
    expect(readCommandLine(managerArgs(manifests)).settings).toMatchObject({
      metricsAddress: { port: 9001 },
      healthAddress: { port: 9002 },
      webhooks: { address: { port: 9003 } },
      rateLimit: { perSecond: 7 },
    });
    const [container] = podOf(manifests).containers;
    for (const probe of [container.startupProbe, container.livenessProbe, container.readinessProbe]) {
      expect(container.ports).toContainEqual({ name: probe.httpGet.port, containerPort: 9002 });
    }
    expect(find(manifests, 'Service').spec.ports.map(({ targetPort }) => targetPort)).toEqual([9003, 9001]);
  });

  it('has two replicas that fit on one node, and time to drain after its sleep', async () => {
    const manifests = await renderChart();
    const { replicas, selector } = find(manifests, 'Deployment').spec;
    const { affinity, topologySpreadConstraints, terminationGracePeriodSeconds, containers } = podOf(manifests);
    expect(replicas).toBe(2);
    expect(find(manifests, 'PodDisruptionBudget').spec).toMatchObject({ maxUnavailable: 1, selector });
    expect(topologySpreadConstraints).toMatchObject([{ whenUnsatisfiable: 'ScheduleAnyway', labelSelector: selector }]);
    expect(affinity.podAntiAffinity).toBeUndefined();
    expect(terminationGracePeriodSeconds).toBeGreaterThan(containers[0].lifecycle.preStop.sleep.seconds + 30);
  });

  it('can start on a new node when it is the one that lifts the taint', async () => {
    const { tolerations } = podOf(await renderChart({ controllers: '*' }));
    expect(tolerations).toContainEqual({
      key: 'node.kubernetes.io/not-ready',
      operator: 'Exists',
      effect: 'NoSchedule',
    });
  });

  it.each([
    ['1Gi', 720],
    ['1048576Ki', 720],
    [1_073_741_824, 720],
    ['1073741824000m', 720],
    ['.5Gi', 336],
    ['+0.5Gi', 336],
    ['1G', 666],
    ['1000M', 666],
    ['1e9', 666],
    ['1E+9', 666],
    ['128Mi', 48],
    ['64Mi', 16],
  ])('fits its heap into a limit of %s', async (memory, heap) => {
    const { env } = await containerFor({ resources: { limits: { memory } } });
    expect(env).toEqual([{ name: 'NODE_OPTIONS', value: `--max-old-space-size=${heap}` }]);
  });

  it.each([null, { limits: null }, { limits: { memory: null } }, { limits: { memory: 0 } }])(
    'sets no heap limit for resources %j',
    async (resources) => expect((await containerFor({ resources })).env).toBeUndefined(),
  );

  it('has no webhook that fails closed on what it needs in order to start', () => {
    const needed = new Set(['pods', 'nodes', 'endpoints', 'endpointslices', 'leases', 'secrets']);
    const covering = webhooks.filter(({ resource }) => needed.has(resource.plural));
    expect(new Set(covering.map(({ failurePolicy }) => failurePolicy))).toEqual(new Set(['Ignore']));
  });
});

describe.concurrent('yurt-ota', () => {
  it("is on every node's own network, and out of the manager's Service", async () => {
    const manifests = await renderChart(OTA);
    const { metadata, spec } = find(manifests, 'DaemonSet').spec.template;
    expect(spec).toMatchObject({ hostNetwork: true, tolerations: [{ operator: 'Exists' }] });
    expect(spec.containers[0].securityContext).toEqual(podOf(manifests).containers[0].securityContext);
    expect(metadata.labels).not.toMatchObject(find(manifests, 'Service').spec.selector);
  });

  it.each([
    [false, ['/var/lib/yurt-ota'], ['pods', 'pods/status']],
    [true, ['/var/lib/yurt-ota', '/etc/kubernetes/manifests'], ['pods', 'pods/status', 'configmaps']],
  ])('with staticPods=%s mounts %j and reaches %j', async (staticPods, folders, resources) => {
    const manifests = await renderChart({ ota: { enabled: true, staticPods } });
    const { volumes, containers } = podOf(manifests, 'DaemonSet');
    const role = find(manifests, 'ClusterRole', 'yurt-ota');
    expect(volumes.map(({ hostPath }) => hostPath.path)).toEqual(folders);
    expect(containers[0].volumeMounts.map(({ mountPath }) => mountPath)).toEqual(folders);
    expect(role.rules.flatMap((rule) => rule.resources)).toEqual(resources);
  });
});
