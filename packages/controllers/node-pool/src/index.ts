export { nodeWebhook } from './admission/node-webhook.ts';
export { nodePoolWebhook } from './admission/pool-webhook.ts';
export { nodePoolConversion } from './conversion.ts';
