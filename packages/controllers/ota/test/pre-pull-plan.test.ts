import { expect, it } from 'vitest';
import { planPrePull } from '../src/pre-pull-plan.ts';
import { PullPods } from '../src/pull-views.ts';
import { condition, podWith, TERMINATING } from './literals.ts';

const asked = (reason, metadata?) =>
  podWith(
    [{ ...condition('yurt-manager/PrePulled', 'False', 'v2', reason), lastTransitionTime: '2030-01-01T00:00:00Z' }],
    metadata,
  );
const daemonSet = { metadata: { uid: 'owner-uid' }, spec: { template: { spec: { containers: [] } } } };
const job = { metadata: { name: 'pull', ownerReferences: [{ kind: 'Pod', uid: 'pod-uid' }] } };
const stopped = { ...job, status: { conditions: [{ type: 'FailureTarget', status: 'True' }] } };
const holding = (...containerStatuses) => ({
  job,
  jobPods: [PullPods.subset({ metadata: {}, status: { containerStatuses } })],
});
const waiting = (reason, imageID = '') => ({ imageID, state: { waiting: { reason, message: 'no such tag' } } });
const START = { kind: 'start', job: expect.anything() };
const answer = (phase, discard?, cause?) => ({ kind: 'answer', answer: phase && { phase, cause }, discard });

it.each([
  ['starts a Job', {}, START],
  ['starts another for a retry', { pod: asked('Retrying') }, START],
  ['leaves retries to the updater', { pod: asked('PullFailed') }, { kind: 'none' }],
  ['pulls nothing for a pod that is going', { pod: asked('Pulling', TERMINATING) }, { kind: 'none' }],
  ['waits for the version to be known', { version: undefined }, { kind: 'wait' }],
  ["waits out a former pod's Job", { job: { metadata: {}, status: { succeeded: 1 } } }, { kind: 'wait' }],
  ['lets a download run', holding(waiting('ContainerCreating')), { kind: 'none' }],
  ['reports success', { job: { ...job, status: { succeeded: 1 } } }, answer('done')],
  ['counts an image that cannot run as pulled', holding(waiting('CrashLoopBackOff', 'sha')), answer('done')],
  [
    'fails at the first image that cannot be had',
    holding({ imageID: 'sha' }, waiting('ErrImagePull')),
    answer('failed', job, 'ErrImagePull: no such tag'),
  ],
  ['fails when the Job runs out of time', { job: stopped }, answer('failed', stopped, 'the Job pull gave up')],
  ['clears away the Job of a failure', { pod: asked('PullFailed'), job }, answer(undefined, job)],
  ['withdraws the request for a former template', { version: 'v3', job }, answer('withdrawn', job)],
])('%s', (_, facts, step) => {
  expect(planPrePull({ pod: asked('Pulling'), daemonSet, version: 'v2', jobPods: [], ...facts })).toEqual(step);
});
