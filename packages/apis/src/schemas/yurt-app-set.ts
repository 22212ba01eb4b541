import type { DeploymentSpec, StatefulSetSpec, TemplateMetadata, Toleration } from '@yurt/kube';
import { z } from 'zod';
import { conditions, embedded, int32, int64, labelSelector } from './common.ts';

const DESCRIPTION = 'Runs one Deployment or StatefulSet in each of a set of NodePools.';

const metadata = embedded<TemplateMetadata>('Labels and annotations for each workload.').optional();

const workloadTemplate = z
  .object({
    deploymentTemplate: z
      .object({ metadata, spec: embedded<DeploymentSpec>('As in a Deployment: see kubectl explain deployment.spec.') })
      .optional()
      .describe('Gives each pool a Deployment.'),
    statefulSetTemplate: z
      .object({
        metadata,
        spec: embedded<StatefulSetSpec>('As in a StatefulSet: see kubectl explain statefulset.spec.'),
      })
      .optional()
      .describe('Gives each pool a StatefulSet.'),
  })
  .describe('What each pool gets. Exactly one of the two templates is set, and the kind cannot be changed.');

const revisionHistoryLimit = int32
  .optional()
  .describe('How many revisions are kept, the current one included. The default is 10.');

const commonStatus = {
  observedGeneration: int64.optional().describe('The generation that this status is about.'),
  collisionCount: int32.optional().describe("How often a revision's name was taken. It goes into the next name."),
  currentRevision: z.string().describe('Name of the ControllerRevision that holds the present workload.'),
  conditions: conditions.optional().describe('PoolFound, AppDispatched, AppUpdated, AppDeleted and AppReady.'),
};

const tweaks = z.object({
  replicas: int32.optional().describe("Replaces the template's replicas."),
  containerImages: z
    .array(
      z.object({
        name: z.string().describe('Name of a container or init container.'),
        targetImage: z.string().describe('The image that it runs in these pools.'),
      }),
    )
    .optional()
    .describe("Replace the template's images."),
  patches: z
    .array(
      z.object({
        operation: z
          .enum(['add', 'remove', 'replace'])
          .describe('As in JSON Patch, but a value is merged into what is there.'),
        path: z.string().describe('A JSON Pointer into the workload, such as /spec/template/spec/hostNetwork.'),
        value: embedded<unknown>("Any JSON. {{nodepool-name}} in it becomes the pool's name.").optional(),
      }),
    )
    .optional()
    .describe('Applied last, after the replicas and images of every matching entry.'),
});

export const yurtAppSetV1beta1 = z
  .object({
    spec: z
      .object({
        pools: z
          .array(z.string())
          .optional()
          .describe('NodePools to run in, by name. One that does not exist is passed over.'),
        nodepoolSelector: labelSelector
          .optional()
          .describe('More NodePools to run in, by label. An empty selector matches all.'),
        revisionHistoryLimit,
        workload: z
          .object({
            workloadTemplate,
            workloadTweaks: z
              .array(
                z.object({
                  pools: z.array(z.string()).optional().describe('The pools that this entry is for, by name.'),
                  nodepoolSelector: labelSelector.optional().describe('More pools that this entry is for, by label.'),
                  tweaks: tweaks.describe('What differs in those pools.'),
                }),
              )
              .optional()
              .describe('Differences between pools, applied in order.'),
          })
          .describe(
            'The template and its tweaks. Any change here makes a revision, which restarts the pods of every pool.',
          ),
      })
      .optional()
      .describe('What to run, and where.'),
    status: z
      .object({
        ...commonStatus,
        totalWorkloads: int32.describe('How many workloads the set owns.'),
        readyWorkloads: int32.describe('How many of them have replicas, all ready.'),
        updatedWorkloads: int32.optional().describe('How many of them run only the current revision.'),
      })
      .optional()
      .describe('What the manager last saw of the workloads.'),
  })
  .describe(DESCRIPTION);

const requirements = z
  .array(
    z.object({
      key: z.string().describe('The label or field that is tested.'),
      operator: z.string().describe('In, NotIn, Exists, DoesNotExist, Gt or Lt.'),
      values: z.array(z.string()).optional().describe('What it is compared with.'),
    }),
  )
  .optional();

const toleration: z.ZodType<Toleration> = z.object({
  key: z.string().optional().describe('Key of the taint.'),
  operator: z.string().optional().describe('Equal or Exists.'),
  value: z.string().optional().describe('Value of the taint.'),
  effect: z.string().optional().describe('Effect of the taint.'),
  tolerationSeconds: int64.optional().describe('How long a NoExecute taint is borne.'),
});

const legacyPool = z.object({
  name: z.string().describe('A name for this entry. It is not stored, and reads as the name of the pool.'),
  nodeSelectorTerm: z
    .object({
      matchExpressions: requirements.describe('The values of the first item name the NodePools.'),
      matchFields: requirements.describe('Has no effect, and is not stored.'),
    })
    .meta({ 'x-kubernetes-map-type': 'atomic' })
    .optional()
    .describe('Selects the NodePools.'),
  replicas: int32.describe('Replicas in each of those pools.'),
  tolerations: z.array(toleration).optional().describe('Has no effect, and is not stored.'),
  patch: z
    .object({})
    .meta({ 'x-kubernetes-preserve-unknown-fields': true })
    .optional()
    .describe('Has no effect, and is not stored.'),
});

export const yurtAppSetV1alpha1 = z
  .object({
    spec: z
      .object({
        selector: labelSelector.describe("The template's selector. It is not stored apart from it."),
        workloadTemplate: workloadTemplate.optional(),
        topology: z
          .object({ pools: z.array(legacyPool).optional().describe('One entry for each named pool.') })
          .optional()
          .describe(
            'Where to run. The pool selector and tweaks of v1beta1 travel in the annotation yurt-manager/v1beta1-fields, which a write must keep.',
          ),
        revisionHistoryLimit,
      })
      .optional()
      .describe('What to run, and where.'),
    status: z
      .object({
        ...commonStatus,
        templateType: z.string().describe('Deployment or StatefulSet.'),
        replicas: int32.describe("The number of workloads times the template's replicas."),
        readyReplicas: int32.optional().describe("The number of ready workloads times the template's replicas."),
        poolReplicas: z.record(z.string(), int32).optional().describe("The template's replicas, for each named pool."),
        overriderRef: z.string().optional().describe('Never set.'),
        workloadSummary: z
          .array(
            z.object({
              workloadName: z.string().describe('Name of the workload.'),
              availableCondition: z.string().describe('Whether it is available.'),
              replicas: int32.describe('Its replicas.'),
              readyReplicas: int32.describe('Its ready replicas.'),
            }),
          )
          .optional()
          .describe('Read from old objects, and never written.'),
      })
      .optional()
      .describe('What the manager last saw of the workloads.'),
  })
  .describe(DESCRIPTION);
