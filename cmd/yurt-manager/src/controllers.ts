import { endpointResync, podBinding } from '@yurt/autonomy';
import { daemonPodUpdater } from '@yurt/daemon-pod-updater';
import { nodeLifecycle } from '@yurt/node-lifecycle';
import { imagePreheat } from '@yurt/ota';
import { revisionHistory } from '@yurt/revision-history';
import type { Controller } from '@yurt/runtime';

/** The controllers that this manager runs. Their flags, help and permissions follow from this list. */
export const controllers: readonly Controller[] = [
  daemonPodUpdater,
  endpointResync,
  imagePreheat,
  nodeLifecycle,
  podBinding,
  revisionHistory,
];
