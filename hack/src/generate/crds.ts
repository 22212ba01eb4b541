import { CONVERSION_PATH, DEFAULT_SERVICE_NAME } from '@yurt/admission';
import { CUSTOM_KINDS, type CustomKind, type Version } from '@yurt/apis/schemas';
import { resourceName } from '@yurt/kube';
import { stringify } from 'yaml';
import { z } from 'zod';
import type { GeneratedFile } from './files.ts';

const HEADER = '# Written by hack/generate from the schemas in packages/apis. Do not edit.\n';

/** The manager fills in its own namespace and CA as it starts. */
const WEBHOOK_CONVERSION = {
  strategy: 'Webhook',
  webhook: {
    clientConfig: { service: { name: DEFAULT_SERVICE_NAME, namespace: 'kube-system', path: CONVERSION_PATH } },
    conversionReviewVersions: ['v1beta1', 'v1alpha1'],
  },
};

export function customResourceDefinitions(): GeneratedFile[] {
  return CUSTOM_KINDS.map((kind) => ({
    path: `charts/yurt-manager/crds/${kind.resource.group}_${kind.resource.plural}.yaml`,
    content: HEADER + stringify(definitionOf(kind), { aliasDuplicateObjects: false, lineWidth: 0 }),
  }));
}

function definitionOf({ resource, shortNames, categories, versions }: CustomKind): object {
  const { group, kind, plural, namespaced } = resource;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: resourceName(resource) },
    spec: {
      group,
      names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase(), shortNames, categories },
      scope: namespaced ? 'Namespaced' : 'Cluster',
      conversion: versions.length > 1 ? WEBHOOK_CONVERSION : undefined,
      versions: versions.map(({ name, schema, columns, deprecationWarning }) => ({
        name,
        served: true,
        storage: name === resource.version,
        ...(deprecationWarning && { deprecated: true, deprecationWarning }),
        subresources: { status: {} },
        additionalPrinterColumns: columns,
        schema: { openAPIV3Schema: structuralSchema(schema) },
      })),
    },
  };
}

/** The API server takes only a subset of OpenAPI. */
function structuralSchema(schema: Version['schema']): object {
  const { properties, ...rest } = z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema['x-kubernetes-int-or-string']) jsonSchema.anyOf = [{ type: 'integer' }, { type: 'string' }];
      delete jsonSchema.propertyNames;
      // The API server drops an empty map, so a second manager's apply of the same file would conflict with the first.
      if (Object.keys(jsonSchema.properties ?? {}).length === 0) delete jsonSchema.properties;
      // These are JavaScript's limits. The format gives the real ones.
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return {
    ...rest,
    properties: {
      apiVersion: { type: 'string', description: 'The group and version in which this object is written.' },
      kind: { type: 'string', description: 'The kind of this object.' },
      metadata: { type: 'object' },
      ...properties,
    },
  };
}
