# The fields of OpenYurt 1.7's YurtAppSet, under the versions that have them. [] is a list's item and {} a map's value.
# A field with no type takes more than one.
v1alpha1 v1beta1:
  apiVersion: string
  kind: string
  metadata: object
  spec: object
  spec.revisionHistoryLimit: integer int32
  status: object
  status.collisionCount: integer int32
  status.conditions: array
  status.conditions[]: object
  status.conditions[].lastTransitionTime: string date-time
  status.conditions[].message: string
  status.conditions[].reason: string
  status.conditions[].status: string
  status.conditions[].type: string
  status.currentRevision: string required
  status.observedGeneration: integer int64
v1alpha1:
  spec.selector: object required
  spec.selector.matchExpressions: array
  spec.selector.matchExpressions[]: object
  spec.selector.matchExpressions[].key: string required
  spec.selector.matchExpressions[].operator: string required
  spec.selector.matchExpressions[].values: array
  spec.selector.matchExpressions[].values[]: string
  spec.selector.matchLabels: object
  spec.selector.matchLabels{}: string
  spec.topology: object
  spec.topology.pools: array
  spec.topology.pools[]: object
  spec.topology.pools[].name: string required
  spec.topology.pools[].nodeSelectorTerm: object
  spec.topology.pools[].nodeSelectorTerm.matchExpressions: array
  spec.topology.pools[].nodeSelectorTerm.matchExpressions[]: object
  spec.topology.pools[].nodeSelectorTerm.matchExpressions[].key: string required
  spec.topology.pools[].nodeSelectorTerm.matchExpressions[].operator: string required
  spec.topology.pools[].nodeSelectorTerm.matchExpressions[].values: array
  spec.topology.pools[].nodeSelectorTerm.matchExpressions[].values[]: string
  spec.topology.pools[].nodeSelectorTerm.matchFields: array
  spec.topology.pools[].nodeSelectorTerm.matchFields[]: object
  spec.topology.pools[].nodeSelectorTerm.matchFields[].key: string required
  spec.topology.pools[].nodeSelectorTerm.matchFields[].operator: string required
  spec.topology.pools[].nodeSelectorTerm.matchFields[].values: array
  spec.topology.pools[].nodeSelectorTerm.matchFields[].values[]: string
  spec.topology.pools[].patch: object
  spec.topology.pools[].replicas: integer int32 required
  spec.topology.pools[].tolerations: array
  spec.topology.pools[].tolerations[]: object
  spec.topology.pools[].tolerations[].effect: string
  spec.topology.pools[].tolerations[].key: string
  spec.topology.pools[].tolerations[].operator: string
  spec.topology.pools[].tolerations[].tolerationSeconds: integer int64
  spec.topology.pools[].tolerations[].value: string
  spec.workloadTemplate: object
  spec.workloadTemplate.deploymentTemplate: object
  spec.workloadTemplate.deploymentTemplate.metadata: ''
  spec.workloadTemplate.deploymentTemplate.spec: required
  spec.workloadTemplate.statefulSetTemplate: object
  spec.workloadTemplate.statefulSetTemplate.metadata: ''
  spec.workloadTemplate.statefulSetTemplate.spec: required
  status.overriderRef: string
  status.poolReplicas: object
  status.poolReplicas{}: integer int32
  status.readyReplicas: integer int32
  status.replicas: integer int32 required
  status.templateType: string required
  status.workloadSummary: array
  status.workloadSummary[]: object
  status.workloadSummary[].availableCondition: string required
  status.workloadSummary[].readyReplicas: integer int32 required
  status.workloadSummary[].replicas: integer int32 required
  status.workloadSummary[].workloadName: string required
v1beta1:
  spec.nodepoolSelector: object
  spec.nodepoolSelector.matchExpressions: array
  spec.nodepoolSelector.matchExpressions[]: object
  spec.nodepoolSelector.matchExpressions[].key: string required
  spec.nodepoolSelector.matchExpressions[].operator: string required
  spec.nodepoolSelector.matchExpressions[].values: array
  spec.nodepoolSelector.matchExpressions[].values[]: string
  spec.nodepoolSelector.matchLabels: object
  spec.nodepoolSelector.matchLabels{}: string
  spec.pools: array
  spec.pools[]: string
  spec.workload: object required
  spec.workload.workloadTemplate: object required
  spec.workload.workloadTemplate.deploymentTemplate: object
  spec.workload.workloadTemplate.deploymentTemplate.metadata: ''
  spec.workload.workloadTemplate.deploymentTemplate.spec: required
  spec.workload.workloadTemplate.statefulSetTemplate: object
  spec.workload.workloadTemplate.statefulSetTemplate.metadata: ''
  spec.workload.workloadTemplate.statefulSetTemplate.spec: required
  spec.workload.workloadTweaks: array
  spec.workload.workloadTweaks[]: object
  spec.workload.workloadTweaks[].nodepoolSelector: object
  spec.workload.workloadTweaks[].nodepoolSelector.matchExpressions: array
  spec.workload.workloadTweaks[].nodepoolSelector.matchExpressions[]: object
  spec.workload.workloadTweaks[].nodepoolSelector.matchExpressions[].key: string required
  spec.workload.workloadTweaks[].nodepoolSelector.matchExpressions[].operator: string required
  spec.workload.workloadTweaks[].nodepoolSelector.matchExpressions[].values: array
  spec.workload.workloadTweaks[].nodepoolSelector.matchExpressions[].values[]: string
  spec.workload.workloadTweaks[].nodepoolSelector.matchLabels: object
  spec.workload.workloadTweaks[].nodepoolSelector.matchLabels{}: string
  spec.workload.workloadTweaks[].pools: array
  spec.workload.workloadTweaks[].pools[]: string
  spec.workload.workloadTweaks[].tweaks: object required
  spec.workload.workloadTweaks[].tweaks.containerImages: array
  spec.workload.workloadTweaks[].tweaks.containerImages[]: object
  spec.workload.workloadTweaks[].tweaks.containerImages[].name: string required
  spec.workload.workloadTweaks[].tweaks.containerImages[].targetImage: string required
  spec.workload.workloadTweaks[].tweaks.patches: array
  spec.workload.workloadTweaks[].tweaks.patches[]: object
  spec.workload.workloadTweaks[].tweaks.patches[].operation: string required
  spec.workload.workloadTweaks[].tweaks.patches[].path: string required
  spec.workload.workloadTweaks[].tweaks.patches[].value: ''
  spec.workload.workloadTweaks[].tweaks.replicas: integer int32
  status.readyWorkloads: integer int32 required
  status.totalWorkloads: integer int32 required
  status.updatedWorkloads: integer int32
