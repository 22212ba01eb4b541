import { NODE_POOL_LABEL, YurtAppSets, type YurtAppSet } from '@yurt/apis';
import { subdomainProblem, type Deployment, type Draft, type OwnerReference, type StatefulSet } from '@yurt/kube';
import { MalformedError, normalize } from '@yurt/normal-form';
import { POOL_ANNOTATION, POOL_LABEL, REVISION_LABEL, SET_LABEL, TWEAKS_ANNOTATION } from '../names.ts';
import { RenderError } from './errors.ts';
import { matchingTweaks, tweaksRecord, type Pool } from './pools.ts';
import { kindOf, TEMPLATE_FIELD, templateOf, TWEAKS_FIELD, tweaksOf } from './template.ts';
import type { Template, WorkloadKind, WorkloadSpec } from './template.ts';
import { applyPatches, withReplicasAndImages } from './tweaks.ts';

export type Workload = Deployment | StatefulSet;

interface Order {
  readonly set: YurtAppSet;
  /** The revision's whole name. */
  readonly revision: string;
  /** The whole live object, when the result is to replace it. */
  readonly existing?: Workload;
}

/** The server adds 5 characters, and the StatefulSet controller 11 more to make a label of at most 63. */
const MAX_STATEFUL_SET_PREFIX = 47;

/** One pool's workload. Throws a `RenderError`. */
export function renderWorkload({ pool, ...order }: Order & { readonly pool: Pool }): Draft<Workload> {
  return buildWorkload(order, pool.metadata.name, matchingTweaks(order.set, pool));
}

/** As `renderWorkload`, with the given entries of `workloadTweaks`, whichever pools they are for. */
export function buildWorkload(
  { set, revision, existing }: Order,
  poolName: string,
  entries: readonly number[],
): Draft<Workload> {
  const kind = kindOf(set);
  if (!kind) throw new RenderError(TEMPLATE_FIELD, 'must have exactly one template');
  const template = inNormalForm(kind, templateOf(set) ?? {}, TEMPLATE_FIELD);
  const all = tweaksOf(set);
  const tweaks = entries.map((index) => ({ index, tweaks: all[index]?.tweaks ?? {} }));
  const ownLabels = { [POOL_LABEL]: poolName, [REVISION_LABEL]: revision, [SET_LABEL]: set.metadata.name };

  const base = {
    apiVersion: 'apps/v1',
    kind,
    metadata: {
      labels: { ...existing?.metadata.labels, ...template.metadata?.labels, ...ownLabels },
      annotations: {
        ...existing?.metadata.annotations,
        ...template.metadata?.annotations,
        [POOL_ANNOTATION]: poolName,
      },
    },
    spec: withReplicasAndImages(pinnedSpec(kind, template, poolName, revision), tweaks),
  };
  const patched = inNormalForm(kind, base, TEMPLATE_FIELD);
  applyPatches(patched, tweaks, poolName);
  const { metadata, spec: { selector, template: pod, ...spec } = {} } = inNormalForm(kind, patched, TWEAKS_FIELD);
  if (!selector || !pod) throw new RenderError(TWEAKS_FIELD, 'the patches leave it without a selector or a template');

  // Only these parts are taken from the patched object, so no patch decides what it is, where it lives or whose it is.
  const finalizers = [...new Set([...(existing?.metadata.finalizers ?? []), ...(metadata?.finalizers ?? [])])];
  const otherOwners = existing?.metadata.ownerReferences?.filter(({ uid }) => uid !== set.metadata.uid) ?? [];
  // Where nothing sets the replicas, an autoscaler may.
  const replicas = spec.replicas ?? existing?.spec?.replicas;
  return {
    apiVersion: base.apiVersion,
    kind,
    metadata: {
      ...(existing?.metadata ?? { generateName: prefixOf(kind, set.metadata.name, poolName) }),
      namespace: set.metadata.namespace,
      labels: { ...metadata?.labels, ...ownLabels },
      annotations: { ...metadata?.annotations, [TWEAKS_ANNOTATION]: tweaksRecord(revision, entries) },
      ownerReferences: [...otherOwners, ownerReferenceTo(set)],
      ...(finalizers.length > 0 && { finalizers }),
    },
    spec: { ...spec, selector, template: pod, ...(replicas !== undefined && { replicas }) },
  };
}

export function ownerReferenceTo({ metadata: { name, uid } }: YurtAppSet): OwnerReference {
  const { apiVersion, kind } = YurtAppSets;
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}

/** The template's spec, tied to one pool and one revision. */
function pinnedSpec(
  kind: WorkloadKind,
  { metadata, spec }: Template,
  poolName: string,
  revision: string,
): WorkloadSpec {
  const pod = spec?.template;
  const labels = {
    ...pod?.metadata?.labels,
    ...(kind === 'StatefulSet' && metadata?.labels),
    [POOL_LABEL]: poolName,
    [REVISION_LABEL]: revision,
  };
  return {
    ...spec,
    selector: { ...spec?.selector, matchLabels: { ...spec?.selector?.matchLabels, [POOL_LABEL]: poolName } },
    template: {
      metadata: { ...pod?.metadata, labels },
      spec: { containers: [], ...pod?.spec, nodeSelector: { ...pod?.spec?.nodeSelector, [NODE_POOL_LABEL]: poolName } },
    },
  };
}

function prefixOf(kind: WorkloadKind, setName: string, poolName: string): string {
  const long = `${setName}-${poolName}-`;
  // A StatefulSet's name is a host name for its pods, so it takes no dot.
  const fits = !subdomainProblem(`${long.slice(0, -1)}a`) && !(kind === 'StatefulSet' && poolName.includes('.'));
  const prefix = fits ? long : `${setName}-`;
  return kind === 'StatefulSet' ? prefix.slice(0, MAX_STATEFUL_SET_PREFIX) : prefix;
}

function inNormalForm(kind: WorkloadKind, workload: Template, field: string): Template {
  try {
    return normalize(kind, workload).value;
  } catch (cause) {
    if (!(cause instanceof MalformedError)) throw cause;
    throw new RenderError(field, `yields a malformed ${kind}: ${cause.message}`, { cause });
  }
}
