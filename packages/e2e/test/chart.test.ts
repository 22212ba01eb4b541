import { LOCK_TYPES, lockResources } from '@yurt/leader-election';
import { webhooks } from '@yurt/manager/catalogue';
import { readCommandLine } from '@yurt/manager/command-line';
import { describe, expect, it } from 'vitest';
import { managerArgs, renderChart } from '../src/chart.ts';

const find = (manifests, kind, name) => manifests.find((it) => it.kind === kind && it.metadata.name === name);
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
