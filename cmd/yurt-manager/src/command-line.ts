import type { TokenBucketOptions } from '@yurt/kube';
import { parseListenAddress, type Controller, type FlagValues, type ListenAddress } from '@yurt/runtime';
import { nearestHint, parseArguments, UsageError } from '@yurt/runtime/cli';
import { allFlags, controllers, unimplemented, webhooks } from './catalogue.ts';
import { electionProblems, electionSettings, type ElectionSettings } from './election-settings.ts';
import { apiFlags, generalFlags, INDEPENDENT_WEBHOOKS, servingFlags, webhookFlags } from './flags.ts';
import { selectControllers, type Selection } from './selection.ts';
import {
  selectWebhooks,
  variableProblems,
  webhookSettings,
  type Environment,
  type WebhookSettings,
} from './webhook-settings.ts';

export interface Warning {
  readonly message: string;
  readonly fields?: Readonly<Record<string, unknown>>;
}

/** What a valid command line asks for. */
export interface Settings {
  readonly flags: FlagValues;
  readonly controllers: readonly Controller[];
  readonly webhooks: WebhookSettings;
  /** For each client. */
  readonly rateLimit: TokenBucketOptions;
  /** Each of these three is absent when it is turned off. */
  readonly metricsAddress?: ListenAddress;
  readonly healthAddress?: ListenAddress;
  readonly election?: ElectionSettings;
  readonly warnings: readonly Warning[];
}

export type Command =
  | { readonly kind: 'help' }
  | { readonly kind: 'version' }
  | { readonly kind: 'run'; readonly settings: Settings };

/** Touches nothing outside. Throws a `UsageError` that holds every bad value. */
export function readCommandLine(args: readonly string[], environment: Environment = {}): Command {
  const flags = parseArguments(args, allFlags);
  for (const kind of ['help', 'version'] as const) {
    if (flags.areValid(generalFlags[kind]) && flags.get(generalFlags[kind])) return { kind };
  }

  const items = flags.areValid(generalFlags.controllers) ? flags.get(generalFlags.controllers) : [];
  const selection = selectControllers(items, controllers, unimplemented);
  const problems = [
    ...flags.problems(allFlags),
    ...selection.problems.map((problem) => `--${generalFlags.controllers.name}: ${problem}`),
    ...electionProblems(flags),
    ...variableProblems(environment),
  ];
  if (problems.length > 0) throw new UsageError(...problems);

  const enabledWebhooks = selectWebhooks(webhooks, selection.enabled, flags.get(webhookFlags.disabled));
  const [qps, burst] = [flags.get(apiFlags.qps), flags.get(apiFlags.burst)];
  return {
    kind: 'run',
    settings: {
      flags,
      controllers: selection.enabled,
      webhooks: webhookSettings(enabledWebhooks, flags, environment),
      rateLimit: { perSecond: qps > 0 ? qps : 20, burst: burst > 0 ? burst : 30 },
      metricsAddress: parseListenAddress(flags.get(servingFlags.metrics) || ':8080'),
      healthAddress: parseListenAddress(flags.get(servingFlags.health)),
      election: electionSettings(flags),
      warnings: warningsOf(flags, selection),
    },
  };
}

function warningsOf(flags: FlagValues, { enabled, skipped }: Selection<Controller>): Warning[] {
  const warnings: Warning[] = [];
  if (enabled.length === 0) warnings.push({ message: '--controllers turns on no controller; add * or a name' });
  if (skipped.length > 0) {
    warnings.push({ message: 'skipping controllers that are not implemented', fields: { controllers: skipped } });
  }
  for (const name of flags.get(webhookFlags.disabled)) {
    if (name === '*' || INDEPENDENT_WEBHOOKS.includes(name)) continue;
    const hint = nearestHint(name, INDEPENDENT_WEBHOOKS);
    warnings.push({ message: `--${webhookFlags.disabled.name} names an unknown webhook; ${hint}`, fields: { name } });
  }
  return warnings;
}
