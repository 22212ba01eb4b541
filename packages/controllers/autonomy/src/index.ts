export { endpointResync } from './endpoint-resync.ts';
export { endpointSliceWebhook, endpointsWebhook } from './endpoint-webhooks.ts';
export { podBinding } from './pod-binding.ts';
export { podWebhook } from './pod-webhook.ts';
