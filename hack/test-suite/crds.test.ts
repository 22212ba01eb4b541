import { readFileSync } from 'node:fs';
import path from 'node:path';
import { CUSTOM_KINDS } from '@yurt/apis/schemas';
import { resourceName } from '@yurt/kube';
import { conversions } from '@yurt/manager/catalogue';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { repositoryRoot } from '../src/workspaces.ts';

const read = (...parts) => parse(readFileSync(path.join(...parts), 'utf8'));

function fieldsOf(schema, at = '') {
  const children = [
    ...Object.entries(schema.properties ?? {}).map(([name, child]) => ({
      path: at ? `${at}.${name}` : name,
      schema: child,
      isNamed: true,
      isRequired: schema.required?.includes(name),
    })),
    { path: `${at}[]`, schema: schema.items },
    { path: `${at}{}`, schema: schema.additionalProperties },
  ];
  return children.flatMap((child) => (child.schema ? [child, ...fieldsOf(child.schema, child.path)] : []));
}

const factsOf = ({ schema, isRequired }) =>
  [schema.type, schema.format, isRequired && 'required'].filter(Boolean).join(' ');

// A new kind needs only its file in crd-fields/.
describe.each(CUSTOM_KINDS.map(({ resource }) => resource))('the CRD of $kind', (resource) => {
  const { spec } = read(repositoryRoot, 'charts/yurt-manager/crds', `${resource.group}_${resource.plural}.yaml`);
  const fields = spec.versions.map(({ name, schema }) => [name, fieldsOf(schema.openAPIV3Schema)]);

  it("has exactly OpenYurt's versions and fields, with their types, formats and requiredness", () => {
    const expected = {};
    for (const [versions, facts] of Object.entries(
      read(import.meta.dirname, 'crd-fields', `${resource.plural}.yaml`),
    )) {
      for (const version of versions.split(' ')) expected[version] = { ...expected[version], ...facts };
    }
    const actual = fields.map(([version, all]) => [
      version,
      Object.fromEntries(all.map((it) => [it.path, factsOf(it)])),
    ]);
    expect(Object.fromEntries(actual)).toEqual(expected);
  });

  it('describes every field, and gives none a default', () => {
    const all = fields.flatMap(([, list]) => list);
    // The API server describes the metadata itself, and refuses any other description of it.
    const bare = all.filter((it) => it.isNamed && it.path !== 'metadata' && !it.schema.description);
    expect([bare, all.filter(({ schema }) => 'default' in schema)]).toEqual([[], []]);
  });

  it('asks for a conversion exactly if the manager has one, between all of its versions', () => {
    const conversion = conversions.find(({ crd }) => crd === resourceName(resource));
    expect(spec.conversion?.strategy).toBe(conversion && 'Webhook');
    const stored = { apiVersion: `${spec.group}/${resource.version}`, metadata: { name: 'a' } };
    for (const { name } of spec.versions) {
      const apiVersion = `${spec.group}/${name}`;
      expect(conversion?.convert(stored, apiVersion) ?? stored).toMatchObject({ apiVersion });
    }
  });
});
