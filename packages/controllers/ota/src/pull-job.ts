import { createHash } from 'node:crypto';
import type { CachedPod } from '@yurt/apis';
import type { Draft, Job, PodTemplate } from '@yurt/kube';

/** On the Jobs and on their pods, so that no others need be cached. */
export const PULL_LABEL = 'yurt-manager/image-pull';

const MAX_NAME = 63;

export function pullJobName(pod: CachedPod, version: string): string {
  return fit(`image-pre-pull-${pod.metadata.name}-${version}`);
}

/** A Job that fetches the images of `template`, whose version is `version`, to the node of `pod`. It ends with that pod. */
export function pullJob(pod: CachedPod, template: PodTemplate, version: string): Draft<Job> {
  const { name, namespace, uid } = pod.metadata;
  const labels = { [PULL_LABEL]: 'true' };
  return {
    metadata: {
      name: pullJobName(pod, version),
      namespace,
      labels,
      ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name, uid, blockOwnerDeletion: true }],
    },
    spec: {
      activeDeadlineSeconds: 600,
      backoffLimit: 1,
      ttlSecondsAfterFinished: 30,
      template: {
        metadata: { labels },
        spec: {
          nodeName: pod.spec?.nodeName,
          tolerations: pod.spec?.tolerations,
          restartPolicy: 'OnFailure',
          imagePullSecrets: template.spec?.imagePullSecrets,
          // For the pull secrets that the account may hold. Its token is of no use here.
          serviceAccountName: template.spec?.serviceAccountName,
          automountServiceAccountToken: false,
          containers: imagesOf(template).map((it) => ({ ...it, command: ['true'], imagePullPolicy: 'Always' })),
        },
      },
    },
  };
}

function imagesOf({ spec }: PodTemplate): { name: string; image?: string }[] {
  const wanted = [
    ...(spec?.containers ?? []).map(({ name, image }) => ({ name: `prepull-${name}`, image })),
    ...(spec?.initContainers ?? []).map(({ name, image }) => ({ name: `prepull-init-${name}`, image })),
  ];
  const taken = new Set<string>();
  return wanted.map(({ name, image }) => {
    // The container `init-x` and the init container `x` want the same name.
    let unique = fit(name);
    for (let copy = 2; taken.has(unique); copy++) unique = fit(`${name}-${copy}`);
    taken.add(unique);
    return { name: unique, image };
  });
}

/** A name that is too long is cut, and ends with a digest of the whole. */
function fit(name: string): string {
  if (name.length <= MAX_NAME) return name;
  const digest = createHash('sha256').update(name).digest('hex').slice(0, 10);
  return `${name.slice(0, MAX_NAME - digest.length - 1).replace(/[.-]+$/, '')}-${digest}`;
}
