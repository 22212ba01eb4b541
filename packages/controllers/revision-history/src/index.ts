export { defineRevisionHistory, revisionHistory, type RevisionHistoryOptions } from './controller.ts';
