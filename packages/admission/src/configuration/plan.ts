import { isDeepStrictEqual } from 'node:util';
import { isRecord, parseJson, type CustomResourceDefinition, type PatchBody, type StringMap } from '@yurt/kube';
import { pathOf, pointAt, type Destination, type Entry } from './client-config.ts';
import { TEMPLATE_ANNOTATION } from './names.ts';

export interface Configuration {
  readonly metadata: { readonly annotations?: StringMap };
  readonly webhooks?: readonly Entry[];
}

/** A replica that does not lead may be of another version, so it never decides which entries exist. */
export function planAddresses(configuration: Configuration, destination: Destination): PatchBody | undefined {
  const { webhooks: live = [] } = configuration;
  const template = templateOf(configuration) ?? [];
  const webhooks = live.map((entry) => ({
    ...entry,
    clientConfig: pointAt(destination, entry.clientConfig, namesake(template, entry)?.clientConfig),
  }));
  return isDeepStrictEqual(webhooks, live) ? undefined : { webhooks };
}

/** The leader's plan: the template learns from the live entries, and those of its entries that we serve go live. */
export function planEntries(
  configuration: Configuration,
  destination: Destination,
  paths: ReadonlySet<string>,
): PatchBody | undefined {
  const { webhooks: live = [] } = configuration;
  const recorded = templateOf(configuration);
  const known = recorded ?? [];
  const template = [...known, ...live.filter((entry) => !namesake(known, entry))].map((entry) => {
    const liveEntry = namesake(live, entry);
    const learnt = liveEntry ? withoutOurWrites(liveEntry, entry, destination) : entry;
    // An entry that only gained the API server's defaults stays as its chart wrote it, so that nothing drifts.
    return known.includes(entry) && isDeepStrictEqual(withDefaults(learnt), withDefaults(entry)) ? entry : learnt;
  });
  const webhooks = template
    .filter(({ clientConfig }) => paths.has(pathOf(clientConfig)))
    .map((entry) => ({ ...entry, clientConfig: pointAt(destination, entry.clientConfig) }));

  const patch = {
    ...(!isDeepStrictEqual(template, recorded) && {
      metadata: { annotations: { [TEMPLATE_ANNOTATION]: JSON.stringify(template) } },
    }),
    ...(!isDeepStrictEqual(webhooks.map(withDefaults), live.map(withDefaults)) && { webhooks }),
  };
  return Object.keys(patch).length > 0 ? patch : undefined;
}

export function planConversion({ spec }: CustomResourceDefinition, destination: Destination): PatchBody | undefined {
  const live = spec.conversion?.strategy === 'Webhook' ? spec.conversion.webhook?.clientConfig : undefined;
  if (!live || !`.${spec.group}`.endsWith('.openyurt.io')) return undefined;
  const wanted = pointAt(destination, live);
  if (isDeepStrictEqual(wanted, live)) return undefined;
  return { spec: { conversion: { webhook: { clientConfig: { url: null, service: null, ...wanted } } } } };
}

/** Undefined if the annotation is missing, or holds anything but a list of entries. */
export function templateOf({ metadata }: Configuration): readonly Entry[] | undefined {
  const entries = parseJson(metadata.annotations?.[TEMPLATE_ANNOTATION] ?? '');
  // Go writes an empty list as null.
  if (entries === null) return [];
  return Array.isArray(entries) && entries.every(isEntry) ? entries : undefined;
}

function isEntry(value: unknown): value is Entry {
  if (!isRecord(value) || typeof value.name !== 'string' || !isRecord(value.clientConfig)) return false;
  return Array.isArray(value.rules ?? []);
}

function namesake(entries: readonly Entry[], { name }: Entry): Entry | undefined {
  return entries.find((entry) => entry.name === name);
}

function withoutOurWrites(live: Entry, recorded: Entry, { service: ours }: Destination): Entry {
  const { name, namespace } = recorded.clientConfig.service ?? ours;
  const port = (live.clientConfig.service ?? recorded.clientConfig.service)?.port;
  const service = { name, namespace, path: pathOf(live.clientConfig), ...(port !== undefined && { port }) };
  return { ...live, clientConfig: { service } };
}

/** For comparing only: what the API server would fill in. */
function withDefaults({ clientConfig, rules, ...rest }: Entry): object {
  const { service } = clientConfig;
  return {
    failurePolicy: 'Fail',
    matchPolicy: 'Equivalent',
    namespaceSelector: {},
    objectSelector: {},
    reinvocationPolicy: 'Never',
    timeoutSeconds: 10,
    ...rest,
    rules: (rules ?? []).map((rule) => ({ scope: '*', ...rule })),
    clientConfig: { ...clientConfig, service: service && { port: 443, ...service } },
  };
}
