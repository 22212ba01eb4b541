import { isDeepStrictEqual } from 'node:util';
import { defineWebhook } from '@yurt/admission';
import { EXCLUDE_HOST_NETWORK_POOL_ANNOTATION, HOST_NETWORK_LABEL } from '@yurt/apis';
import { Pods, type Pod } from '@yurt/kube';

const REQUIREMENT = { key: HOST_NETWORK_LABEL, operator: 'NotIn', values: ['true'] };

export const podWebhook = defineWebhook({
  name: 'pod',
  summary: 'Keeps pods that ask for it out of host-network pools',
  resource: Pods,
  failurePolicy: 'Ignore',
  mutating: {
    name: 'mutate.core.v1.pod.openyurt.io',
    operations: ['CREATE'],
    handle: ({ object }) => avoidHostNetworkPools(object),
  },
});

function avoidHostNetworkPools(pod: Pod): Pod | undefined {
  const { metadata, spec } = pod;
  if (!spec || metadata.annotations?.[EXCLUDE_HOST_NETWORK_POOL_ANNOTATION] !== 'true') return undefined;

  const required = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  const terms = required?.nodeSelectorTerms ?? [];
  // Terms are alternatives, so each of them needs the requirement.
  const nodeSelectorTerms = (terms.length > 0 ? terms : [{}]).map((term) => {
    const { matchExpressions = [] } = term;
    if (matchExpressions.some((each) => isDeepStrictEqual(each, REQUIREMENT))) return term;
    return { ...term, matchExpressions: [...matchExpressions, REQUIREMENT] };
  });
  const nodeAffinity = {
    ...spec.affinity?.nodeAffinity,
    requiredDuringSchedulingIgnoredDuringExecution: { ...required, nodeSelectorTerms },
  };
  return { ...pod, spec: { ...spec, affinity: { ...spec.affinity, nodeAffinity } } };
}
