import { UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { DaemonSets, Pods } from '@yurt/kube';
import { allow, defineController, integerFlag } from '@yurt/runtime';
import { Memories } from './memories.ts';
import { reconcile } from './reconcile.ts';
import { hasState } from './state-keeper.ts';
import { daemonSetChanged, watches } from './triggers.ts';

export const daemonPodUpdater = defineController({
  name: 'daemon-pod-updater-controller',
  aliases: ['daemonpodupdater'],
  summary: 'Rolls DaemonSets out past offline nodes, or offers each node the upgrade (OTA)',
  workers: integerFlag({
    name: 'concurrent-daemonpod-updater-workers',
    default: '3',
    help: 'How many DaemonSets the pod updater works on at once',
  }),
  rbac: [
    allow(DaemonSets, ['get', 'patch']),
    allow(Pods, ['delete']),
    allow(Pods, ['patch'], { subresource: 'status' }),
  ],

  for: DaemonSets,
  only: (daemonSet) =>
    daemonSet.metadata.annotations?.[UPDATE_STRATEGY_ANNOTATION] !== undefined || hasState(daemonSet),
  when: daemonSetChanged,
  watches,

  state: ({ registry }) => new Memories(registry),
  reconcile,
  gone: (daemonSet, { state }) => state.forget(daemonSet),
});
