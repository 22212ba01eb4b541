import { expect, it } from 'vitest';
import { allFlags, controllers, flagGroups, unimplemented } from '../src/catalogue.ts';
import { helpText } from '../src/help.ts';

const entries = [...controllers, ...unimplemented];
const repeated = (names) => names.filter((name, index) => names.indexOf(name) !== index);

it('gives no two flags, and no two controllers, the same name', () => {
  expect(repeated(allFlags.map(({ name }) => name))).toEqual([]);
  expect(repeated(entries.flatMap(({ name, aliases }) => [name, ...aliases]))).toEqual([]);
});

it("keeps the Go manager's controller aliases and flags, wherever they are defined", () => {
  const aliases = `csrapprover daemonpodupdater gatewaydns gatewayinternalservice gatewaypickup gatewaypublicservice
    hubleader hubleaderconfig hubleaderrbac imagepreheat loadbalancerset nodebucket nodelifecycle nodepool platformadmin
    podbinding servicetopologyendpoints servicetopologyendpointslices yurtappset yurtnodeconversion yurtstaticset`;
  expect(entries.flatMap((entry) => entry.aliases)).toEqual(expect.arrayContaining(aliases.split(/\s+/)));

  const workers = `csr-approver=3 daemonpod-updater=3 gateway-dns=1 gateway-internal-svc=1 gateway-pickup=1
    gateway-public-svc=1 hubleader=3 hubleaderconfig=3 hubleaderrbac=1 load-balancer-set=3 node-bucket=3 nodepool=3
    platform-administrator=3 podbinding=5 endpoints=3 endpointslice=3 yurtappset=3 yurtnodeconversion=3 yurtstaticset=3`;
  const others = `enable-sync-nodepool-configurations=true max-nodes-per-bucket=100 node-monitor-grace-period=40s
    node-servant-image=openyurt/node-servant:latest node-startup-grace-period=1m0s node-eviction-rate=0.1
    secondary-node-eviction-rate=0.01 unhealthy-zone-threshold=0.55 large-cluster-size-threshold=50`;
  expect(allFlags.map((flag) => `${flag.name}=${flag.default}`)).toEqual(
    expect.arrayContaining([
      ...workers.split(/\s+/).map((pair) => `concurrent-${pair.replace('=', '-workers=')}`),
      ...others.split(/\s+/),
    ]),
  );
});

it('shows each flag under its group, and each controller with its aliases', async () => {
  const help = await helpText(120);
  const sections = help.split('\n\n');
  for (const { title, flags } of flagGroups) {
    const section = sections.find((text) => text.startsWith(`${title}:`));
    for (const { name } of flags) expect(section).toContain(`-${name} `);
  }
  for (const { name, aliases } of entries) expect(help).toContain([name, ...aliases].join(', '));
});
