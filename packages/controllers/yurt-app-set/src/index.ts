export { findCurrentRevision, ownedRevisions, revisionNameOf, workloadOf } from './revisions.ts';
