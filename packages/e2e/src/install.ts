import { isDeepStrictEqual } from 'node:util';
import { ignoreNotFound, ref, SubjectAccessReviews } from '@yurt/kube';
import { MutatingWebhookConfigurations, ValidatingWebhookConfigurations } from '@yurt/kube';
import { eventually, installCrds, type ControlPlane, type ServiceAccountRef } from '@yurt/testing';
import { Balancer } from './balancer.ts';
import { managerArgs, renderChart, type ChartValues, type Manifest } from './chart.ts';

export interface InstallOptions {
  /** Values that differ from the release's last ones upgrade it. If absent, it stays as it is. */
  readonly values?: ChartValues;
  /**
   * Makes a side release in this namespace, for tests that share a cluster. It has an election and roles of its own,
   * and no admission, since a cluster has room for one pair of configurations. Do not mix it with the main release.
   */
  readonly namespace?: string;
  /** False leaves out the CRDs. As with Helm, they are otherwise installed once and never upgraded. */
  readonly crds?: boolean;
}

export interface Release {
  readonly namespace: string;
  readonly account: ServiceAccountRef;
  readonly values: ChartValues;
  /** The flags in the Deployment. */
  readonly flags: readonly string[];
  /** Where the API server reaches the webhooks. */
  readonly balancer: Balancer;
}

const MAIN_NAMESPACE = 'kube-system';
const CONFIGURATIONS = [MutatingWebhookConfigurations, ValidatingWebhookConfigurations];

const releases = new WeakMap<ControlPlane, Map<string, Promise<Release>>>();
const crdInstalls = new WeakMap<ControlPlane, Promise<void>>();

/** Applies the rendered chart, once for the same values, and resolves when its roles are in force. */
export function installChart(plane: ControlPlane, options: InstallOptions = {}): Promise<Release> {
  const { namespace = MAIN_NAMESPACE, values, crds = true } = options;
  const byNamespace = releases.get(plane) ?? new Map<string, Promise<Release>>();
  const previous = byNamespace.get(namespace);
  const release = (async () => {
    const current = await previous;
    if (crds && !current) await installCrdsOnce(plane);
    if (current && (!values || isDeepStrictEqual(values, current.values))) return current;
    return install(plane, namespace, values ?? {}, current);
  })();
  releases.set(plane, byNamespace.set(namespace, release));
  return release;
}

function installCrdsOnce(plane: ControlPlane): Promise<void> {
  const installing = crdInstalls.get(plane) ?? installCrds(plane);
  crdInstalls.set(plane, installing);
  return installing;
}

async function install(
  plane: ControlPlane,
  namespace: string,
  values: ChartValues,
  previous?: Release,
): Promise<Release> {
  const isMain = namespace === MAIN_NAMESPACE;
  const effective = isMain ? values : { ...values, disableIndependentWebhooks: '*', yurthub: { create: false } };
  const rendered = await renderChart(effective, namespace);
  const manifests = isMain ? rendered : asSideRelease(rendered, namespace);

  // Outside a cluster the manager swaps each entry's Service for a URL, and an entry may not have both.
  for (const { kind, metadata } of previous ? manifests : []) {
    const resource = CONFIGURATIONS.find((candidate) => candidate.kind === kind);
    if (resource) await plane.client.delete(resource, ref(metadata.name)).catch(ignoreNotFound);
  }
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: manifests });
  await plane.kubectl(['apply', '--server-side', '--force-conflicts', '--validate=false', '--filename=-'], { input });

  const account = { namespace, name: 'yurt-manager' };
  await untilGranted(plane, account, manifests);
  const balancer = previous?.balancer ?? (await Balancer.start());
  if (!previous) plane.beforeStop(() => balancer.stop());
  return { namespace, account, values, flags: managerArgs(manifests), balancer };
}

function asSideRelease(manifests: readonly Manifest[], namespace: string): Manifest[] {
  const own = <T extends { readonly name: string }>(named: T): T => ({ ...named, name: `${named.name}-${namespace}` });
  return manifests.flatMap((manifest) => {
    const { kind, metadata, roleRef } = manifest;
    if (CONFIGURATIONS.some((resource) => resource.kind === kind)) return [];
    if (!kind.startsWith('ClusterRole')) return manifest;
    return { ...manifest, metadata: own(metadata), roleRef: roleRef && own(roleRef) };
  });
}

/** The authorizer works from a cache, and a refusal while that catches up would be blamed on the chart. */
async function untilGranted(plane: ControlPlane, account: ServiceAccountRef, manifests: Manifest[]): Promise<void> {
  const roles = manifests.filter(({ metadata }) => metadata.name.startsWith(account.name));
  const user = `system:serviceaccount:${account.namespace}:${account.name}`;
  const requests = roles.flatMap(({ metadata: { namespace }, rules = [] }) =>
    rules.flatMap(({ apiGroups, resources, resourceNames, verbs }) => {
      const [resource, subresource] = resources?.[0]?.split('/') ?? [];
      const target = { namespace, group: apiGroups?.[0], resource, subresource, name: resourceNames?.[0] };
      return verbs.map((verb) => ({ ...target, verb }));
    }),
  );
  for (const resourceAttributes of requests) {
    await eventually(async () => {
      const review = { metadata: {}, spec: { user, resourceAttributes } };
      const { status } = await plane.client.create(SubjectAccessReviews, review);
      if (!status?.allowed) throw new Error(`${user} is not allowed ${JSON.stringify(resourceAttributes)}`);
    });
  }
}
