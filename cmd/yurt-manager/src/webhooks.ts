import type { Webhook } from '@yurt/admission';
import { endpointSliceWebhook, endpointsWebhook, podWebhook } from '@yurt/autonomy';
import { daemonSetWebhook } from '@yurt/daemon-pod-updater';
import { nodePoolWebhook, nodeWebhook } from '@yurt/node-pool';
import { yurtAppSetWebhook } from '@yurt/yurt-app-set';
import { yurtStaticSetWebhook } from '@yurt/yurt-static-set';

/** The webhooks that this manager serves. Their help, permissions and chart entries follow from this list. */
export const webhooks: readonly Webhook[] = [
  podWebhook,
  endpointsWebhook,
  endpointSliceWebhook,
  nodeWebhook,
  nodePoolWebhook,
  daemonSetWebhook,
  yurtAppSetWebhook,
  yurtStaticSetWebhook,
];
