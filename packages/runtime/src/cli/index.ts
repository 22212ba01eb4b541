export * from './arguments.ts';
export * from './checks.ts';
export * from './common-flags.ts';
export * from './help.ts';
export * from './hint.ts';
export * from './process.ts';
