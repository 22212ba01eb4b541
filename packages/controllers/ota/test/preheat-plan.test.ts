import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pullJob, pullJobName } from '../src/index.ts';
import { planPreheat } from '../src/preheat-plan.ts';
import { condition, FAILED, offered, owner, podWith, pulled, requested, TERMINATING } from './literals.ts';

const template = {
  spec: {
    containers: [{ name: 'app', image: 'app:2', env: [{ name: 'A', value: 'b' }] }],
    initContainers: [{ name: 'setup', image: 'setup:2' }],
    imagePullSecrets: [{ name: 'registry' }],
    serviceAccountName: 'agent',
  },
};
const PENDING = [offered(), requested()];
const daemonSet = { metadata: { uid: 'owner-uid' }, spec: { template } };
const jobWith = (status, metadata = {}) => ({
  metadata: { name: 'image-pre-pull-agent-x-v2', ownerReferences: [{ kind: 'Pod', uid: 'pod-uid' }], ...metadata },
  status,
});
const GAVE_UP = { conditions: [{ type: 'Failed', status: 'True' }] };
const podHolding = (...ids) => ({ status: { containerStatuses: ids.map((imageID) => ({ imageID })) } });
const plan = (facts) => planPreheat({ pod: podWith(PENDING), daemonSet, version: 'v2', jobPods: [], ...facts });

describe('the Job', () => {
  it("pulls each image on the pod's node, tolerating what the pod does", () => {
    const tolerations = [{ key: 'edge', operator: 'Exists' }];
    const labels = { 'yurt-manager/image-pull': 'true' };
    const pull = { command: ['true'], imagePullPolicy: 'Always' };
    expect(plan({ pod: podWith(PENDING, {}, { tolerations }) }).job).toEqual({
      metadata: {
        name: 'image-pre-pull-agent-x-v2',
        namespace: 'shop',
        labels,
        ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name: 'agent-x', uid: 'pod-uid', blockOwnerDeletion: true }],
      },
      spec: {
        activeDeadlineSeconds: 600,
        backoffLimit: 1,
        ttlSecondsAfterFinished: 30,
        template: {
          metadata: { labels },
          spec: {
            nodeName: 'n1',
            tolerations,
            restartPolicy: 'OnFailure',
            imagePullSecrets: [{ name: 'registry' }],
            serviceAccountName: 'agent',
            automountServiceAccountToken: false,
            containers: [
              { name: 'prepull-app', image: 'app:2', ...pull },
              { name: 'prepull-init-setup', image: 'setup:2', ...pull },
            ],
          },
        },
      },
    });
  });

  it('keeps a name of exactly 63 characters', () => {
    const name = 'a'.repeat(45);
    expect(pullJobName(podWith([], { name }), 'v2')).toBe(`image-pre-pull-${name}-v2`);
  });

  it('has a valid name for each version, however the pod is named', () => {
    const names = fc.array(fc.stringMatching(/^[a-z](-?[a-z]){0,3}$/), { minLength: 1, maxLength: 30, size: 'max' });
    fc.assert(
      fc.property(names, (parts) => {
        const pod = podWith([], { name: parts.join('.') });
        const name = pullJobName(pod, 'v2');
        expect(name).toMatch(/^(?=.{1,63}$)image-pre-pull(-+[a-z\d]+|\.[a-z\d]+)+$/);
        expect(name).not.toBe(pullJobName(pod, 'v3'));
      }),
      { seed: 1 },
    );
  });

  it('cuts container names and keeps them apart', () => {
    const named = (...names) => names.map((name) => ({ name, image: name }));
    const long = 'a'.repeat(62);
    const spec = { containers: named('init-x', 'init-x-2', `${long}1`, `${long}2`), initContainers: named('x') };
    const names = pullJob(podWith([]), { spec }, 'v2').spec.template.spec.containers.map(({ name }) => name);
    expect(new Set(names).size).toBe(5);
    for (const name of names) expect(name).toMatch(/^prepull-[a-z\d-]{0,54}[a-z\d]$/);
  });
});

describe('the plan', () => {
  it.each([
    ['nobody asked', { pod: podWith([offered()]) }],
    ['the request was for an earlier version', { pod: podWith([offered(), requested('v1')]) }],
    ['the pod is current', { pod: podWith([condition('PodNeedUpgrade', 'False', 'v2'), requested()]) }],
    ['the last request failed', { pod: podWith([offered(), FAILED]) }],
    ['the images are there', { pod: podWith([offered(), pulled()]), job: jobWith({ succeeded: 1 }) }],
    ['the pod is terminating', { pod: podWith(PENDING, TERMINATING) }],
    ['the pod is static', { pod: podWith(PENDING, { ownerReferences: [owner('Node')] }) }],
    ['the DaemonSet is being deleted', { daemonSet: { ...daemonSet, metadata: { uid: 'owner-uid', ...TERMINATING } } }],
    ['the Job has lost one pod but tries again', { job: jobWith({ failed: 1 }) }],
    ['one image is still missing', { job: jobWith({}), jobPods: [podHolding('a', '')] }],
    ["the Job's pod has not reported", { job: jobWith({}), jobPods: [podHolding()] }],
  ])('does nothing when %s', (_, facts) => expect(plan(facts)).toEqual({ kind: 'none' }));

  it.each([
    ['the template has moved past the offer', { version: 'v3' }],
    ['the template has no revision yet', { version: undefined }],
    ['the DaemonSet is missing', { daemonSet: undefined }],
    ['another DaemonSet has taken the name', { daemonSet: { ...daemonSet, metadata: { uid: 'other' } } }],
    ['the last Job is still being deleted', { job: jobWith(GAVE_UP, TERMINATING) }],
    ["someone else's Job has the name", { job: jobWith(GAVE_UP, { ownerReferences: [] }) }],
  ])('waits when %s', (_, facts) => expect(plan(facts)).toEqual({ kind: 'wait' }));

  it.each([
    ['the Job has succeeded', { job: jobWith({ succeeded: 1 }) }],
    ['every container has its image', { job: jobWith({}), jobPods: [podHolding('a', 'b')] }],
    ['the Job failed with every image there', { job: jobWith(GAVE_UP), jobPods: [podHolding('a', 'b')] }],
  ])('reports success when %s', (_, facts) => expect(plan(facts).result).toEqual(pulled()));

  it('reports a Job that gave up with no failed pod, and discards it', () => {
    const job = jobWith(GAVE_UP);
    expect(plan({ job })).toEqual({ kind: 'finish', result: FAILED, discard: job });
  });

  it('discards a failed Job that outlived its report', () => {
    const job = jobWith(GAVE_UP);
    expect(plan({ pod: podWith([offered(), FAILED]), job })).toEqual({ kind: 'finish', discard: job });
  });
});
