export * from './webhook.ts';
export { WebhookServer, type WebhookServerOptions } from './server.ts';
export * from './configuration/names.ts';
export * from './configuration/upkeep.ts';
