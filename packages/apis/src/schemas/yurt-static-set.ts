import type { PodTemplate } from '@yurt/kube';
import { z } from 'zod';
import { embedded, int32, int64 } from './common.ts';

export const yurtStaticSetV1alpha1 = z
  .object({
    spec: z
      .object({
        staticPodManifest: z
          .string()
          .optional()
          .describe("Name of the pod's file in the kubelet's manifest folder, without .yaml."),
        template: embedded<PodTemplate>(
          "The pod's metadata and spec. Its name and namespace are the set's.",
        ).optional(),
        upgradeStrategy: z
          .object({
            type: z
              .string()
              .optional()
              .describe('AdvancedRollingUpdate (the default), or OTA to let each node choose when.'),
            maxUnavailable: (z.unknown() as z.ZodType<number | string>)
              .meta({ 'x-kubernetes-int-or-string': true })
              .optional()
              .describe(
                'How many nodes are updated in one round: a number or a percentage. The default is 10%, and 0 pauses.',
              ),
          })
          .optional()
          .describe('How the nodes get a new template.'),
        revisionHistoryLimit: int32.optional().describe('Has no effect: no history is kept.'),
      })
      .optional()
      .describe('The static pod, and how it is updated.'),
    status: z
      .object({
        totalNumber: int32.describe('How many nodes run the pod or are being updated.'),
        readyNumber: int32.describe('How many of the pods are ready.'),
        upgradedNumber: int32.describe('How many of the pods run the present template.'),
        observedGeneration: int64.optional().describe('The generation that this status is about.'),
      })
      .optional()
      .describe('What the manager last saw of the pods.'),
  })
  .describe('Updates a static pod on the nodes that already run it.');
