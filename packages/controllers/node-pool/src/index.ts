export { nodeWebhook } from './admission/node-webhook.ts';
export { nodePoolWebhook } from './admission/pool-webhook.ts';
export { nodePoolConversion } from './conversion.ts';
export { nodeBucket } from './bucket/controller.ts';
export { nodePool } from './pool/controller.ts';
