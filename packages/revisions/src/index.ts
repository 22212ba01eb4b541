export * from './history.ts';
export * from './numbering.ts';
export * from './templates.ts';
