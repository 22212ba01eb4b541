import { Endpoints } from '@yurt/kube';
import { allow, defineController, workersFlag } from '@yurt/runtime';
import { allowLedger, entryOf, Ledger } from './ledger.ts';
import { CachedServices, topologyChanged } from './services.ts';
import { touch } from './touch.ts';

const LEDGER = 'yurt-manager-topology-endpoints';

export const serviceTopologyEndpoints = defineController({
  name: 'service-topology-endpoints-controller',
  aliases: ['servicetopologyendpoints'],
  summary: "Sends a Service's Endpoints through YurtHub again when its topology changes",
  workers: workersFlag('endpoints', 3),
  for: CachedServices,
  when: topologyChanged,
  rbac: [allow(Endpoints, ['get', 'patch']), ...allowLedger(LEDGER)],
  state: (environment) => new Ledger(LEDGER, environment),

  reconcile: (service, { client, state: ledger }) =>
    ledger.catchUp(client, entryOf(service), service.topology, async () => {
      const endpoints = await client.find(Endpoints, service);
      if (endpoints) await touch(client, Endpoints, [endpoints]);
    }),

  gone: (service, { client, state: ledger }) => ledger.catchUp(client, entryOf(service), ''),
});
