export { budgetOf, type Budget } from './budget.ts';
export { daemonPodUpdater } from './controller.ts';
export { planRollout, type RolloutPlan } from './plan.ts';
export { problemOf, type Problem } from './problems.ts';
export { surveyNodes, type Fleet, type NodeState, type NodeVerdict } from './survey.ts';
export type { Policy } from './policy.ts';
export { acceptFailures } from './rules/failures.ts';
export { STANDINGS, type NodeStanding, type Standing } from './rules/standing.ts';
export { formatState, storedState, type RolloutState } from './rules/state.ts';
