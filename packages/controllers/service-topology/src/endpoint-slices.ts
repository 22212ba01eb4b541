import { NodeBuckets, NodePools } from '@yurt/apis';
import { EndpointSlices, keyOf, type KubeClient, type ObjectRef } from '@yurt/kube';
import { allow, attemptAll, defineController, watch, workersFlag, type Context, type Requeue } from '@yurt/runtime';
import { allowLedger, entryOf, Ledger } from './ledger.ts';
import { extendBatch, membersChanged, membershipOf, type Batch } from './membership.ts';
import { CachedServices, isPoolScoped, topologyChanged } from './services.ts';
import { touch } from './touch.ts';

const LEDGER = 'yurt-manager-topology-endpointslices';
/** A key in the queue and the ledger. It has no namespace, so it is no Service's. */
const MEMBERSHIP = 'pool-membership';

interface State {
  readonly ledger: Ledger;
  batch?: Batch;
  /** The Services that the batch is done with, so that one that keeps failing does not cost the others more writes. */
  readonly served: Set<string>;
}

export const serviceTopologyEndpointSlices = defineController({
  name: 'service-topology-endpointslice-controller',
  aliases: ['servicetopologyendpointslices'],
  summary: "Sends a Service's EndpointSlices through YurtHub again when its topology or a pool's members change",
  workers: workersFlag('endpointslice', 3),
  for: CachedServices,
  when: topologyChanged,
  watches: [
    watch(NodePools, () => MEMBERSHIP, { when: membersChanged, optional: true }),
    watch(NodeBuckets, () => MEMBERSHIP, { when: membersChanged, optional: true }),
    // For a start at which the last pool is already gone.
    watch(CachedServices, (service) => (isPoolScoped(service) ? MEMBERSHIP : undefined), { when: () => false }),
  ],
  rbac: [allow(EndpointSlices, ['list', 'patch']), ...allowLedger(LEDGER)],
  state: (environment): State => ({ ledger: new Ledger(LEDGER, environment), served: new Set() }),

  reconcile: (service, { client, state }) =>
    state.ledger.catchUp(client, entryOf(service), service.topology, () => touchSlices(client, service)),

  gone: (object, context) =>
    keyOf(object) === MEMBERSHIP
      ? signalMembership(context)
      : context.state.ledger.catchUp(context.client, entryOf(object), ''),
});

// Slices change far more often than they are touched, so they are read when needed rather than cached.
async function touchSlices(client: KubeClient, { metadata: { name, namespace } }: ObjectRef): Promise<void> {
  const slices = await client.list(EndpointSlices, { namespace, labelSelector: `kubernetes.io/service-name=${name}` });
  await touch(client, EndpointSlices, slices);
}

async function signalMembership({ cache, client, state }: Context<State>): Promise<Requeue | void> {
  const { ledger, served } = state;
  const membership = membershipOf([...cache.of(NodePools).values(), ...cache.of(NodeBuckets).values()]);
  if (!state.batch && !(await ledger.isBehind(client, MEMBERSHIP, membership))) return;

  const now = performance.now();
  const batch = extendBatch(state.batch, membership, now);
  if (batch !== state.batch) served.clear();
  state.batch = batch;
  if (now < batch.dueAt) return { afterMs: batch.dueAt - now };
  // Should this round fail, the next change is batched afresh.
  state.batch = { ...batch, openedAt: undefined };

  // Even if the members are back to what they were: a slice may have passed in between.
  const waiting = [...cache.of(CachedServices).values()].filter(
    (each) => isPoolScoped(each) && !served.has(keyOf(each)),
  );
  await attemptAll(waiting.map((service) => () => touchSlices(client, service).then(() => served.add(keyOf(service)))));
  await ledger.catchUp(client, MEMBERSHIP, membership);
  state.batch = undefined;
}
