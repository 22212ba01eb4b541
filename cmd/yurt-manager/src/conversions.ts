import type { Conversion } from '@yurt/admission';
import { nodePoolConversion } from '@yurt/node-pool';
import { yurtAppSetConversion } from '@yurt/yurt-app-set';

/** The kinds that this manager converts, whichever controllers are on. Its rights on CRDs follow from this list. */
export const conversions: readonly Conversion[] = [nodePoolConversion, yurtAppSetConversion];
