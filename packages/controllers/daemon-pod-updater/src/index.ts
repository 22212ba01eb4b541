export { budgetOf, type Budget } from './budget.ts';
export { daemonPodUpdater } from './controller.ts';
export { planRollout, type RolloutPlan } from './plan.ts';
export { problemOf, type Problem } from './problems.ts';
export { surveyNodes, type Fleet, type NodeState, type NodeVerdict } from './survey.ts';
