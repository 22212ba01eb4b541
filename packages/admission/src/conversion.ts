import { resourceName, type KubeObject, type Resource } from '@yurt/kube';

/** Where every converted CRD points. */
export const CONVERSION_PATH = '/convert';

/**
 * How one version relates to the stored one. Both functions are pure and leave `apiVersion` alone. Of the metadata
 * they may change only labels and annotations. The API server does not check what they give against any schema.
 */
export interface VersionConversion<Stored, Other> {
  toStored(object: Other): Stored;
  fromStored(object: Stored): Other;
}

export interface ConversionSpec<Stored extends KubeObject> {
  /** The stored version, by way of which every other is reached. */
  readonly resource: Resource<Stored>;
  /** The other versions, by name. */
  readonly versions: Readonly<Record<string, VersionConversion<NoInfer<Stored>, KubeObject>>>;
}

export interface Conversion {
  readonly resource: Resource;
  /** The name of the CustomResourceDefinition. */
  readonly crd: string;
  /** Throws if either version is unknown, or the object has no form in the other. */
  convert(object: KubeObject & { readonly apiVersion: string }, apiVersion: string): KubeObject;
}

export function defineConversion<Stored extends KubeObject>({
  resource,
  versions,
}: ConversionSpec<Stored>): Conversion {
  const same = (object: KubeObject): Stored => object as Stored;
  const all = { ...versions, [resource.version]: { toStored: same, fromStored: same } };
  const known = new Map(Object.entries(all).map(([name, version]) => [`${resource.group}/${name}`, version]));
  const versionOf = (apiVersion: string): VersionConversion<Stored, KubeObject> => {
    const version = known.get(apiVersion);
    if (!version) throw new RangeError(`${apiVersion} is not one of ${[...known.keys()].join(', ')}`);
    return version;
  };
  return {
    resource,
    crd: resourceName(resource),
    convert(object, apiVersion) {
      const [from, to] = [versionOf(object.apiVersion), versionOf(apiVersion)];
      return from === to ? object : { ...to.fromStored(from.toStored(object)), apiVersion };
    },
  };
}
