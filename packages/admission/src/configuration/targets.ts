import { defineView, type View } from '@yurt/informer';
import {
  CustomResourceDefinitions,
  MutatingWebhookConfigurations,
  ref,
  ValidatingWebhookConfigurations,
  type KubeClient,
  type KubeObject,
  type PatchBody,
  type Resource,
} from '@yurt/kube';
import type { Destination } from './client-config.ts';
import { CONFIGURATION_NAMES } from './names.ts';
import { planAddresses, planConversion, planEntries, type Configuration } from './plan.ts';

/** `paths` is given only by the leader. */
type Plan<T> = (object: T, destination: Destination, paths?: ReadonlySet<string>) => PatchBody | undefined;

/** An object that tells the API server how to reach us. */
export interface Target {
  /** Only says that the object has changed, and keeps nothing of it. */
  readonly changes: View;
  readonly resource: Resource;
  find(client: KubeClient): Promise<FoundTarget | undefined>;
}

export interface FoundTarget {
  readonly resource: Resource;
  readonly object: KubeObject;
  readonly plan: (destination: Destination, paths?: ReadonlySet<string>) => PatchBody | undefined;
}

/** The manager does without a CRD that it cannot reach, but not without a configuration. */
export const isCrd = ({ resource }: Target | FoundTarget): boolean => resource === CustomResourceDefinitions;

export function targetsOf(convertedCrds: readonly string[]): Target[] {
  return [
    target(MutatingWebhookConfigurations, CONFIGURATION_NAMES.mutating, planConfiguration),
    target(ValidatingWebhookConfigurations, CONFIGURATION_NAMES.validating, planConfiguration),
    ...convertedCrds.map((name) => target(CustomResourceDefinitions, name, planConversion)),
  ];
}

const planConfiguration: Plan<Configuration> = (configuration, destination, paths) =>
  paths ? planEntries(configuration, destination, paths) : planAddresses(configuration, destination);

function target<T extends KubeObject>(resource: Resource<T>, name: string, plan: Plan<NoInfer<T>>): Target {
  return {
    resource,
    changes: defineView(resource, {
      fieldSelector: `metadata.name=${name}`,
      subset: ({ metadata: { uid, resourceVersion } }) => ({ metadata: { name, uid, resourceVersion } }),
    }),
    async find(client) {
      const object = await client.find(resource, ref(name));
      return object && { resource, object, plan: (destination, paths) => plan(object, destination, paths) };
    },
  };
}
