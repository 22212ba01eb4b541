export { findCurrentRevision, ownedRevisions, revisionNameOf, workloadOf } from './revisions.ts';
export { yurtAppSet } from './controller.ts';
