import { defineWebhook, forbidden, invalid, isAllowed } from '@yurt/admission';
import type { AdmissionRequest, WebhookContext } from '@yurt/admission';
import { YurtAppSets, type YurtAppSet } from '@yurt/apis';
import { Deployments, StatefulSets, SubjectAccessReviews } from '@yurt/kube';
import { allow } from '@yurt/runtime';
import { CARRIED_ANNOTATION } from '../conversion-annotation.ts';
import { CONTROLLER_NAME } from '../names.ts';
import { kindOf, tweaksOf, type WorkloadKind } from '../render/template.ts';
import { sameSpec, sameWorkload, withDefaults } from './defaults.ts';
import { dryRun, RESOURCES } from './dry-run.ts';
import { fieldErrors, warningsOf } from './rules.ts';
import { runTrials } from './trials.ts';
import { quotesServer, verdictOf } from './verdict.ts';

/** Together well within the time for a verdict. */
const TRIALS_TIMEOUT_MS = 5000;
const REVIEW_TIMEOUT_MS = 2000;

export const yurtAppSetWebhook = defineWebhook({
  name: 'yurtappset',
  summary: 'Puts YurtAppSets into normal form, and has the API server check the workloads that they would yield.',
  controller: CONTROLLER_NAME,
  resource: YurtAppSets,
  failurePolicy: 'Fail',
  // RBAC has no verb for a dry run.
  rbac: [allow(Deployments, ['create']), allow(StatefulSets, ['create']), allow(SubjectAccessReviews, ['create'])],
  mutating: {
    name: 'myurtappset.kb.io',
    operations: ['CREATE', 'UPDATE'],
    handle: ({ object, oldObject }, { warn }) => withDefaults(object, oldObject, warn),
  },
  validating: {
    name: 'vyurtappset.kb.io',
    operations: ['CREATE', 'UPDATE'],
    async handle(request, context) {
      const { object: set, oldObject: old } = request;
      if (old && sameSpec(set.spec, old.spec)) return;
      refuseUnseenChange(request);
      const [kind, errors] = [kindOf(set), fieldErrors(set, old)];
      if (!kind || errors.length > 0) throw invalid(YurtAppSets, set, errors);
      if (old && sameWorkload(set.spec, old.spec)) return;
      warningsOf(kind, set, old).forEach(context.warn);
      await checkWorkloads(kind, request, context);
    },
  },
});

/** Through v1alpha1 the generation follows only that version's fields, and the controller relies on it. */
function refuseUnseenChange({ object, oldObject, requestVersion }: AdmissionRequest<YurtAppSet>): void {
  if (requestVersion !== 'v1alpha1' || object.metadata.generation !== oldObject?.metadata.generation) return;
  const field = `metadata.annotations[${CARRIED_ANNOTATION}]`;
  const message = 'must be kept as it was read; change the fields in it through v1beta1';
  throw invalid(YurtAppSets, object, [{ field, reason: 'FieldValueForbidden', message }]);
}

async function checkWorkloads(
  kind: WorkloadKind,
  { object: set, oldObject: old, user }: AdmissionRequest<YurtAppSet>,
  { client, signal, warn }: WebhookContext,
): Promise<void> {
  const done = new AbortController();
  const timer = setTimeout(() => done.abort(new Error(`no ${kind} could be tried in time`)), TRIALS_TIMEOUT_MS);
  const timeUp = AbortSignal.any([signal, done.signal]);
  const hurried = client.with({ signal: timeUp });
  const report = await runTrials({ set, old, timeUp, dryRun: (workload) => dryRun(hurried, kind, workload) }).finally(
    () => {
      clearTimeout(timer);
      done.abort();
    },
  );

  const { group, plural: resource } = RESOURCES[kind];
  const creation = { verb: 'create', group, resource, namespace: set.metadata.namespace };
  const mayQuote =
    quotesServer(report) &&
    (await isAllowed(client.with({ timeoutMs: REVIEW_TIMEOUT_MS }), user, creation).catch(() => false));
  const { errors, warnings } = verdictOf(report, tweaksOf(set).length, mayQuote);
  warnings.forEach(warn);
  if (errors.length > 0) throw forbidden(YurtAppSets, set, errors);
}
