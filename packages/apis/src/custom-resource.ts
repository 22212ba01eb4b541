import type { Stored } from '@yurt/kube';
import type { z } from 'zod';

export const APPS_GROUP = 'apps.openyurt.io';

/** The stored object that a schema describes. Schemas are imported as types only, so no executable carries zod. */
export type CustomResource<Schema extends z.ZodType> = Stored<z.infer<Schema> & { apiVersion?: string; kind?: string }>;
