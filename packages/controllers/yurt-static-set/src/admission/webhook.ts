import { defineWebhook, invalid, Refusal } from '@yurt/admission';
import { YurtStaticSets } from '@yurt/apis';
import { MalformedError, sameContent } from '@yurt/normal-form';
import { allow } from '@yurt/runtime';
import { templateOf } from '../template.ts';
import { PodTemplates, templateErrors } from './dry-run.ts';
import { leavesSpec, mutate } from './mutation.ts';
import { settingErrors } from './rules.ts';

export const yurtStaticSetWebhook = defineWebhook({
  name: 'yurtstaticset',
  summary: 'Fills in YurtStaticSets, and has the API server check their templates',
  controller: 'yurt-static-set-controller',
  resource: YurtStaticSets,
  failurePolicy: 'Fail',
  // Only ever a dry run, for which RBAC has no verb.
  rbac: [allow(PodTemplates, ['create'])],
  mutating: {
    name: 'mutate.apps.v1alpha1.yurtstaticset.openyurt.io',
    operations: ['CREATE', 'UPDATE'],
    handle({ object, oldObject }, { warn }) {
      const { set, unknownFields } = refusingMalformed(() => mutate(object, oldObject));
      for (const field of unknownFields) warn(`unknown field ${JSON.stringify(`spec.template.${field}`)} is dropped`);
      return set;
    },
  },
  validating: {
    name: 'validate.apps.v1alpha1.yurtstaticset.openyurt.io',
    operations: ['CREATE', 'UPDATE'],
    async handle({ object: set, oldObject: stored }, context) {
      if (leavesSpec(set, stored)) return;
      const errors = settingErrors(set, { isNew: !stored });
      // Whatever the stored template is like, its rollout can be paused.
      if (!stored || !sameContent('PodTemplate', set.spec?.template, stored.spec?.template)) {
        const template = refusingMalformed(() => templateOf(set));
        errors.push(...(await templateErrors(template, set.metadata.namespace, context)));
      }
      if (errors.length > 0) throw invalid(YurtStaticSets, set, errors);
    },
  },
});

function refusingMalformed<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof MalformedError)) throw error;
    throw new Refusal(400, 'BadRequest', `spec.template is malformed: ${error.message}`);
  }
}
