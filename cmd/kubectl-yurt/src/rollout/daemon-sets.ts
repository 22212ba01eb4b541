import { DaemonSets, isTerminating, type DaemonSet, type PodTemplate } from '@yurt/kube';
import { equalTemplates, hashOf, templateOf } from '@yurt/revisions';
import { modeOf, type Mode } from './mode.ts';
import { observe, observeOnce, type Sighting } from './observe.ts';
import { renderReport } from './render.ts';
import { reportRollout, type RolloutReport } from './report.ts';
import { containerImages, type Archive, type RevisionFormat } from './revisions.ts';
import { readHistory, readPods } from './sources.ts';
import type { Tracker } from './status.ts';

export const daemonSetTracker: Tracker<DaemonSet, Sighting, RolloutReport> = {
  resource: DaemonSets,
  once: observeOnce,
  follow: observe,
  report: reportRollout,
  render: renderReport,
};

export const POD_TEMPLATES: RevisionFormat<PodTemplate> = {
  noun: 'pod template',
  templateOf(revision) {
    const template = templateOf(revision);
    if (!template) return undefined;
    // The patch directive and the nulls say nothing about the pods.
    const text = JSON.stringify({ ...template, $patch: null }, (_, value: unknown) => value ?? undefined);
    return JSON.parse(text) as PodTemplate;
  },
  equal: equalTemplates,
  hashOf,
  imagesOf: containerImages,
};

const CAVEATS: Partial<Record<Mode, string>> = {
  OTA: 'Each node keeps its pod until it takes the update; see kubectl yurt ota list.',
  OnDelete: 'Each node keeps its pod until someone deletes it.',
};

export const daemonSetArchive: Archive<DaemonSet> = {
  resource: DaemonSets,
  field: 'template',
  user: 'pod',
  recordsCause: true,
  readTimeline: async (client, daemonSet) => ({ ...(await readHistory(client, daemonSet)), format: POD_TEMPLATES }),
  readHashes: async (client, daemonSet) =>
    (await readPods(client, daemonSet)).filter((pod) => !isTerminating(pod)).map(hashOf),
  presentTemplate: ({ spec }) => spec?.template,
  caveatOf: (daemonSet) => CAVEATS[modeOf(daemonSet)],
};
