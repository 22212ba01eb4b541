export * from './requests.ts';
export { imagePreheat } from './preheat.ts';
export { pullJob, pullJobName } from './pull-job.ts';
