import { z } from 'zod';

export const int32 = z.int().meta({ format: 'int32' });
export const int64 = z.int().meta({ format: 'int64' });
export const time = z.string().meta({ format: 'date-time' });
export const stringMap = z.record(z.string(), z.string().optional());

/** One of Kubernetes' own types. The API server stores it as given, and the webhooks check it. */
export function embedded<T>(description: string): z.ZodType<T> {
  return (z.unknown() as z.ZodType<T>).meta({ description, 'x-kubernetes-preserve-unknown-fields': true });
}

export const conditions = z.array(
  z.object({
    type: z.string().optional().describe('What the condition is about.'),
    status: z.string().optional().describe('True, False or Unknown.'),
    reason: z.string().optional().describe('The cause, in one word.'),
    message: z.string().optional().describe('The cause, for people.'),
    lastTransitionTime: time.optional().describe('When it last changed.'),
  }),
);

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
