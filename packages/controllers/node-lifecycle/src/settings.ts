import { durationFlag, floatFlag, integerFlag, type FlagValues } from '@yurt/runtime';

const positive = (ms: number): string | undefined => (ms > 0 ? undefined : 'it must be longer than 0s');

export const lifecycleFlags = {
  periodMs: durationFlag({
    name: 'node-monitor-period',
    default: '5s',
    help: 'How often the health of the nodes is checked',
    check: positive,
  }),
  graceMs: durationFlag({
    name: 'node-monitor-grace-period',
    default: '40s',
    help: 'How long a running node may be silent',
    check: positive,
  }),
  startupGraceMs: durationFlag({
    name: 'node-startup-grace-period',
    default: '1m0s',
    help: 'How long a node that has never reported may be silent',
  }),
  rate: floatFlag({ name: 'node-eviction-rate', default: '0.1', help: 'Nodes tainted NoExecute per second in a zone' }),
  secondaryRate: floatFlag({
    name: 'secondary-node-eviction-rate',
    default: '0.01',
    help: 'The same rate for a large, unhealthy zone',
  }),
  unhealthyShare: floatFlag({
    name: 'unhealthy-zone-threshold',
    default: '0.55',
    help: 'Share of nodes that are not ready at which a zone is unhealthy',
  }),
  largeZoneSize: integerFlag({
    name: 'large-cluster-size-threshold',
    default: '50',
    help: 'A zone with more nodes than this is large',
  }),
};

export type Settings = Readonly<Record<keyof typeof lifecycleFlags, number>>;

export function settingsOf(flags: FlagValues): Settings {
  return Object.fromEntries(Object.entries(lifecycleFlags).map(([key, flag]) => [key, flags.get(flag)])) as Settings;
}
