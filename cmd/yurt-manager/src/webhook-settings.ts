import { isIP } from 'node:net';
import { DEFAULT_SECRET_NAME, DEFAULT_SERVICE_NAME, type UpkeepSettings, type Webhook } from '@yurt/admission';
import type { FlagValues, ListenAddress } from '@yurt/runtime';
import { must, objectName, type Check } from '@yurt/runtime/cli';
import { webhookFlags } from './flags.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Variable {
  readonly name: string;
  readonly help: string;
  readonly default?: string;
  readonly check?: Check<string>;
}

export interface WebhookSettings extends UpkeepSettings {
  readonly enabled: readonly Webhook[];
  readonly address: ListenAddress;
}

/** OpenYurt's environment variables. One that is empty counts as unset. */
export const webhookVariables = {
  port: {
    name: 'WEBHOOK_PORT',
    help: 'Port to listen on instead of --webhook-port; 0 picks a free one',
    check: must<string>('a port from 0 to 65535', (text) => /^\d{1,5}$/.test(text) && Number(text) <= 65_535),
  },
  host: {
    name: 'WEBHOOK_HOST',
    help: 'Name or IP address at which the API server reaches the webhooks, instead of the Service',
    check: must<string>(
      'a host name or an IP address, without a scheme or a port',
      (text) => (isIP(text) !== 0 && !text.includes('%')) || !objectName(text.toLowerCase()),
    ),
  },
  store: {
    name: 'WEBHOOK_CERT_WRITER',
    help: 'Where certificates are kept: fs for the directory, anything else for the Secret. Unset means fs only with WEBHOOK_HOST',
  },
  directory: {
    name: 'WEBHOOK_CERT_DIR',
    help: 'Directory of the certificate files',
    default: '/tmp/yurt-manager-webhook-certs',
  },
  secret: { name: 'SECRET_NAME', help: 'Secret of the certificates', default: DEFAULT_SECRET_NAME, check: objectName },
  service: { name: 'SERVICE_NAME', help: 'Service of the webhooks', default: DEFAULT_SERVICE_NAME, check: objectName },
} as const satisfies Record<string, Variable>;

export function variableProblems(environment: Environment): string[] {
  return Object.values<Variable>(webhookVariables).flatMap(({ name, check }) => {
    const text = environment[name];
    const problem = text && check?.(text);
    return problem ? `${name}: ${problem}` : [];
  });
}

/** A controller's webhooks are on exactly when it is. The others are on unless they are disabled. */
export function selectWebhooks(
  webhooks: readonly Webhook[],
  controllers: readonly { readonly name: string }[],
  disabled: readonly string[],
): Webhook[] {
  return webhooks.filter(({ name, controller }) =>
    controller
      ? controllers.some((enabled) => enabled.name === controller)
      : !disabled.includes(name) && !disabled.includes('*'),
  );
}

/** For flags and variables without problems. */
export function webhookSettings(
  enabled: readonly Webhook[],
  flags: FlagValues,
  environment: Environment,
): WebhookSettings {
  const { port, host, store, directory, secret, service } = webhookVariables;
  const given = ({ name }: Variable): string | undefined => environment[name] || undefined;
  const flagPort = flags.get(webhookFlags.port);
  return {
    enabled,
    address: { host: flags.get(webhookFlags.bindAddress) || undefined, port: Number(given(port) ?? flagPort) },
    host: given(host),
    publicPort: flags.isGiven(webhookFlags.port) ? flagPort : undefined,
    store: (given(store) ?? (given(host) && 'fs')) === 'fs' ? 'directory' : 'secret',
    directory: given(directory) ?? directory.default,
    secretName: given(secret) ?? secret.default,
    serviceName: given(service) ?? service.default,
  };
}
