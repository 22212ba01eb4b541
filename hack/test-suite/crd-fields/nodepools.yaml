# The fields of OpenYurt 1.7's NodePool, under the versions that have them. [] is a list's item and {} a map's value.
v1alpha1 v1beta1 v1beta2:
  apiVersion: string
  kind: string
  metadata: object
  spec: object
  spec.annotations: object
  spec.annotations{}: string
  spec.labels: object
  spec.labels{}: string
  spec.taints: array
  spec.taints[]: object
  spec.taints[].effect: string required
  spec.taints[].key: string required
  spec.taints[].timeAdded: string date-time
  spec.taints[].value: string
  spec.type: string
  status: object
  status.nodes: array
  status.nodes[]: string
  status.readyNodeNum: integer int32
  status.unreadyNodeNum: integer int32
v1alpha1:
  spec.selector: object
  spec.selector.matchExpressions: array
  spec.selector.matchExpressions[]: object
  spec.selector.matchExpressions[].key: string required
  spec.selector.matchExpressions[].operator: string required
  spec.selector.matchExpressions[].values: array
  spec.selector.matchExpressions[].values[]: string
  spec.selector.matchLabels: object
  spec.selector.matchLabels{}: string
v1beta1 v1beta2:
  spec.hostNetwork: boolean
v1beta2:
  spec.enableLeaderElection: boolean
  spec.interConnectivity: boolean
  spec.leaderElectionStrategy: string
  spec.leaderNodeLabelSelector: object
  spec.leaderNodeLabelSelector{}: string
  spec.leaderReplicas: integer int32
  spec.poolScopeMetadata: array
  spec.poolScopeMetadata[]: object
  spec.poolScopeMetadata[].group: string required
  spec.poolScopeMetadata[].resource: string required
  spec.poolScopeMetadata[].version: string required
  status.conditions: array
  status.conditions[]: object
  status.conditions[].lastTransitionTime: string date-time
  status.conditions[].message: string
  status.conditions[].reason: string
  status.conditions[].status: string
  status.conditions[].type: string
  status.leaderEndpoints: array
  status.leaderEndpoints[]: object
  status.leaderEndpoints[].address: string required
  status.leaderEndpoints[].nodeName: string required
  status.leaderLastElectedTime: string date-time
  status.leaderNum: integer int32
