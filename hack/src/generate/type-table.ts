import type { KubeClient } from '@yurt/kube';
import type { GeneratedFile } from './files.ts';

interface Schema {
  readonly $ref?: string;
  readonly allOf?: readonly Schema[];
  readonly type?: string;
  readonly format?: string;
  readonly default?: unknown;
  readonly items?: Schema;
  readonly additionalProperties?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
}

/** By the type's name without its package. */
export type Schemas = ReadonlyMap<string, Schema>;

const ROOTS = ['ObjectMeta', 'DeploymentSpec', 'StatefulSetSpec'];

/** Types with an encoding of their own. */
const SCALARS = new Map([
  ['Quantity', 'quantity'],
  ['IntOrString', 'intOrString'],
  ['Time', 'time'],
  ['FieldsV1', 'json'],
]);

// OpenAPI does not say whether an optional scalar is a pointer in Go. Most numbers and booleans are, and most strings
// are not. The rest are named here, as `field` or as `Type.field`, and the tests compare each with an API server.
const EXCEPTIONS: readonly (readonly [mark: string, fields: string])[] = [
  [
    '',
    `hostNetwork hostPID hostIPC stdin stdinOnce tty hostPort paused minReadySeconds generation
     initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold
     readOnly AWSElasticBlockStoreVolumeSource.partition GCEPersistentDiskVolumeSource.partition
     chapAuthDiscovery chapAuthSession sslEnabled`,
  ],
  [
    '?',
    `CSIVolumeSource.readOnly CSIVolumeSource.fsType HostPathVolumeSource.type PodDNSConfigOption.value
     AzureDiskVolumeSource.readOnly AzureDiskVolumeSource.fsType AzureDiskVolumeSource.kind cachingMode initiatorName
     storageClassName volumeAttributesClassName currentVolumeAttributesClassName volumeMode TypedObjectReference.namespace
     runtimeClassName preemptionPolicy hostnameOverride nodeAffinityPolicy nodeTaintsPolicy
     resourceClaimName resourceClaimTemplateName Container.restartPolicy EphemeralContainer.restartPolicy stopSignal
     mountPropagation recursiveReadOnly ClusterTrustBundleProjection.name ClusterTrustBundleProjection.signerName
     procMount localhostProfile fsGroupChangePolicy seLinuxChangePolicy supplementalGroupsPolicy
     gmsaCredentialSpec gmsaCredentialSpecName runAsUserName`,
  ],
  ['!', 'serviceName divisor StatefulSetOrdinals.start'],
  ['~', 'GRPCAction.service apiGroup ProjectedVolumeSource.sources lastProbeTime lastTransitionTime'],
];

const exceptionalMarks = new Map(
  EXCEPTIONS.flatMap(([mark, fields]) => fields.split(/\s+/).map((field) => [field, mark] as const)),
);

export async function readSchemas(client: KubeClient): Promise<Schemas> {
  const { components } = await client.request<{ components: { schemas: Record<string, Schema> } }>({
    operation: { verb: 'get', resource: 'openapi' },
    method: 'GET',
    path: '/openapi/v3/apis/apps/v1',
  });
  return new Map(Object.entries(components.schemas).map(([name, schema]) => [shortName(name), schema]));
}

/** The table that drives @yurt/normal-form, in the notation that its `fields.ts` explains. */
export function typeTable(schemas: Schemas): GeneratedFile {
  const reached = new Set(ROOTS);
  const types: string[] = [];
  // A set's iterator also visits what is added on the way.
  for (const name of reached) {
    const { properties, required = [] } = schemas.get(name) ?? {};
    if (!properties) throw new Error(`the OpenAPI document has no fields for ${name}`);
    const fields = Object.entries(properties).map(([field, schema]) => {
      const type = typeOf(schema, reached);
      const mark =
        exceptionalMarks.get(`${name}.${field}`) ??
        exceptionalMarks.get(field) ??
        usualMark(type, schema, required.includes(field));
      return `    ${field}: '${type}${mark}',\n`;
    });
    types.push(`  ${name}: {\n${fields.join('')}  },\n`);
  }
  return {
    path: 'packages/normal-form/src/kubernetes-types.ts',
    content: `// Written by \`hack/generate --types\` from the API server's OpenAPI document. Do not edit.
import type { TypeTable } from './fields.ts';

export const KUBERNETES_TYPES: TypeTable = {
${types.toSorted().join('')}};
`,
  };
}

function typeOf(schema: Schema, reached: Set<string>): string {
  const reference = schema.$ref ?? schema.allOf?.[0]?.$ref;
  if (reference) {
    const name = shortName(reference);
    if (!SCALARS.has(name)) reached.add(name);
    return SCALARS.get(name) ?? name;
  }
  if (schema.items) return `${typeOf(schema.items, reached)}[]`;
  if (schema.additionalProperties) return `${typeOf(schema.additionalProperties, reached)}{}`;
  if (schema.type === 'string' || schema.type === 'boolean') return schema.type;
  if (schema.format === 'int32' || schema.format === 'int64') return schema.format;
  throw new Error(`the normal form has no rule for ${JSON.stringify(schema)}`);
}

// The document gives a default to each struct that is no pointer, and to each scalar without `omitempty`.
function usualMark(type: string, schema: Schema, required: boolean): string {
  if (type.endsWith('[]') || type.endsWith('{}')) return '';
  if (/^[A-Z]/.test(type)) return 'default' in schema ? '!' : '?';
  if (required && ('default' in schema || type === 'intOrString')) return '!';
  return type === 'string' || type === 'time' ? '' : '?';
}

function shortName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}
