export { RenderError } from './errors.ts';
export { matchingTweaks, selectPools, selectsPool, tweaksChanged } from './pools.ts';
export { specProblem, specProblems } from './problems.ts';
export { kindOf, templateOf, type WorkloadKind } from './template.ts';
export { buildWorkload, ownerReferenceTo, renderWorkload, type Workload } from './workload.ts';
