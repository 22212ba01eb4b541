import { YurtAppSets, type YurtAppSet } from '@yurt/apis';
import type { ControllerRevision } from '@yurt/kube';
import { MalformedError, normalize, sameContent } from '@yurt/normal-form';
import {
  claimOn,
  findCurrentRevision,
  kindOf,
  ownedRevisions,
  recordsSpecOf,
  revisionOf,
  workloadOf,
} from '@yurt/yurt-app-set';
import { listView } from '../lists.ts';
import { containerImages, type Archive, type RevisionFormat, type Timeline } from '../rollout/revisions.ts';
import { revisionsOf, workloadsOf } from './sources.ts';

type Recorded = NonNullable<YurtAppSet['spec']>['workload'];

const WORKLOADS: RevisionFormat<Recorded> = {
  noun: 'workload',
  templateOf: (revision) => inNormalForm(workloadOf(revision)),
  equal: (a, b) => sameContent('Workload', a, b),
  hashOf: ({ metadata }) => metadata.name,
  imagesOf({ workloadTemplate, workloadTweaks = [] }) {
    const { spec } = workloadTemplate.deploymentTemplate ?? workloadTemplate.statefulSetTemplate ?? {};
    const tweaked = workloadTweaks.flatMap(({ tweaks }) => tweaks.containerImages ?? []);
    return [...new Set([...containerImages(spec?.template), ...tweaked.map(({ targetImage }) => targetImage)])];
  },
};

export const appSetArchive: Archive<YurtAppSet> = {
  resource: YurtAppSets,
  field: 'workload',
  user: 'pool',
  recordsCause: false,
  readTimeline: async (client, set) => timelineOf(set, await listView(client, revisionsOf(set))),
  readHashes: async (client, set) =>
    (await listView(client, workloadsOf(set))).filter((each) => claimOn(set, each) === 'owned').map(revisionOf),
  presentTemplate: ({ spec }) => inNormalForm(spec?.workload) ?? spec?.workload,
  caveatOf: () => undefined,
};

export function timelineOf(set: YurtAppSet, revisions: readonly ControllerRevision[]): Timeline {
  const owned = ownedRevisions(set, revisions);
  const current = findCurrentRevision(set, owned);
  const matching = owned.filter((revision) => revision === current || recordsSpecOf(set, revision));
  return { format: WORKLOADS, owned, matching, current };
}

/** So that a diff shows no difference between the ways in which managers have written the same thing. */
function inNormalForm(workload: Recorded | undefined): Recorded | undefined {
  if (!workload) return undefined;
  try {
    const { value } = normalize('Workload', workload);
    return kindOf({ spec: { workload: value } }) ? value : undefined;
  } catch (error) {
    if (error instanceof MalformedError) return undefined;
    throw error;
  }
}
