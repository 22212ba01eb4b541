export * from './webhook.ts';
export * from './conversion.ts';
export { WebhookServer, type WebhookServerOptions } from './server.ts';
export * from './configuration/names.ts';
export * from './configuration/upkeep.ts';
export * from './field-errors.ts';
export * as shapes from './shapes.ts';
export * from './access.ts';
