export { findCurrentRevision, ownedRevisions, revisionNameOf, workloadOf } from './revisions.ts';
export { yurtAppSet } from './controller.ts';
export { yurtAppSetWebhook } from './admission/webhook.ts';
export { yurtAppSetConversion } from './conversion.ts';
export { SET_LABEL } from './names.ts';
export { belongsTo, claimOn } from './ownership.ts';
export {
  kindOf,
  RenderError,
  renderWorkload,
  selectPools,
  specProblem,
  tweaksChanged,
  type WorkloadKind,
} from './render/index.ts';
export { recordsSpecOf, settledNameOf } from './revisions.ts';
export { poolOf, revisionOf } from './workloads.ts';
