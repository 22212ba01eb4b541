export { MalformedError, normalize, sameContent, type Normalized } from './normalize.ts';
export { roundUpToMilli } from './quantity.ts';
export type { Shape } from './shapes.ts';
