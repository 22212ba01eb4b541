import { NodePools, YurtAppSets, type YurtAppSet } from '@yurt/apis';
import { ControllerRevisions, Deployments, isTerminating, keyOf, StatefulSets } from '@yurt/kube';
import { allow, defineController, workersFlag } from '@yurt/runtime';
import { Memory } from './memory.ts';
import { CONTROLLER_NAME } from './names.ts';
import { reconcileSet } from './reconcile.ts';
import { changedBeyondStatus, watches } from './triggers.ts';

export const yurtAppSet = defineController({
  name: CONTROLLER_NAME,
  aliases: ['yurtappset'],
  summary: 'Keeps a Deployment or StatefulSet in each pool that a YurtAppSet selects',
  workers: workersFlag('yurtappset', 3),
  rbac: [
    allow(YurtAppSets, ['get']),
    allow(YurtAppSets, ['patch'], { subresource: 'status' }),
    // For `blockOwnerDeletion`, where owner-reference permissions are enforced.
    allow(YurtAppSets, ['update'], { subresource: 'finalizers' }),
    allow(NodePools, ['get']),
    allow(ControllerRevisions, ['get', 'create', 'patch', 'delete']),
    allow(Deployments, ['get', 'create', 'update', 'patch', 'delete']),
    allow(StatefulSets, ['get', 'create', 'update', 'patch', 'delete']),
  ],

  for: YurtAppSets,
  when: changedBeyondStatus,
  watches,

  state: () => new Map<string, Memory>(),
  async reconcile(set: YurtAppSet, context) {
    if (isTerminating(set)) return;
    const known = context.state.get(keyOf(set));
    const memory = known?.uid === set.metadata.uid ? known : new Memory(set.metadata.uid);
    context.state.set(keyOf(set), memory);
    return reconcileSet({ ...context, set, memory });
  },
  gone(set, { state }) {
    state.delete(keyOf(set));
  },
});
