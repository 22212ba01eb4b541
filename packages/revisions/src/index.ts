export * from './history.ts';
export * from './templates.ts';
