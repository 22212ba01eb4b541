import type { Pod } from '@yurt/kube';
import { boolean, integer, message, repeated, string, stringMap, time } from '@yurt/kube/protobuf';

type Spec = NonNullable<Pod['spec']>;
type Status = NonNullable<Pod['status']>;
type NodeAffinity = NonNullable<NonNullable<Spec['affinity']>['nodeAffinity']>;
type ItemOf<List extends readonly unknown[] | undefined> = NonNullable<List>[number];
type Term = ItemOf<NodeAffinity['preferredDuringSchedulingIgnoredDuringExecution']>['preference'];

const metadata = message<Pod['metadata']>({
  name: [1, string],
  namespace: [3, string],
  uid: [5, string],
  resourceVersion: [6, string],
  creationTimestamp: [8, time],
  deletionTimestamp: [9, time],
  deletionGracePeriodSeconds: [10, integer],
  labels: [11, stringMap],
  annotations: [12, stringMap],
  ownerReferences: [
    13,
    repeated(message({ kind: [1, string], name: [3, string], uid: [4, string], controller: [6, boolean] })),
  ],
});

const requirement = message<ItemOf<Term['matchFields']>>({
  key: [1, string],
  operator: [2, string],
  values: [3, repeated(string)],
});
const term = message<Term>({ matchExpressions: [1, repeated(requirement)], matchFields: [2, repeated(requirement)] });
const nodeAffinity = message<NodeAffinity>({
  requiredDuringSchedulingIgnoredDuringExecution: [1, message({ nodeSelectorTerms: [1, repeated(term)] })],
  preferredDuringSchedulingIgnoredDuringExecution: [
    2,
    repeated(message({ weight: [1, integer], preference: [2, term] })),
  ],
});

/** Whole, since pod binding writes a pod's tolerations back. */
const toleration = message<ItemOf<Spec['tolerations']>>(
  { key: [1, string], operator: [2, string], value: [3, string], effect: [4, string], tolerationSeconds: [5, integer] },
  { whole: true },
);

const condition = message<ItemOf<Status['conditions']>>({
  type: [1, string],
  status: [2, string],
  lastProbeTime: [3, time],
  lastTransitionTime: [4, time],
  reason: [5, string],
  message: [6, string],
});

const containerStatus = message<ItemOf<Status['containerStatuses']>>({
  state: [2, message({ waiting: [1, message({ reason: [1, string] })] })],
  lastState: [3, message({ terminated: [3, message({ exitCode: [1, integer], reason: [3, string] })] })],
});

/** What `CachedPods` reads of a pod, by the numbers of Kubernetes' protobuf. A test fails if the two drift apart. */
export const POD_FIELDS = message<Pod>({
  metadata: [1, metadata],
  spec: [
    2,
    message({
      nodeName: [10, string],
      affinity: [18, message({ nodeAffinity: [1, nodeAffinity] })],
      tolerations: [22, repeated(toleration)],
    }),
  ],
  status: [
    3,
    message({
      phase: [1, string],
      conditions: [2, repeated(condition)],
      containerStatuses: [8, repeated(containerStatus)],
    }),
  ],
});
