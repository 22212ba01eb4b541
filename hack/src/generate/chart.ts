import {
  CONFIGURATION_NAMES,
  DEFAULT_SECRET_NAME,
  DEFAULT_SERVICE_NAME,
  TEMPLATE_ANNOTATION,
  upkeepPermissions,
  type Webhook,
  type WebhookEntry,
} from '@yurt/admission';
import { Events } from '@yurt/kube';
import { LOCK_TYPES, lockResources, type LockType } from '@yurt/leader-election';
import { allFlags, controllers, conversions, unimplemented, webhooks } from '@yurt/manager/catalogue';
import { allow } from '@yurt/runtime';
import { stringify } from 'yaml';
import type { GeneratedFile } from './files.ts';
import { rulesFor } from './rules.ts';

const HEADER = '# Written by hack/generate from the definitions of the controllers and webhooks. Do not edit.\n';

/** All that the chart's templates know of the manager. */
export function chartDefinitions(): GeneratedFile[] {
  const definitions = {
    defaults: {
      controllers: defaultOf('controllers'),
      lockName: defaultOf('leader-elect-resource-name'),
      lockType: defaultOf('leader-elect-resource-lock'),
    },
    controllerNames: sortedRecord(
      [...controllers, ...unimplemented].flatMap(({ name, aliases }) => [name, ...aliases].map((key) => [key, name])),
    ),
    controllers: sortedRecord(controllers.map(({ name, permissions }) => [name, { rules: rulesFor(permissions) }])),
    webhooks: sortedRecord(webhooks.map((webhook) => [webhook.name, describeWebhook(webhook)])),
    upkeep: describeUpkeep(),
    locks: sortedRecord(LOCK_TYPES.map((type) => [type, describeLock(type)])),
  };
  const content = HEADER + stringify(definitions, { aliasDuplicateObjects: false, lineWidth: 0 });
  return [{ path: 'charts/yurt-manager/generated/definitions.yaml', content }];
}

function sortedRecord<T>(entries: readonly (readonly [string, T])[]): Record<string, T> {
  return Object.fromEntries(entries.toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

function defaultOf(name: string): string {
  const flag = allFlags.find((candidate) => candidate.name === name);
  if (!flag) throw new ReferenceError(`the manager has no flag --${name}`);
  return flag.default;
}

function describeWebhook(webhook: Webhook): object {
  return {
    controller: webhook.controller,
    rules: rulesFor(webhook.permissions),
    ...Object.fromEntries(webhook.entries.map((entry) => [entry.kind, configurationEntry(webhook, entry)])),
  };
}

/** The API server's defaults are spelt out, so that the chart, the stored entry and the annotation never differ. */
function configurationEntry(
  { resource, failurePolicy, timeoutSeconds = 10, matchConditions }: Webhook,
  { name, kind, path, operations }: WebhookEntry,
): object {
  const { group, version, plural } = resource;
  return {
    name,
    admissionReviewVersions: ['v1', 'v1beta1'],
    clientConfig: { service: { name: DEFAULT_SERVICE_NAME, path, port: 443 } },
    rules: [{ apiGroups: [group], apiVersions: [version], resources: [plural], operations, scope: '*' }],
    failurePolicy,
    sideEffects: 'None',
    matchPolicy: 'Equivalent',
    namespaceSelector: {},
    objectSelector: {},
    matchConditions:
      matchConditions && Object.entries(matchConditions).map(([key, expression]) => ({ name: key, expression })),
    timeoutSeconds,
    reinvocationPolicy: kind === 'mutating' ? 'Never' : undefined,
  };
}

function describeUpkeep(): object {
  const { cluster, namespace } = upkeepPermissions({ convertedCrds: conversions.map(({ crd }) => crd) });
  return {
    secret: DEFAULT_SECRET_NAME,
    service: DEFAULT_SERVICE_NAME,
    templateAnnotation: TEMPLATE_ANNOTATION,
    configurations: CONFIGURATION_NAMES,
    clusterRules: rulesFor(cluster),
    namespaceRules: rulesFor(namespace),
  };
}

function describeLock(type: LockType): object {
  const resources = lockResources(type);
  return {
    // RBAC cannot narrow `create` by name.
    rules: rulesFor([allow(Events, ['create', 'patch']), ...resources.map((resource) => allow(resource, ['create']))]),
    rulesByName: rulesFor(resources.map((resource) => allow(resource, ['get', 'update', 'watch']))),
  };
}
