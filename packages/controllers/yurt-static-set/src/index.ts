export { EMPTY_RECORD, RECORD_ANNOTATION } from './record.ts';
export { chooseHash } from './hash.ts';
export { configMapNameOf, HASH_ANNOTATION } from './names.ts';
export { surveyStaticPods, type Mirror, type Survey, type Worker } from './survey.ts';
