export { EMPTY_RECORD, RECORD_ANNOTATION } from './record.ts';
export { chooseHash } from './hash.ts';
export { configMapNameOf, HASH_ANNOTATION } from './names.ts';
export { surveyStaticPods, type Mirror, type Survey, type Worker } from './survey.ts';
export { yurtStaticSet } from './controller.ts';
export { nodeServantImageFlag } from './flags.ts';
export { problemOf } from './problems.ts';
export { isOta, roundSizeOf } from './strategy.ts';
export { yurtStaticSetWebhook } from './admission/webhook.ts';
