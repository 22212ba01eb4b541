import { z } from 'zod';

export const int32 = z.int().meta({ format: 'int32' });
export const time = z.string().meta({ format: 'date-time' });
export const stringMap = z.record(z.string(), z.string().optional());

export const taint = z.object({
  key: z.string().describe('Key of the taint.'),
  value: z.string().optional().describe('Value of the taint.'),
  effect: z.string().describe('NoSchedule, PreferNoSchedule or NoExecute.'),
  timeAdded: time.optional().describe('When a NoExecute taint was added.'),
});

export const labelSelector = z
  .object({
    matchLabels: stringMap.optional().describe('Labels that must all be present with these values.'),
    matchExpressions: z
      .array(
        z.object({
          key: z.string().describe('The label that is tested.'),
          operator: z.string().describe('In, NotIn, Exists or DoesNotExist.'),
          values: z.array(z.string()).optional().meta({
            description: 'Required for In and NotIn, and empty otherwise.',
            'x-kubernetes-list-type': 'atomic',
          }),
        }),
      )
      .optional()
      .meta({ description: 'Requirements that must all hold.', 'x-kubernetes-list-type': 'atomic' }),
  })
  .meta({ 'x-kubernetes-map-type': 'atomic' });
