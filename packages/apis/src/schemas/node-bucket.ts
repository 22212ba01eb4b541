import { z } from 'zod';
import { int32 } from './common.ts';

export const nodeBucketV1alpha1 = z
  .object({
    numNodes: int32.describe('How many nodes this bucket lists.'),
    nodes: z
      .array(z.object({ name: z.string().optional().describe('Name of the Node.') }))
      .describe('Members of the pool, ready or not, in no particular order.'),
  })
  .describe(
    "A slice of a NodePool's member list, so that a change sends little to each YurtHub. The manager writes these.",
  );
