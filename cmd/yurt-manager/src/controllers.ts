import { endpointResync, podBinding } from '@yurt/autonomy';
import { daemonPodUpdater } from '@yurt/daemon-pod-updater';
import { csrApprover, hubLeader, hubLeaderConfig, hubLeaderRbac } from '@yurt/hub';
import { nodeLifecycle } from '@yurt/node-lifecycle';
import { nodeBucket, nodePool } from '@yurt/node-pool';
import { imagePreheat } from '@yurt/ota';
import { revisionHistory } from '@yurt/revision-history';
import type { Controller } from '@yurt/runtime';
import { serviceTopologyEndpoints, serviceTopologyEndpointSlices } from '@yurt/service-topology';
import { yurtAppSet } from '@yurt/yurt-app-set';
import { yurtStaticSet } from '@yurt/yurt-static-set';

/** The controllers that this manager runs. Their flags, help and permissions follow from this list. */
export const controllers: readonly Controller[] = [
  csrApprover,
  daemonPodUpdater,
  endpointResync,
  hubLeader,
  hubLeaderConfig,
  hubLeaderRbac,
  imagePreheat,
  nodeBucket,
  nodeLifecycle,
  nodePool,
  podBinding,
  revisionHistory,
  serviceTopologyEndpoints,
  serviceTopologyEndpointSlices,
  yurtAppSet,
  yurtStaticSet,
];
