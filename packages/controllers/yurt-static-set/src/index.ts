export { EMPTY_RECORD, RECORD_ANNOTATION } from './record.ts';
