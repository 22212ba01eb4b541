import { defineWebhook } from '@yurt/admission';
import { MAX_UNAVAILABLE_ANNOTATION, ROLLOUT_ANNOTATIONS, UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { DaemonSets, messageOf, type DaemonSet } from '@yurt/kube';
import { daemonPodUpdater } from './controller.ts';
import { problemsOf, quote } from './problems.ts';
import { parseWindow } from './window.ts';

const PREFIX = 'yurt-manager/';
const OPENYURT_SETTINGS = [UPDATE_STRATEGY_ANNOTATION, MAX_UNAVAILABLE_ANNOTATION];
const OWN_SETTINGS: readonly string[] = Object.values(ROLLOUT_ANNOTATIONS).filter(
  (name) => name !== ROLLOUT_ANNOTATIONS.state,
);
const MAX_UNKNOWN = 5;

export const daemonSetWebhook = defineWebhook({
  name: 'daemonset',
  summary: 'Warns of rollout annotations that are malformed, unknown or without effect',
  controller: daemonPodUpdater.name,
  resource: DaemonSets,
  failurePolicy: 'Ignore',
  // Advice is not worth a wait.
  timeoutSeconds: 2,
  matchConditions: {
    annotated: `has(object.metadata.annotations) && object.metadata.annotations.exists(key, key.startsWith('${PREFIX}') || key in ${JSON.stringify(OPENYURT_SETTINGS)})`,
    'not-by-the-updater': `!has(request.options.fieldManager) || request.options.fieldManager != '${daemonPodUpdater.name}'`,
  },
  validating: {
    name: 'validate.apps.v1.daemonset.openyurt.io',
    operations: ['CREATE', 'UPDATE'],
    handle({ object }, { warn }) {
      for (const warning of warningsOf(object)) warn(warning);
    },
  },
});

/** What the author of a DaemonSet should hear about its annotations. */
export function warningsOf(daemonSet: DaemonSet): string[] {
  const { annotations = {} } = daemonSet.metadata;
  const unknown = Object.keys(annotations)
    .filter((name) => name.startsWith(PREFIX) && name !== ROLLOUT_ANNOTATIONS.state && !OWN_SETTINGS.includes(name))
    .slice(0, MAX_UNKNOWN)
    .map((name) => `${name} is unknown, and ignored: use ${OWN_SETTINGS.join(', ').replaceAll(PREFIX, '')}`);
  return [...settingWarnings(daemonSet), ...unknown];
}

function settingWarnings(daemonSet: DaemonSet): string[] {
  const { annotations = {} } = daemonSet.metadata;
  const settings = [...OPENYURT_SETTINGS, ...OWN_SETTINGS].filter((name) => annotations[name] !== undefined);
  const needs = [
    ...(settings.includes(UPDATE_STRATEGY_ANNOTATION) ? [] : [`${UPDATE_STRATEGY_ANNOTATION} is set`]),
    ...(daemonSet.spec?.updateStrategy?.type === 'OnDelete' ? [] : ['spec.updateStrategy.type is OnDelete']),
  ];
  if (needs.length > 0) return settings.map((name) => `${name} has no effect unless ${needs.join(' and ')}`);
  return [
    ...problemsOf(daemonSet).map(({ message }) => message),
    ...windowWarnings(annotations[ROLLOUT_ANNOTATIONS.window]),
  ];
}

function windowWarnings(text: string | undefined): string[] {
  try {
    if (text !== undefined) parseWindow(text);
    return [];
  } catch (error) {
    return [`${quote(ROLLOUT_ANNOTATIONS.window, text)}, so no node that it governs is updated: ${messageOf(error)}`];
  }
}
