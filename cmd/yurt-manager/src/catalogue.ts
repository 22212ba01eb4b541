import type { Flag } from '@yurt/runtime';
import { controllers } from './controllers.ts';
import { conversions } from './conversions.ts';
import { apiFlags, electionFlags, generalFlags, loggingFlags, servingFlags, webhookFlags } from './flags.ts';
import { unimplemented, type ControllerEntry } from './unimplemented.ts';
import { webhooks } from './webhooks.ts';

export { controllers, conversions, unimplemented, webhooks, type ControllerEntry };

export interface FlagGroup {
  readonly title: string;
  readonly flags: readonly Flag[];
}

const flagsOf = (entries: readonly ControllerEntry[]): Flag[] => entries.flatMap(({ flags }) => flags);

// Controllers can share a flag. It is listed once, and with those that run if any of them has it.
const controllerFlags = new Set(flagsOf(controllers));
const idleFlags = new Set(flagsOf(unimplemented).filter((flag) => !controllerFlags.has(flag)));

/** Every flag, once, in the order of `--help`. */
export const flagGroups: readonly FlagGroup[] = [
  { title: 'General', flags: Object.values(generalFlags) },
  { title: 'API server', flags: Object.values(apiFlags) },
  { title: 'Health and metrics', flags: Object.values(servingFlags) },
  { title: 'Leader election', flags: Object.values(electionFlags) },
  { title: 'Logging', flags: Object.values(loggingFlags) },
  { title: 'Controller settings', flags: [...controllerFlags] },
  { title: 'Webhooks', flags: Object.values(webhookFlags) },
  { title: 'Settings of controllers that are not implemented (checked, without effect)', flags: [...idleFlags] },
];

export const allFlags: readonly Flag[] = flagGroups.flatMap(({ flags }) => flags);
